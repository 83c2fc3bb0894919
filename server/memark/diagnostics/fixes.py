"""Quick fixes that several rules offer, all of which change a record's `meta` line."""

from typing import Any

from attrs import evolve

from memark.diagnostics.model import Fix
from memark.messages import MemarkError, tr
from memark.text.edits import Edit
from memark.text.meta import read_line, write_line
from memark.text.parser import Document, Record
from memark.text.records import meta_line, record_meta


def set_fields(document: Document, record: Record, title: str, **changes: Any) -> list[Fix]:
    """A fix that changes fields of `Meta`. A legacy block or a broken `meta` line gets none."""
    if record.id is None:
        return []
    line = meta_line(document, record)
    try:
        meta, home = read_line(line)
    except MemarkError:
        return []
    text = write_line(evolve(meta, **changes), home) + ("" if line else document.newline)
    return [Fix(title, [Edit(record.start, record.start + len(line.encode()), text)])]


def false_alarm(document: Document, record: Record, dismissal: str) -> list[Fix]:
    dismissed = (*record_meta(document, record).dismissed, dismissal)
    return set_fields(document, record, tr("Mark as a false alarm"), dismissed=dismissed)


def disable(document: Document, record: Record) -> list[Fix]:
    return set_fields(document, record, tr("Disable this memory"), enabled=False)
