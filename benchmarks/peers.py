"""Memark beside basic-memory, MCP server-memory and marksman, in one run. Linux only.

python -m benchmarks.peers [--sizes N…] [--data FILE] [--chart FILE]
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks import basic_memory, chart, corpus, diagnostics, hooks, mcp_servers, mcp_tools
from benchmarks.lsp_client import MEMARK
from benchmarks.mcp_servers import Notes, Server
from memark.messages import MemarkError

SetUp = Callable[[Path, Notes], Server]
Table = dict[str, dict[str, float | None]]
"""By row and program. None is for a program that did not finish."""

ROUNDS = 20


def compare(peers: dict[str, SetUp], size: int, patience: float, hopeless: set[str]) -> Table:
    """A program that does not finish joins `hopeless`, and is not given a larger library."""
    table: Table = defaultdict(dict)
    made = corpus.notes(size + ROUNDS)
    notes, new = made[:size], made[size:]
    with corpus.private_home() as home:
        (project := home / "project").mkdir()
        ready = []
        for name, set_up in peers.items():
            server = None if name in hopeless else set_up(home / name, notes)._replace(name=name)
            seconds = server and _index(server, project, patience)
            if name != "server-memory":  # which has no index
                table["Indexing, s"][name] = seconds
            if server and seconds is not None:
                ready.append(server)
            else:
                hopeless.add(name)
        for name, figures in mcp_tools.measure(ready, notes, new, project).items():
            first = figures["start to handshake, ms"] + figures["first search ever, ms"]
            table["Start to first result, ms"][name] = first
            table["Search, ms"][name] = figures["phrase search, median ms"]
            table["Write, ms"][name] = figures["write, median ms"]
            table["Peak memory, MB"][name] = figures["peak memory, MB"]
    for name, command in (("memark", [*MEMARK, "lsp"]), ("marksman", ["marksman", "server"])):
        seconds = None if name in hopeless else _edit(command, notes, patience)
        table["Edit to diagnostics, ms"][name] = seconds and seconds * 1000
        hopeless.update([] if seconds else [name])
    for case, (milliseconds, _) in hooks.hook_times(size, runs=9).items():
        if case.startswith(("a session start,", "a prompt that brings")):
            table[f"Hook: {case.partition(',')[0]}, ms"]["memark"] = milliseconds
    return table


def lost_writes(set_up: SetUp, per_server: int = 100) -> int:
    """Of the writes that two servers on one store acknowledged, those that are not on disk."""
    with corpus.private_home() as home:
        (project := home / "project").mkdir()
        server = set_up(home / "store", [])
        _index(server, project, 600)
        notes = [
            (f"{title} k{number}k", body)
            for number, (title, body) in enumerate(corpus.notes(2 * per_server))
        ]

        def write(share: Notes) -> list[str]:
            acknowledged = []
            with mcp_servers.started(server, project) as running:
                for title, body in share:
                    with suppress(MemarkError):
                        server.write(running.process, title, body)
                        acknowledged += _keys(title)
            return acknowledged

        with ThreadPoolExecutor(2) as pool:
            acknowledged = {
                key
                for keys in pool.map(write, (notes[:per_server], notes[per_server:]))
                for key in keys
            }
        files = (
            path
            for path in (home / "store").rglob("*")
            if path.suffix in (".md", ".jsonl") and ".state" not in path.parts
        )
        return len(acknowledged - {key for path in files for key in _keys(path.read_text())})


def recall(set_up: SetUp, data: Path) -> float:
    """Recall at 10 through the search tool, on one library in the format of `benchmarks.retrieval`."""
    library = json.loads(data.read_bytes())
    keys = {record["key"]: f"k{number}k" for number, record in enumerate(library["records"])}
    notes = [
        (f"{keys[record['key']]} {record['title']}", record["body"])
        for record in library["records"]
    ]
    with corpus.private_home() as home:
        (project := home / "project").mkdir()
        server = set_up(home / "store", notes)
        _index(server, project, 3600)
        shares = []
        with mcp_servers.started(server, project) as running:
            for query in library["queries"]:
                relevant, found = {keys[key] for key in query["relevant"]}, []
                with suppress(MemarkError):
                    found = _keys(server.search(running.process, query["text"]))[:10]
                shares.append(len(relevant.intersection(found)) / len(relevant))
    return mean(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument(
        "--patience", type=float, default=300, help="Seconds that a program gets to index."
    )
    parser.add_argument("--data", type=Path, help="A labelled library, to measure recall on.")
    parser.add_argument("--cache", type=Path, help="Where to keep the peers between runs.")
    parser.add_argument("--chart", type=Path, help="An SVG file to draw the results in.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        cache = (options.cache or Path(temporary)).absolute()
        peers: dict[str, SetUp] = {
            "memark": mcp_servers.memark,
            "basic-memory": partial(basic_memory.server, program=basic_memory.install(cache)),
            "server-memory": partial(
                mcp_servers.server_memory, package=mcp_servers.install_server_memory(cache)
            ),
        }
        tables, hopeless = {}, set()
        for size in options.sizes:
            tables[size] = compare(peers, size, options.patience, hopeless)
            _print(f"{size:,} memories", tables[size])
        if options.chart:
            options.chart.write_text(chart.draw(tables), encoding="utf-8")
        safety: Table = {
            "Lost of 200 writes": {name: lost_writes(set_up) for name, set_up in peers.items()}
        }
        if options.data:
            safety["Recall@10"] = {
                name: recall(set_up, options.data) for name, set_up in peers.items()
            }
        _print("Any size", safety)


def _index(server: Server, cwd: Path, patience: float) -> float | None:
    """The seconds from a folder of notes to a searchable index, as a whole command."""
    arguments = {"memark": ["search", "cache"], "basic-memory": ["reindex", "--search"]}
    if server.name not in arguments:
        return 0.0
    began = time.perf_counter()
    try:
        subprocess.run(
            [*server.command[:-1], *arguments[server.name]],
            env={**os.environ, **server.environment},
            cwd=cwd,
            capture_output=True,
            check=True,
            timeout=patience,
        )
    except subprocess.TimeoutExpired:
        return None
    return time.perf_counter() - began


def _edit(command: list[str], notes: Notes, patience: float) -> float | None:
    """In a file of 1,000 records, with the other notes in files beside it."""
    with corpus.private_home() as home:
        (folders := home / ".memark" / "folders").mkdir(parents=True)
        for start in range(1000, len(notes), 700):
            part = enumerate(notes[start : start + 700], start)
            (folders / f"{start}.md").write_text(
                "".join(corpus.markdown(*note, number) for number, note in part)
            )
        with suppress(TimeoutError):
            return diagnostics.edit_to_diagnostics(
                folders.parent, command, edits=ROUNDS, patience=patience
            )
    return None


def _keys(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\bk\d+k\b", text)))


def _print(title: str, table: Table) -> None:
    names = list(dict.fromkeys(name for row in table.values() for name in row))
    print(f"\n| {title} | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for label, row in table.items():
        print(
            f"| {label} | {' | '.join(chart.figure(row[name]) if name in row else '' for name in names)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
