"""A first indexing beside a bare FTS5 insert: python -m benchmarks.indexing FOLDER [--notes N]

FOLDER holds the English data of `benchmarks.retrieval` and `benchmarks.speaking`. Made-up words
would understate the cost of inferring strength and of finding secrets.
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from benchmarks.corpus import private_home, write_library

Notes = list[tuple[str, str]]

_PROMPT_CHARS = 400


def real_notes(folder: Path, count: int) -> Notes:
    """Each note is a programming task's title, a line of talk or a prompt, and the task's code."""

    def records(pattern: str) -> list[dict[str, str]]:
        files = sorted(folder.glob(pattern))
        return [record for file in files for record in json.loads(file.read_bytes())["records"]]

    tasks = records("conala.json") + records("nl2bash.json")
    prompts = json.loads((folder / "prompts.json").read_bytes())
    prose = [record["body"] for record in records("locomo-*.json")]
    prose += [" ".join(prompt.split())[:_PROMPT_CHARS] for prompt in prompts]
    chance = random.Random(1)
    return [
        (task["title"], f"{chance.choice(prose)}\n\n{task['body']}")
        for task in chance.choices(tasks, k=count)
    ]


def indexing_seconds(notes: Notes) -> float:
    """A whole command, from Markdown files to a searchable index."""
    with private_home() as home:
        write_library(home / ".memark", notes)
        command = [sys.executable, "-P", "-m", "memark", "list", "--limit", "0", "--json"]
        began = time.perf_counter()
        listed = subprocess.run(command, cwd=home, capture_output=True, check=True)
        seconds = time.perf_counter() - began
    if json.loads(listed.stdout)["total"] != len(notes):
        raise RuntimeError("not all notes were indexed")
    return seconds


def bare_seconds(notes: Notes) -> float:
    """One transaction into an FTS5 table with the default tokenizer, from notes that are in memory."""
    with private_home() as home, closing(sqlite3.connect(home / "bare.db")) as db:
        began = time.perf_counter()
        with db:
            db.execute("CREATE VIRTUAL TABLE notes USING fts5 (title, body)")
            db.executemany("INSERT INTO notes VALUES (?, ?)", notes)
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    notes = real_notes(options.folder, options.notes)
    rounds = [(indexing_seconds(notes), bare_seconds(notes)) for _ in range(options.rounds)]
    ours, bare = map(median, zip(*rounds, strict=True))
    chars = mean(len(title + body) for title, body in notes)
    print(
        f"{len(notes):,} notes of {chars:.0f} characters: {ours:.1f} s, bare FTS5 {bare:.2f} s,",
        f"{ours / bare:.1f} times",
    )


if __name__ == "__main__":
    main()
