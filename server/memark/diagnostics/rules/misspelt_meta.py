"""A `meta` line or key that was typed slightly wrong, and so disables or pins nothing."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache, partial

from memark.diagnostics.model import Diagnostic, File, Fix, Rule
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import META_LINE, SPACE

_OPENING = re.compile(rb"%s*<!--%s*meta%s*:(?=%s*\{)" % ((SPACE,) * 4), re.I)
_KEY = re.compile(rb'"([A-Za-z]{3,10})"(?=[ \t]*:)')
_FLAGS = ("enabled", "pinned", "strength", "tags", "when", "guard", "expires")


def check(file: File) -> Iterator[Diagnostic]:
    data = file.document.data
    for record in file.document.anchored.values():
        if line := META_LINE.match(data, record.start, record.end):
            for key in _KEY.finditer(data, *line.span()):
                if meant := _meant(key[1].decode()):
                    yield _diagnostic(*key.span(), f'"{meant}"')
        elif opening := _OPENING.match(data, record.start, record.end):
            yield _diagnostic(*opening.span(), "<!-- meta:")


@lru_cache(maxsize=256)
def _meant(key: str) -> str | None:
    """The flag from which a key differs only in its case, or by a slip such as two swapped letters."""
    close = [] if key in _FLAGS else get_close_matches(key.lower(), _FLAGS, 1, 0.8)
    return next(iter(close), None)


def _diagnostic(start: int, end: int, spelling: str) -> Diagnostic:
    message = tr("This has no effect unless it is written {spelling}", spelling=spelling)
    fixes = partial(_fixes, Edit(start, end, spelling))
    return Diagnostic(RULE.code, "warning", message, start, end, fixes)


def _fixes(edit: Edit) -> list[Fix]:
    return [Fix(tr("Correct the spelling"), [edit])]


RULE = Rule("misspelt-meta", check, blocks_team=True, per_record=True)
