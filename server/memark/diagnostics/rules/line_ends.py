"""A lone CR, which ends a line in many editors and none in Memark."""

import re
from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.conflicts import LONE_CR, describe
from memark.text.edits import Edit
from memark.text.parser import Document


def check(document: Document) -> Iterator[Finding]:
    """One warning for a file that has other line ends too. One that has none is a conflict."""
    if document.records and (first := LONE_CR.search(document.data)):
        fix = partial(fixes, document)
        yield Finding(
            "cr-line-ends", "warning", first.start(), first.start(), describe("cr-line-ends"), fix
        )


def fixes(document: Document) -> list[Fix]:
    # One edit of it all, since editors disagree on the line that follows a lone CR.
    text = re.sub("\r(?!\r*\n)", document.newline, document.data.decode())
    return [Fix(tr("Convert the line ends"), [Edit(0, len(document.data), text)])]
