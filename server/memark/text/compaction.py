"""Choosing which whole records to archive from a file that has grown too large."""

from datetime import date

from memark.messages import MemarkError
from memark.text import dates
from memark.text.language import strength
from memark.text.memory import outline, split
from memark.text.meta import Meta, read_line
from memark.text.parser import Document, Record

GLOBAL_QUOTA = 4000
PROJECT_QUOTA = 3000

_Age = tuple[date, float]


def overflow(document: Document, quota: int, today: date) -> list[Record]:
    """The oldest records that must be removed for the file to fit `quota` bytes, in file order.

    Today's records, rules, pinned and damaged records and legacy blocks stay whatever their
    size. Of two records of the same age, the one further up counts as older.
    """
    limits = [*(record.anchor_start for record in document.records[1:]), len(document.data)]
    movable, age = [], (date.min, 0.0)
    for record, limit in zip(document.records, limits, strict=False):
        line, text = split(document.content(record))
        try:
            meta, _ = read_line(line)
        except MemarkError:
            continue
        # Files grow at the end, so a record with no date is no older than the one above it.
        age = _age(text, meta) or age
        intact = record.id and record.trusted_end == record.end
        if intact and age[0] != today and not _is_kept(text, meta):
            movable.append((age, record.start, limit - record.anchor_start, record))
    size, leaving = len(document.data), []
    for _, _, length, record in sorted(movable):
        if size <= quota:
            break
        size -= length
        leaving.append(record)
    return sorted(leaving, key=lambda record: record.start)


def _age(text: str, meta: Meta) -> _Age | None:
    created = dates.seconds(meta.created) if meta.created else 0.0
    day = dates.date_in(outline(text).title) or (date.fromtimestamp(created) if created else None)
    return (day, created) if day else None


def _is_kept(text: str, meta: Meta) -> bool:
    return meta.pinned or (meta.strength or strength.infer(text, meta.tags).strength) == "rule"
