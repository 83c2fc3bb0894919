"""How many sections of real memory files are wrongly marked as older versions of one another.

No section of such a file replaces another, so every mark is false. Each section gets a different
time of its last edit.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpus import private_home
from memark.api.table import call
from memark.library.library import Library
from memark.text import dates
from memark.transfer.incoming import Batch
from memark.transfer.readers import markdown

Section = tuple[str, dict[str, str]]
"""A memory's text, and the fields of its `meta` line."""


def sections(path: Path, *, imported: bool) -> Iterator[Section]:
    """Unless `imported`, a section is a memory that a user wrote, with only its own heading."""
    for record in markdown.read(path.read_text("utf-8-sig"), None, Batch("markdown")):
        if imported:
            yield record.text, {"source": "import", "origin": str(path)}
        else:
            yield re.sub(r"\A(#+ ).* › ", r"\1", record.text), {}


def marks(root: Path, scopes: dict[str, list[Section]]) -> list[tuple[str, str]]:
    """The titles of each marked memory and of the one that is said to supersede it."""
    chance, number = random.Random(1), 0
    for scope, members in scopes.items():
        records = []
        for text, meta in members:
            number += 1
            fields = json.dumps({**meta, "created": dates.timestamp(chance.uniform(1.6e9, 1.7e9))})
            records.append(f"<!-- memory:mem_{number:032x} -->\n<!-- meta: {fields} -->\n{text}\n")
        file = root / "workspaces" / scope / "MEMORY.md"
        file.parent.mkdir(parents=True)
        file.write_text("\n".join(records), "utf-8")
    groups = call(Library(str(root)), "topics.list")["groups"]
    return [(old["title"], group["latestTitle"]) for group in groups for old in group["superseded"]]


def main(paths: Sequence[Path]) -> int:
    total = 0
    with private_home() as home:
        for name, imported, together in (
            ("Imported, each repository a project", True, False),
            ("Imported, all in one project", True, True),
            ("Written by hand, each repository a project", False, False),
        ):
            scopes: dict[str, list[Section]] = defaultdict(list)
            for path in paths:
                repository = "all" if together else path.name.rpartition("__")[0] or path.stem
                scopes[repository] += sections(path, imported=imported)
            found = marks(home / name, scopes)
            total += len(found)
            print(f"{name}: {len(found)} of {sum(map(len, scopes.values()))} sections are marked")
            for older, newer in found[:20]:
                print(f"  {older}  <  {newer}")
    return total


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Markdown files named OWNER__REPOSITORY__FILE")
    raise SystemExit(bool(main(sorted(parser.parse_args().folder.glob("*__*")))))
