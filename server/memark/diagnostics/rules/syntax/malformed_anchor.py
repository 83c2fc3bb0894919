"""A line that starts like an anchor but is not a valid one."""

import re

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Fix, Rule
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.ids import new_id
from memark.text.memory import escape_reserved
from memark.text.parser import Document, Problem, anchor_line

_NO_TEXT = re.compile(rb"\s*(?:\Z|<!-- memory:mem_[0-9a-f]{32} -->\r?$)", re.M)
_ID_DIGITS = re.compile(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])")


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    """The fixes keep the id if it can still be read, and any text that shares the line."""
    comment, _, text = parser_problems.rest_of_line(document, problem).partition("-->")
    digits = _ID_DIGITS.search(comment.lower().replace("-", ""))
    if digits and (memory_id := f"mem_{digits[0]}") not in document.anchored:
        title = tr("Repair the anchor")
    else:
        memory_id, title = new_id(), tr("Repair the anchor with a new id")
    repaired = anchor_line(memory_id)
    remove = parser_problems.remove_line(document, problem, tr("Remove the malformed anchor"))
    escape = parser_problems.escape_line(document, problem)
    if text := escape_reserved(text.strip()):
        repaired += document.newline + text
        remove = Fix(remove.title, [Edit(problem.start, problem.end, text)])
    elif _NO_TEXT.match(document.data, problem.end):  # a repair would leave an orphan anchor
        return [remove, escape]
    return [Fix(title, [Edit(problem.start, problem.end, repaired)]), remove, escape]


RULE: Rule = Rule("malformed-anchor", lambda file: parser_problems.report(file, RULE.code, _fixes))
