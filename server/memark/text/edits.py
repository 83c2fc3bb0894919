"""Changing records in a file while keeping every other byte."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from memark.text.parser import Document, Record, anchor_line


class Edit(NamedTuple):
    """Replace a half-open range of bytes."""

    start: int
    end: int
    text: str


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Apply edits that do not overlap. Insertions at one offset keep their order."""
    parts, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [data[position : edit.start], edit.text.encode()]
        position = edit.end
    return b"".join([*parts, data[position:]])


def edit_between(old: bytes, new: bytes) -> Edit:
    """One edit that turns `old` into `new`, and leaves out the lines that both start and end with."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = len(list(takewhile(bool, map(bytes.__eq__, before, after))))
    tail = len(list(takewhile(bool, map(bytes.__eq__, before[head:][::-1], after[head:][::-1]))))
    start = sum(map(len, before[:head]))
    end = start + sum(map(len, before[head : len(before) - tail]))
    return Edit(start, end, b"".join(after[head : len(after) - tail]).decode())


def insert_anchor(document: Document, offset: int, memory_id: str) -> Edit:
    """An anchor line before the line at `offset`, ending as that line does."""
    line_end = document.data.find(b"\n", offset)
    crlf = document.data[line_end - 1 : line_end] == b"\r"
    newline = document.newline if line_end < 0 else "\r\n" if crlf else "\n"
    return Edit(offset, offset, anchor_line(memory_id) + newline)


def anchor_edits(document: Document, ids: Sequence[str]) -> list[Edit]:
    """A migration: one inserted anchor line for each legacy block, given one id for each."""
    return [
        insert_anchor(document, block.start, memory_id)
        for block, memory_id in zip(document.legacy, ids, strict=True)
    ]


def removals(document: Document, ids: Iterable[str]) -> list[Edit]:
    """Edits that remove whole records, each with the blank lines around it."""
    removed = set(ids)
    records = document.records
    kept = len(records)
    while kept and records[kept - 1].id in removed:
        kept -= 1
    edits = [
        Edit(record.anchor_start, following.anchor_start, "")
        for record, following in pairwise(records[: kept + 1])
        if record.id in removed
    ]
    if kept < len(records):
        start = records[kept - 1].end if kept else records[0].anchor_start
        edits.append(Edit(start, len(document.data), ""))
    return edits


def rewrite(
    document: Document,
    contents: Mapping[str, str | None],
    positions: Mapping[str, str] | None = None,
) -> bytes:
    """Set records by id: replace those that exist, remove those given as None, add the rest.

    A new record goes before the one that `positions` names for it, or else at the end.
    """
    present, newline = document.anchored, document.newline
    gone = {key for key, content in contents.items() if content is None and key in present}
    edits = removals(document, gone)
    appended = []
    for key, content in contents.items():
        if content is None:
            continue
        if key in present:
            edits.append(_replacement(document, present[key], content, newline))
            continue
        block = f"{anchor_line(key)}\n{content}"
        successor = (positions or {}).get(key, "")
        if successor in present and successor not in gone:
            at = present[successor].anchor_start
            edits.append(Edit(at, at, f"{block}\n\n".replace("\n", newline)))
        else:
            appended.append(block)
    return append(apply_edits(document.data, edits), appended, newline)


def append(data: bytes, blocks: Sequence[str], newline: str) -> bytes:
    """Add blocks of text at the end, each after a blank line."""
    if not blocks:
        return data
    ended = data.endswith((b"\n\n", b"\n\r\n"))
    gap = "" if ended or not data else "\n" if data.endswith(b"\n") else "\n\n"
    return data + (gap + "\n\n".join(blocks) + "\n").replace("\n", newline).encode()


def _replacement(document: Document, record: Record, content: str, newline: str) -> Edit:
    """The edit that gives a record new content."""
    end = record.start + len(document.data[record.start : record.end].rstrip(b"\r\n"))
    return Edit(record.start, end, content.replace("\n", newline))
