"""Text that a reviewer cannot see and a model reads."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.diagnostics.fixes import byte_offsets, false_alarm
from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.memory import escape_reserved, split
from memark.text.parser import Document, Record
from memark.text.records import record_meta
from memark.text.safety.invisible import find_invisible, spell_out, strip_invisible

_SHOWN_PER_RECORD = 20


def check(document: Document) -> Iterator[Finding]:
    for record in document.records:
        runs = _runs(document.data[record.start : record.end])
        if runs and "hidden-text" not in record_meta(document, record).dismissed:
            for start, end, spelled in runs:
                message = tr("There is invisible text here: {text}", text=spelled)
                yield Finding(
                    "hidden-text",
                    "warning",
                    record.start + start,
                    record.start + end,
                    message,
                    partial(_fixes, document, record),
                )


@lru_cache(maxsize=8192)
def _runs(content: bytes) -> tuple[tuple[int, int, str], ...]:
    text = content.decode()
    found = find_invisible(text)[:_SHOWN_PER_RECORD]
    at = byte_offsets(text, found)
    return tuple((at[start], at[end], spell_out(text[start:end][:200])) for start, end in found)


def _fixes(document: Document, record: Record) -> list[Fix]:
    text = document.data[record.start : record.end].decode()
    own_meta = split(text)[0] if record.id else None
    # What the invisible text broke up must not join into an anchor or a `meta` line.
    visible = "\n".join(
        new if old in (new, own_meta) else escape_reserved(new)
        for old, new in zip(text.split("\n"), strip_invisible(text).split("\n"), strict=True)
    )
    start = record.start if visible.encode().strip() else record.anchor_start
    return [
        Fix(tr("Remove the invisible text from this memory"), [Edit(start, record.end, visible)]),
        *false_alarm(document, record, "hidden-text"),
    ]
