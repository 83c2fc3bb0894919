"""A `meta` line or key that was typed slightly wrong, and so disables or pins nothing."""

import re
from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Diagnostic, File, Fix, Rule
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import META_LINE, SPACE

_OPENING = re.compile(rb"%s*<!--%s*meta%s*:(?=%s*\{)" % ((SPACE,) * 4), re.I)
_KEY = re.compile(rb'"(?=[A-Z])((?i:enabled|pinned|strength|tags|when|guard))"(?=[ \t]*:)')


def check(file: File) -> Iterator[Diagnostic]:
    data = file.document.data
    for record in file.document.anchored.values():
        if line := META_LINE.match(data, record.start, record.end):
            for key in _KEY.finditer(data, *line.span()):
                yield _diagnostic(*key.span(), key[0].decode().lower())
        elif opening := _OPENING.match(data, record.start, record.end):
            yield _diagnostic(*opening.span(), "<!-- meta:")


def _diagnostic(start: int, end: int, spelling: str) -> Diagnostic:
    message = tr("This has no effect unless it is written {spelling}", spelling=spelling)
    fixes = partial(_fixes, Edit(start, end, spelling))
    return Diagnostic(RULE.code, "warning", message, start, end, fixes)


def _fixes(edit: Edit) -> list[Fix]:
    return [Fix(tr("Correct the spelling"), [edit])]


RULE = Rule("misspelt-meta", check, blocks_team=True, per_record=True)
