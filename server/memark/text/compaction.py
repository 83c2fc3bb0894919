"""Choosing which whole records leave a file that has outgrown its size."""

from datetime import date

from memark.messages import MemarkError
from memark.text import dates, strength
from memark.text.anchors import Document, Record
from memark.text.memory import outline, split
from memark.text.meta import read_line

GLOBAL_QUOTA = 4000
PROJECT_QUOTA = 3000


def overflow(document: Document, quota: int, today: date) -> list[Record]:
    """The oldest records that must go for the file to fit `quota` bytes, in file order.

    Today's records, rules, pinned and damaged records and legacy blocks stay whatever their
    size. Of two records of the same age, the one further up counts as older.
    """
    limits = [*(record.anchor_start for record in document.records[1:]), len(document.data)]
    movable = [
        (age, record.start, limit - record.anchor_start, record)
        for record, limit in zip(document.records, limits, strict=False)
        if (age := _age(document, record, today)) is not None
    ]
    size, leaving = len(document.data), []
    for _, _, length, record in sorted(movable):
        if size <= quota:
            break
        size -= length
        leaving.append(record)
    return sorted(leaving, key=lambda record: record.start)


def _age(document: Document, record: Record, today: date) -> tuple[date, float] | None:
    """When a record is from, or None if it must stay."""
    if record.id is None or record.trusted_end < record.end:
        return None
    line, text = split(document.content(record))
    try:
        meta, _ = read_line(line)
    except MemarkError:
        return None
    if meta.pinned or (meta.strength or strength.infer(text, meta.tags).strength) == "rule":
        return None
    created = dates.seconds(meta.created) if meta.created else 0.0
    day = dates.date_in(outline(text).title) or (
        date.fromtimestamp(created) if created else date.min
    )
    return None if day == today else (day, created)
