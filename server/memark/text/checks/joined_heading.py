"""A heading typed below an anchored record, which joins that record unless it gets an anchor."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.messages import MemarkError, tr
from memark.text.anchors import META_LINE, Document
from memark.text.edits import insert_anchor
from memark.text.findings import Finding, Fix
from memark.text.ids import new_id
from memark.text.memory import joined_headings
from memark.text.meta import read_line


def check(document: Document) -> Iterator[Finding]:
    message = tr("This heading is part of the memory above it.")
    for record in document.records:
        if record.id:
            for start, end in _unclaimed(document.data[record.start : record.trusted_end]):
                at = record.start + start
                yield Finding(
                    "joined-heading",
                    "warning",
                    at,
                    record.start + end,
                    message,
                    partial(_fixes, document, at),
                )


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
