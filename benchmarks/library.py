"""What adding and listing cost as a library grows, through the language server.

python -m benchmarks.library [SIZE…]
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from benchmarks.corpus import notes, private_home, write_library
from benchmarks.lsp_client import LspClient

READS = {
    "list": ("list", {}),
    "list, reversed": ("list", {"reverse": True}),
    "list by title": ("list", {"sort": "title"}),
    "list with a word": ("list", {"text": "deploy"}),
    "all ids": ("list", {"limit": 0, "allIds": True}),
    "overview": ("overview", {}),
}


def measure(sizes: Sequence[int] = (1000, 100_000), adds: int = 60) -> dict[str, dict[int, float]]:
    """Median milliseconds by task and size. The libraries take turns, so that noise hits all."""
    with ExitStack() as stack:
        servers = {size: _serve(stack, size) for size in sizes}
        fresh = iter(notes(adds * len(sizes)))

        def add(server: LspClient) -> None:
            title, body = next(fresh)
            server.op("add", title=title, body=body)

        figures = {"add": _medians(servers, add, adds)}
        for task, (name, request) in READS.items():
            figures[task] = _medians(servers, partial(_read, name, request), 7)
        return figures


def _serve(stack: ExitStack, size: int) -> LspClient:
    """A library whose last file is half full, since a write costs by the size of its file."""
    home = stack.enter_context(private_home())
    root = home / ".memark"
    write_library(root, notes(size))
    last = max(root.glob("MEMORY*.md"), key=lambda file: (len(file.name), file.name))
    room = 128 * 1024
    if last.stat().st_size > room:
        data = last.read_bytes()
        cut = data.index(b"<!-- memory:", len(data) - room)
        (root / "folders").mkdir()
        (root / "folders" / "older.md").write_bytes(data[:cut])
        last.write_bytes(data[cut:])
    server = stack.enter_context(LspClient(home))
    while last.stat().st_size < room - 1024:
        server.op("add", title="Filler", body="text " * 60)
    assert server.op("list", limit=0)["total"] >= size
    return server


def _read(name: str, request: dict[str, object], server: LspClient) -> None:
    server.op(name, **request)


def _medians(
    servers: dict[int, LspClient], work: Callable[[LspClient], None], rounds: int
) -> dict[int, float]:
    times: dict[int, list[float]] = {size: [] for size in servers}
    for _ in range(rounds):
        for size, server in servers.items():
            start = time.perf_counter()
            work(server)
            times[size].append((time.perf_counter() - start) * 1000)
    return {size: statistics.median(samples) for size, samples in times.items()}


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or [1000, 10_000, 100_000]
    figures = measure(sizes)
    print(f"{'median ms':20}" + "".join(f"{size:>10,}" for size in sizes))
    for task, row in figures.items():
        print(f"{task:20}" + "".join(f"{row[size]:10.1f}" for size in sizes))
    ratio = figures["add"][sizes[-1]] / figures["add"][sizes[0]]
    print(f"Adding at {sizes[-1]:,} costs {ratio:.2f} times what it does at {sizes[0]:,}.")


if __name__ == "__main__":
    main()
