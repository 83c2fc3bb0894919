"""A lone CR, which ends a line in many editors and none in Memark."""

import re
from collections.abc import Iterator
from functools import partial

from memark.messages import tr
from memark.text.edits import Edit
from memark.text.findings import Finding, Fix
from memark.text.parser import Document

LONE_CR = re.compile(rb"\r(?=[^\r\n])")


def check(document: Document) -> Iterator[Finding]:
    """One warning for a file that has other line ends too. One that has none is a conflict."""
    if document.records and (first := LONE_CR.search(document.data)):
        fix = partial(fixes, document)
        yield Finding("cr-line-ends", "warning", first.start(), first.start(), describe(), fix)


def describe() -> str:
    return tr(
        "Lines end in a lone CR here, so they are read as one line. Save the file with LF or CRLF line ends."
    )


def fixes(document: Document) -> list[Fix]:
    # One edit of it all, since editors disagree on the line that follows a lone CR.
    text = re.sub("\r(?!\r*\n)", document.newline, document.data.decode())
    return [Fix(tr("Convert the line ends"), [Edit(0, len(document.data), text)])]
