"""Reading the files in a repository's `.memark/` folder. Any bytes give memories plus problems."""

from collections.abc import Iterator
from typing import NamedTuple

from memark.messages import MemarkError
from memark.text import front_matter
from memark.text.ids import digest
from memark.text.memory import Memory, joined_headings, split
from memark.text.meta import read_line
from memark.text.parser import META_LINE, Document, Problem, Record, anchor_line, has_anchor, parse
from memark.text.types import TEAM_FOLDER

MAX_FILES = 2000
"""The most entries in the folder and its subfolders. A folder with more is refused as a whole."""
MAX_FILE_BYTES = 128 * 1024
MAX_TOTAL_BYTES = 8 * 1024 * 1024
MAX_MEMORIES_IN_FILE = 100
MAX_DEPTH = 4
"""The most levels of subfolders."""


class TeamMemory(NamedTuple):
    memory: Memory
    """Its home is unset. Without an anchor, its id is derived from the file's path."""
    record: Record
    """Where it is in the file. `record.id` is None if it has no anchor."""


class TeamFile(NamedTuple):
    memories: tuple[TeamMemory, ...]
    """The memories that are whole. A damaged one is left out, and has a problem instead."""
    problems: tuple[Problem, ...]


def is_memory_file(path: str) -> bool:
    """Whether a path from the root of a checkout, with forward slashes, holds team memories."""
    first, *parts = path.split("/")
    return (
        first == TEAM_FOLDER
        and 0 < len(parts) <= MAX_DEPTH + 1
        and all(part and part[0] != "." and part.isprintable() for part in parts)
        and not {"\\", ":"} & set(path)
        and path.lower().endswith(".md")
        and parts[-1].lower() != "readme.md"
    )


def read(path: str, data: bytes) -> TeamFile:
    """Read one file. `path` is from the root of the checkout, like `.memark/use-pnpm.md`."""
    parsed = document(path, data)
    problems = list(parsed.problems)
    memories: dict[str, TeamMemory] = {}
    for memory_id, record in with_ids(path, parsed):
        line, text = split(parsed.content(record))
        if record.trusted_end < record.end or not text or memory_id in memories:
            continue
        try:
            memories[memory_id] = TeamMemory(Memory(memory_id, text, read_line(line)[0]), record)
        except MemarkError:
            end = record.start + len(line.encode())
            problems.append(Problem("broken-meta", record.line_start, record.start, end, record.id))
    return TeamFile(tuple(memories.values()), tuple(problems))


def document(path: str, data: bytes) -> Document:
    """Parse a file. One that is over a limit has no records."""
    parsed = _parse(path, data) if len(data) <= MAX_FILE_BYTES else None
    if parsed is None or len(parsed.records) > MAX_MEMORIES_IN_FILE:
        return Document(data, "oversized", (), (Problem("oversized", 1, 0, 0),))
    return parsed


def with_ids(path: str, parsed: Document) -> Iterator[tuple[str, Record]]:
    """Each record with its id, which is derived from the path for one that has no anchor."""
    for number, record in enumerate(parsed.records):
        yield record.id or _derived_id(path, number), record


def _derived_id(path: str, number: int) -> str:
    """The id is the same in every clone, and stays when the text is edited."""
    return "mem_" + digest(f"{path}\0{number}")[:32]


def _parse(path: str, data: bytes) -> Document:
    """A file with no anchor is one memory if it starts with a `meta` line or has a single title."""
    whole = parse(data, single=True)
    if not whole.records or has_anchor(data):
        return parse(data)
    start = whole.records[0].start
    if not META_LINE.match(data[start:].removeprefix(front_matter.BOM)):
        return parse(data) if joined_headings(data[start:]) else whole
    # The parser takes a `meta` line only below an anchor, so it is given one.
    anchor = f"{anchor_line(_derived_id(path, 0))}\n".encode()
    anchored, size = parse(data[:start] + anchor + data[start:]), len(anchor)
    records = tuple(
        whole.records[0]._replace(trusted_end=record.trusted_end - size)
        for record in anchored.records[:1]
    )
    problems = tuple(
        Problem(code, max(line - 1, 1), max(first - size, 0), max(last - size, 0))
        for code, line, first, last, _ in anchored.problems
    )
    return Document(data, anchored.status, records, problems)
