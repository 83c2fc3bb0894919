"""A heading that was typed below a memory. It is part of that memory until it gets an anchor."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Diagnostic, File, Fix, Rule
from memark.messages import tr
from memark.text.edits import insert_anchor
from memark.text.ids import new_id
from memark.text.parser import Document
from memark.text.records import typed_headings


def check(file: File) -> Iterator[Diagnostic]:
    """A reflection is one record with many headings, so it is not checked."""
    if file.source.place and file.source.place.kind == "reflection":
        return
    message = tr(
        "This heading is part of the memory above it. Give it an anchor to make it a memory of its own."
    )
    for _, start, end in typed_headings(file.document):
        fixes = partial(_fixes, file.document, start)
        yield Diagnostic(RULE.code, "warning", message, start, end, fixes)


def _fixes(document: Document, offset: int) -> list[Fix]:
    anchor = insert_anchor(document, offset, new_id())
    return [Fix(tr("Make this heading its own memory"), [anchor])]


RULE = Rule("joined-heading", check, per_record=True)
