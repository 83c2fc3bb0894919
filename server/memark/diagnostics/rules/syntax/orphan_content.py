"""The opening of an anchor in the middle of a line."""

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Fix, Rule
from memark.text.parser import Document, Problem


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    return [parser_problems.escape_line(document, problem)]


RULE: Rule = Rule("orphan-content", lambda file: parser_problems.report(file, RULE.code, _fixes))
