"""A hand-typed `meta` line that nearly is one, and so disables or pins nothing."""

import re
from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import META_LINE, SPACE, Document

_OPENING = re.compile(rb"%s*<!--%s*meta%s*:(?=%s*\{)" % ((SPACE,) * 4), re.I)
_KEY = re.compile(rb'"(?=[A-Z])((?i:enabled|pinned|strength|tags))"(?=[ \t]*:)')


def check(document: Document) -> Iterator[Finding]:
    data = document.data
    for record in document.anchored.values():
        if line := META_LINE.match(data, record.start, record.end):
            for key in _KEY.finditer(data, *line.span()):
                yield _finding(*key.span(), key[0].decode().lower())
        elif opening := _OPENING.match(data, record.start, record.end):
            yield _finding(*opening.span(), "<!-- meta:")


def _finding(start: int, end: int, spelling: str) -> Finding:
    message = tr("This has no effect unless it is written {spelling}", spelling=spelling)
    fixes = partial(_fixes, Edit(start, end, spelling))
    return Finding("misspelt-meta", "warning", start, end, message, fixes)


def _fixes(edit: Edit) -> list[Fix]:
    return [Fix(tr("Correct the spelling"), [edit])]
