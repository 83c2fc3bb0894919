"""A heading typed below an anchored record, which joins that record unless it gets an anchor."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.messages import MemarkError, tr
from memark.text.edits import insert_anchor
from memark.text.findings import Finding, Fix
from memark.text.headings import Heading, may_have_headings
from memark.text.ids import new_id
from memark.text.memory import joined_headings
from memark.text.meta import read_line
from memark.text.parser import META_LINE, Document, Record

_MAX_LINES = 50_000


def check(document: Document) -> Iterator[Finding]:
    message = tr(
        "This heading is part of the memory above it. memark migrate --split makes it a memory of its own."
    )
    for _, start, end in find(document):
        yield Finding(
            "joined-heading", "warning", start, end, message, partial(_fixes, document, start)
        )


def find(document: Document) -> Iterator[tuple[Record, int, int]]:
    """Each such heading's record and range, as far as the parser gets in a few seconds."""
    lines = 0
    for record in document.records:
        line = META_LINE.match(document.data, record.start, record.trusted_end)
        text = document.data[line.end() if line else record.start : record.trusted_end]
        text = text.lstrip() if line else text
        if record.id and may_have_headings(text, after_first_line=True):
            lines += record.line_end - record.line_start
            if lines > _MAX_LINES:
                return
            at = record.trusted_end - len(text)
            for heading in _unclaimed(line[0] if line else b"", text):
                yield record, at + heading.start, at + heading.end


@lru_cache(maxsize=8192)
def _unclaimed(line: bytes, text: bytes) -> tuple[Heading, ...]:
    """Those beyond the ones that the `meta` line counts as sections of the body."""
    try:
        return tuple(joined_headings(text)[read_line(line.decode().rstrip())[0].sections :])
    except MemarkError:
        return ()


def _fixes(document: Document, offset: int) -> list[Fix]:
    return [
        Fix(tr("Make this heading its own memory"), [insert_anchor(document, offset, new_id())])
    ]
