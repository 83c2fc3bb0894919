"""A heading typed below an anchored record, which joins that record unless it gets an anchor."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.messages import MemarkError, tr
from memark.text.anchors import META_LINE, Document, Record
from memark.text.edits import insert_anchor
from memark.text.findings import Finding, Fix
from memark.text.headings import may_have_headings
from memark.text.ids import new_id
from memark.text.memory import joined_headings
from memark.text.meta import read_line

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
        content = document.data[record.start : record.trusted_end]
        if record.id and _needs_parser(content):
            lines += record.line_end - record.line_start
            if lines > _MAX_LINES:
                return
            for start, end in _unclaimed(content):
                yield record, record.start + start, record.start + end


def _needs_parser(content: bytes) -> bool:
    line = META_LINE.match(content)
    text = content[line.end() :].lstrip() if line else content
    return may_have_headings(text, after_first_line=True)


@lru_cache(maxsize=8192)
def _unclaimed(content: bytes) -> tuple[tuple[int, int], ...]:
    line = META_LINE.match(content)
    text = content[line.end() :].lstrip() if line else content
    found = joined_headings(text)
    if found and line:
        try:
            found = found[read_line(line[0].decode().rstrip())[0].sections :]
        except MemarkError:
            return ()
    offset = len(content) - len(text)
    return tuple((offset + heading.start, offset + heading.end) for heading in found)


def _fixes(document: Document, offset: int) -> list[Fix]:
    return [
        Fix(tr("Make this heading its own memory"), [insert_anchor(document, offset, new_id())])
    ]
