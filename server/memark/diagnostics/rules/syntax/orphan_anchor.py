"""An anchor with no text below it."""

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Fix, Rule
from memark.messages import tr
from memark.text.parser import Document, Problem


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    return [parser_problems.remove_line(document, problem, tr("Remove the orphan anchor"))]


RULE: Rule = Rule("orphan-anchor", lambda file: parser_problems.report(file, RULE.code, _fixes))
