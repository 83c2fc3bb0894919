"""A `meta` line that cannot be read. It may disable its memory, so models do not get the memory."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Diagnostic, File, Fix, Rule
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.records import broken_meta_lines


def check(file: File) -> Iterator[Diagnostic]:
    for record, message in broken_meta_lines(file.document):
        line = file.document.data[record.start : record.end].partition(b"\n")[0]
        # An anchor needs some text, so it is removed too if the meta line is all that it has.
        start = record.start if record.line_end > record.line_start else record.anchor_start
        fixes = partial(_fixes, start, min(record.start + len(line) + 1, record.end))
        end = record.start + len(line.rstrip())
        yield Diagnostic(RULE.code, "error", message, record.start, end, fixes)


def _fixes(start: int, end: int) -> list[Fix]:
    return [Fix(tr("Remove the meta line"), [Edit(start, end, "")])]


RULE = Rule("broken-meta", check, per_record=True)
