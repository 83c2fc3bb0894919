"""A line that looks like a heading but is not one, because no plain space follows its `#`."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from memark.diagnostics.model import Diagnostic, File, Fix, Rule
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.headings import TooComplexError, headings
from memark.text.parser import ODD_SPACE

# `#word` is a tag or a number, so a missing space is only reported after two or more `#`.
_GAP = rb"(?:(?:%s)+ *(?=\S)|(?<=##)(?=[\w\x80-\xff]))" % ODD_SPACE
_NEAR_HEADING = re.compile(rb"^(?P<marks> {0,3}#{1,6})" + _GAP, re.M)
_PREFILTER = re.compile(b"#" + _GAP)
"""This pattern starts with a literal, so it rules out a file many times faster."""
_MAX_RECORDS = 2000


def check(file: File) -> Iterator[Diagnostic]:
    data = file.document.data
    if not _PREFILTER.search(data):
        return
    message = tr("This line is not a heading, because no plain space follows the #.")
    contents = ((record.start, data[record.start : record.end]) for record in file.document.records)
    candidates = ((at, content) for at, content in contents if _NEAR_HEADING.search(content))
    for offset, content in islice(candidates, _MAX_RECORDS):
        for start, gap, end in _outside_code(content):
            fixes = partial(_fixes, Edit(offset + gap, offset + end, " "))
            yield Diagnostic(RULE.code, "warning", message, offset + start, offset + end, fixes)


@lru_cache(maxsize=_MAX_RECORDS)
def _outside_code(content: bytes) -> tuple[tuple[int, int, int], ...]:
    """The lines that a space would make headings: each one's start, and the range of its gap."""
    fixed, matches = bytearray(content), list(_NEAR_HEADING.finditer(content))
    for match in matches:
        fixed[match.end("marks")] = ord(" ")
    try:
        starts = {heading.start for heading in headings(bytes(fixed))}
    except TooComplexError:
        return ()
    return tuple(
        (match.start(), match.end("marks"), match.end())
        for match in matches
        if match.start() in starts
    )


def _fixes(edit: Edit) -> list[Fix]:
    return [Fix(tr("Put a plain space after the #"), [edit])]


RULE = Rule("misspelt-heading", check, per_record=True)
