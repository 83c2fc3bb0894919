"""A `meta` line that does not follow an anchor."""

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Fix, Rule
from memark.messages import tr
from memark.text.edits import insert_anchor
from memark.text.ids import new_id
from memark.text.parser import Document, Problem


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    return [
        Fix(tr("Start a memory here"), [insert_anchor(document, problem.start, new_id())]),
        parser_problems.remove_line(document, problem, tr("Remove the meta line")),
        parser_problems.escape_line(document, problem),
    ]


RULE: Rule = Rule("stray-meta", lambda file: parser_problems.report(file, RULE.code, _fixes))
