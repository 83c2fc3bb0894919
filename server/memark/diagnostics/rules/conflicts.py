"""What the parser could not accept, with the ways to mend it."""

import re
from collections.abc import Iterator
from functools import partial

from memark.diagnostics.model import Finding, Fix, Related
from memark.diagnostics.rules import line_ends
from memark.messages import tr
from memark.text.conflicts import explain, is_caused_by_lone_cr
from memark.text.edits import Edit, insert_anchor
from memark.text.ids import new_id
from memark.text.memory import escape_reserved
from memark.text.parser import Document, Problem, anchor_line

_NO_TEXT = re.compile(rb"\s*(?:\Z|<!-- memory:mem_[0-9a-f]{32} -->\r?$)", re.M)


def check(document: Document) -> Iterator[Finding]:
    first_uses = document.anchored if document.problems else {}
    for problem in document.problems:
        twin = first_uses.get(problem.id or "") if problem.code == "duplicate-anchor" else None
        related = Related(None, twin.anchor_line, tr("The same id is here.")) if twin else None
        fixes = partial(_fixes, document, problem)
        yield Finding(
            problem.code,
            "error",
            problem.start,
            problem.end,
            explain(document, problem),
            fixes,
            related,
        )


def renumber(start: int) -> list[Fix]:
    """The fix for a duplicate whose anchor begins at `start`."""
    line = anchor_line(new_id())
    return [Fix(tr("Give this copy a new id"), [Edit(start, start + len(line), line)])]


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    if is_caused_by_lone_cr(document, problem):
        return line_ends.fixes(document)
    data = document.data
    next_line = data.find(b"\n", problem.start) + 1 or len(data)
    delete = [Edit(problem.start, next_line, "")]
    rest = data[problem.start : next_line].decode(errors="replace").rstrip("\r\n")
    rest_end = problem.start + len(rest.encode())
    harmless = Fix(
        tr("Neutralise the reserved syntax"), [Edit(problem.start, rest_end, escape_reserved(rest))]
    )
    match problem.code:
        case "duplicate-anchor":
            return renumber(problem.start)
        case "orphan-anchor":
            return [Fix(tr("Remove the orphan anchor"), delete)]
        case "orphan-content":
            return [harmless]
        case "malformed-anchor":
            return [*_mend_anchor(document, problem, rest, delete), harmless]
        case "stray-meta":
            anchor = insert_anchor(document, problem.start, new_id())
            return [
                Fix(tr("Start a memory here"), [anchor]),
                Fix(tr("Remove the meta line"), delete),
                harmless,
            ]
    return []


def _mend_anchor(document: Document, problem: Problem, line: str, delete: list[Edit]) -> list[Fix]:
    """Keep the id where it can still be read, and any text that shares the line."""
    comment, _, text = line.partition("-->")
    found = re.search(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])", comment.lower().replace("-", ""))
    if found and (memory_id := f"mem_{found[0]}") not in document.anchored:
        title = tr("Repair the anchor")
    else:
        memory_id, title = new_id(), tr("Repair the anchor with a new id")
    repaired = anchor_line(memory_id)
    if text := escape_reserved(text.strip()):
        repaired += document.newline + text
        delete = [Edit(problem.start, problem.end, text)]
    removal = Fix(tr("Remove the malformed anchor"), delete)
    if not text and _NO_TEXT.match(document.data, problem.end):  # a repair would leave an orphan
        return [removal]
    return [Fix(title, [Edit(problem.start, problem.end, repaired)]), removal]
