"""Reading and changing a record's `meta` line in place, for checks and their fixes."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from memark.diagnostics.model import Fix
from memark.messages import MemarkError, tr
from memark.text.edits import Edit
from memark.text.meta import read_line, write_line
from memark.text.parser import Document, Record
from memark.text.records import meta_line, record_meta


def set_flags(document: Document, record: Record, title: str, **changes: Any) -> list[Fix]:
    """A fix that changes fields of `Meta`, or none for a record that cannot carry them."""
    line = meta_line(document, record)
    try:
        meta, home = read_line(line)
    except MemarkError:
        return []
    text = write_line(evolve(meta, **changes), home) + ("" if line else document.newline)
    return (
        [Fix(title, [Edit(record.start, record.start + len(line.encode()), text)])]
        if record.id
        else []
    )


def false_alarm(document: Document, record: Record, dismissal: str) -> list[Fix]:
    dismissed = (*record_meta(document, record).dismissed, dismissal)
    return set_flags(document, record, tr("Mark as a false alarm"), dismissed=dismissed)


def disable(document: Document, record: Record) -> list[Fix]:
    return set_flags(document, record, tr("Disable this memory"), enabled=False)


def byte_offsets(text: str, spans: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For each end of these spans of characters, its offset in bytes."""
    offsets, counted, size = {}, 0, 0
    for position in sorted({position for span in spans for position in span}):
        size += len(text[counted:position].encode())
        offsets[counted := position] = size
    return offsets
