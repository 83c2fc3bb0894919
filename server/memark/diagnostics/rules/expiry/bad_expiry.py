"""An `expires` value that cannot be read, so that the memory never expires."""

import time
from collections.abc import Iterator
from functools import partial

from memark.diagnostics.fixes import set_fields
from memark.diagnostics.model import Diagnostic, File, Fix, Memories, Rule
from memark.index.entry import Entry
from memark.index.rows import read_meta
from memark.messages import MemarkError, tr
from memark.text.expiry import with_expiry
from memark.text.meta import Meta
from memark.text.parser import Document, Record
from memark.text.records import meta_line

_KEY = '"expires"'


def check(file: File) -> Iterator[Diagnostic]:
    document = file.document
    for record in document.anchored.values() if _KEY.encode() in document.data else ():
        if meta := _with_bad_expiry(meta_line(document, record)):
            start = max(record.start, document.data.find(_KEY.encode(), record.start, record.end))
            fixes = partial(_fixes, document, record, meta)
            yield Diagnostic(RULE.code, "warning", _message(), start, start + len(_KEY), fixes)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    for entry in memories.entries:
        if _with_bad_expiry(entry.meta_line):
            yield entry, Diagnostic(RULE.code, "warning", _message())


def _with_bad_expiry(line: str) -> Meta | None:
    meta = read_meta(line)[0] if _KEY in line else None
    return meta if meta and "expires" in meta.extra else None


def _message() -> str:
    return tr("This expiry cannot be read, so it has no effect. Write a date such as 2027-01-31.")


def _fixes(document: Document, record: Record, meta: Meta) -> list[Fix]:
    """A span such as `30d` has no start in a file, so the fix counts it from now."""
    try:
        fixed = with_expiry(meta, str(meta.extra["expires"]), time.time())
    except MemarkError:
        return []
    title = (
        tr("Set the expiry to {date}", date=fixed.expires)
        if fixed.expires
        else tr("Remove the expiry")
    )
    return set_fields(document, record, title, expires=fixed.expires, extra=fixed.extra)


RULE = Rule("bad-expiry", check, check_memories=check_memories, per_record=True)
