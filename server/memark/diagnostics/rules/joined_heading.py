"""A heading typed below an anchored record, which joins that record unless it gets an anchor."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import insert_anchor
from memark.text.ids import new_id
from memark.text.parser import Document
from memark.text.records import typed_headings


def check(document: Document) -> Iterator[Finding]:
    message = tr(
        "This heading is part of the memory above it. memark migrate --split makes it a memory of its own."
    )
    for _, start, end in typed_headings(document):
        yield Finding(
            "joined-heading", "warning", start, end, message, partial(_fixes, document, start)
        )


def _fixes(document: Document, offset: int) -> list[Fix]:
    return [
        Fix(tr("Make this heading its own memory"), [insert_anchor(document, offset, new_id())])
    ]
