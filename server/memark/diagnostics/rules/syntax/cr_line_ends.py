"""A lone CR, which ends a line in many editors but not in Memark."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Diagnostic, File, Rule
from memark.text.conflicts import LONE_CR, describe


def check(file: File) -> Iterator[Diagnostic]:
    """An error if the file has no other line ends, and one warning if it has."""
    yield from parser_problems.report(file, RULE.code)
    document = file.document
    if document.records and (first := LONE_CR.search(document.data)):
        fixes = partial(parser_problems.convert_line_ends, document)
        offset = first.start()
        yield Diagnostic(RULE.code, "warning", describe(RULE.code), offset, offset, fixes)


RULE = Rule("cr-line-ends", check)
