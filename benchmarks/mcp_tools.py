"""Search and write through MCP, beside MCP server-memory in the same run.

python -m benchmarks.mcp_tools [--memories N] [--cache FOLDER] [--rest SECONDS]
"""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from benchmarks import corpus, mcp_servers
from benchmarks.mcp_servers import Notes, Server, Started

ROUNDS = 60


def measure(
    servers: list[Server], notes: Notes, new: Notes, cwd: Path, rest: float = 0
) -> dict[str, dict[str, float]]:
    """The servers take turns, so that other load falls on all alike."""
    figures: dict[str, dict[str, float]] = {server.name: {} for server in servers}
    for server in servers:
        with mcp_servers.started(server, cwd) as running:
            figures[server.name]["start, CPU ms"] = 1000 * running.cpu_seconds()
            began = time.perf_counter()
            server.search(running.process, notes[0][0])
            figures[server.name] |= {
                "first search ever, ms": 1000 * (time.perf_counter() - began),
                "peak memory then, MB": running.peak_megabytes(),
            }
    with ExitStack() as stack:
        runs = [
            (server, stack.enter_context(mcp_servers.started(server, cwd))) for server in servers
        ]
        time.sleep(rest)
        samples: dict[tuple[str, str], list[float]] = defaultdict(list)
        found = Counter[str]()

        @contextmanager
        def timed(server: Server, running: Started, what: str) -> Iterator[None]:
            used, began = running.cpu_seconds(), time.perf_counter()
            yield
            samples[server.name, f"{what}, median ms"].append(time.perf_counter() - began)
            samples[server.name, f"{what}, median CPU ms"].append(running.cpu_seconds() - used)

        for number, note in enumerate(new):
            wanted = notes[number * len(notes) // len(new)][0]
            query = " ".join(wanted.split()[-3:])  # a phrase, since server-memory finds substrings
            word = notes[number * len(notes) // len(new) + 1][0].split()[-1]
            for server, running in runs:
                with timed(server, running, "word search"):
                    server.search(running.process, word)
                with timed(server, running, "phrase search"):
                    found[server.name] += wanted in server.search(running.process, query)
                with timed(server, running, "write"):
                    server.write(running.process, *note)
        for (name, row), seconds in samples.items():
            figures[name][row] = 1000 * median(seconds)
        for server, running in runs:
            figures[server.name] |= {
                f"found, of {len(new)}": found[server.name],
                "start to handshake, ms": 1000 * running.handshake_seconds,
                "peak memory, MB": running.peak_megabytes(),
            }
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--cache", type=Path, help="Where to keep the peer between runs.")
    parser.add_argument(
        "--rest",
        type=float,
        default=0,
        help="Seconds for Memark's background jobs before the timing starts.",
    )
    options = parser.parse_args()
    made = corpus.notes(options.memories + ROUNDS)
    notes, new = made[:-ROUNDS], made[-ROUNDS:]
    with tempfile.TemporaryDirectory() as temporary:
        package = mcp_servers.install_server_memory((options.cache or Path(temporary)).absolute())
        with corpus.private_home() as home:
            (project := home / "project").mkdir()
            servers = [
                mcp_servers.memark(home / "memark", notes),
                mcp_servers.server_memory(home / "peer", notes, package),
            ]
            figures = measure(servers, notes, new, project, options.rest)
    ours, theirs = figures.values()
    print(f"{f'{options.memories} memories':30}", *(f"{name:>26}" for name in figures), "   ratio")
    for row in ours:
        print(f"{row:30} {ours[row]:26.1f} {theirs[row]:26.1f} {theirs[row] / ours[row]:8.1f}")


if __name__ == "__main__":
    main()
