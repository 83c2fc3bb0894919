"""Text that a reviewer cannot see and a model reads."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.messages import tr
from memark.text.anchors import Document, Record
from memark.text.checks.flags import byte_span, false_alarm, flags_of
from memark.text.edits import Edit
from memark.text.findings import Finding, Fix
from memark.text.hidden import find_hidden, spell_out, strip_hidden

_SHOWN_PER_RECORD = 20


def check(document: Document) -> Iterator[Finding]:
    for record in document.records:
        runs = _runs(document.data[record.start : record.end])
        if runs and "hidden-text" not in flags_of(document, record).dismissed:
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
    return tuple(
        (*byte_span(text, start, end), spell_out(text[start:end][:200]))
        for start, end in find_hidden(text)[:_SHOWN_PER_RECORD]
    )


def _fixes(document: Document, record: Record) -> list[Fix]:
    visible = strip_hidden(document.data[record.start : record.end].decode())
    return [
        Fix(
            tr("Remove the invisible text from this memory"),
            [Edit(record.start, record.end, visible)],
        ),
        *false_alarm(document, record, "hidden-text"),
    ]
