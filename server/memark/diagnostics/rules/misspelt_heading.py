"""A line that looks like a heading and is none, for want of a plain space after its `#`."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.headings import TooIntricateError, headings
from memark.text.parser import ODD_SPACE, Document

# With no space at all, one `#` is a tag or a number, and two before a word are a slip.
_GAP = rb"(?:(?:%s)+ *(?=\S)|(?<=##)(?=[\w\x80-\xff]))" % ODD_SPACE
_NEARLY = re.compile(rb"^(?P<marks> {0,3}#{1,6})" + _GAP, re.M)
_ANYWHERE = re.compile(b"#" + _GAP)
"""Opens with a literal, so it rules a file out many times sooner."""
_MAX_RECORDS = 2000


def check(document: Document) -> Iterator[Finding]:
    if not _ANYWHERE.search(document.data):
        return
    message = tr("This is no heading, because no plain space follows the #.")
    contents = ((each.start, document.data[each.start : each.end]) for each in document.records)
    suspects = (each for each in contents if _NEARLY.search(each[1]))
    for offset, content in islice(suspects, _MAX_RECORDS):
        for start, gap, end in _outside_code(content):
            fixes = partial(_fixes, Edit(offset + gap, offset + end, " "))
            yield Finding(
                "misspelt-heading", "warning", offset + start, offset + end, message, fixes
            )


@lru_cache(maxsize=_MAX_RECORDS)
def _outside_code(content: bytes) -> tuple[tuple[int, int, int], ...]:
    """Those that would be headings if mended: where each starts, and the gap after its marks."""
    mended, found = bytearray(content), list(_NEARLY.finditer(content))
    for match in found:
        mended[match.end("marks")] = ord(" ")
    try:
        starts = {heading.start for heading in headings(bytes(mended))}
    except TooIntricateError:
        return ()
    return tuple(
        (each.start(), each.end("marks"), each.end()) for each in found if each.start() in starts
    )


def _fixes(edit: Edit) -> list[Fix]:
    return [Fix(tr("Put a plain space after the #"), [edit])]
