"""A `meta` line that cannot be read. Its memory is kept from models, as it may be disabled."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import Document
from memark.text.records import broken_meta_lines


def check(document: Document) -> Iterator[Finding]:
    for record, message in broken_meta_lines(document):
        line = document.data[record.start : record.end].partition(b"\n")[0]
        # A record needs some text, so a lone meta line goes with its anchor.
        start = record.start if record.line_end > record.line_start else record.anchor_start
        fixes = partial(_fixes, start, min(record.start + len(line) + 1, record.end))
        end = record.start + len(line.rstrip())
        yield Finding("broken-meta", "error", record.start, end, message, fixes)


def _fixes(start: int, end: int) -> list[Fix]:
    return [Fix(tr("Remove the meta line"), [Edit(start, end, "")])]
