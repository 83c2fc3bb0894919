"""What the parser could not accept, with the ways to mend it."""

import re
from collections.abc import Iterator
from functools import partial

from memark.messages import MemarkError, tr
from memark.text.checks import line_ends
from memark.text.edits import Edit, insert_anchor
from memark.text.findings import Finding, Fix, Related
from memark.text.headings import TooIntricateError
from memark.text.ids import MEMORY_ID, new_id
from memark.text.memory import neutralise
from memark.text.parser import MAX_FILE_BYTES, Document, Problem, anchor_line

_SOUND = re.compile(anchor_line(MEMORY_ID.pattern))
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
            _message(document, problem),
            fixes,
            related,
        )


def require_clean(document: Document, name: str) -> None:
    """Refuse a file that has a conflict, naming the first one."""
    if document.status != "clean":
        problem = next(each for each in document.problems if each.code != "stray-meta")
        raise MemarkError(problem.code, f"{name}:{problem.line}: {_message(document, problem)}")


def describe(code: str) -> str:
    match code:
        case "duplicate-anchor":
            return tr("Two memories have this id. Give one copy a new id, or delete it.")
        case "malformed-anchor":
            return tr(
                "This is not a valid anchor, so the text below it is kept from models. Repair or remove the line."
            )
        case "orphan-anchor":
            return tr("This anchor has no text below it. Remove it, or write the memory.")
        case "orphan-content":
            return tr(
                '"<!-- memory:" is reserved for anchors on a line of their own. Write it as "<!--memory:".'
            )
        case "stray-meta":
            return tr(
                "This meta line does not follow an anchor, so the text below it is kept from models. Add an anchor, or remove the line."
            )
        case "not-utf8":
            return tr("The file is not UTF-8. Save it as UTF-8 in your editor.")
        case _:
            return tr(
                "The file is larger than {limit} MiB. Split it into smaller files.",
                limit=MAX_FILE_BYTES >> 20,
            )


def renumber(start: int) -> list[Fix]:
    """The fix for a duplicate whose anchor begins at `start`."""
    line = anchor_line(new_id())
    return [Fix(tr("Give this copy a new id"), [Edit(start, start + len(line), line)])]


def _message(document: Document, problem: Problem) -> str:
    """Names the cause where it cannot be seen on the line."""
    data, code = document.data, problem.code
    if _is_of_line_ends(document, problem):
        return line_ends.describe()
    if code == "oversized" and len(data) <= MAX_FILE_BYTES:
        return TooIntricateError().message
    if code == "not-utf8" and data[problem.start] == 0:
        return tr(
            "The file holds a NUL character, or is UTF-16. Remove it, or save the file as UTF-8."
        )
    if code == "malformed-anchor" and _SOUND.fullmatch(
        " ".join(data[problem.start : problem.end].decode().split())
    ):
        return tr(
            "This anchor has an extra or unusual space, so the text below it is kept from models. Repair the line."
        )
    return describe(code)


def _is_of_line_ends(document: Document, problem: Problem) -> bool:
    """An anchor that a lone CR sets off is sound, and so may be others on what is read as its line."""
    return problem.code == "cr-line-ends" or bool(
        line_ends.LONE_CR.search(document.data, max(0, problem.start - 1), problem.end)
    )


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    if _is_of_line_ends(document, problem):
        return line_ends.fixes(document)
    data = document.data
    next_line = data.find(b"\n", problem.start) + 1 or len(data)
    delete = [Edit(problem.start, next_line, "")]
    rest = data[problem.start : next_line].decode(errors="replace").rstrip("\r\n")
    rest_end = problem.start + len(rest.encode())
    harmless = Fix(
        tr("Neutralise the reserved syntax"), [Edit(problem.start, rest_end, neutralise(rest))]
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
    if text := neutralise(text.strip()):
        repaired += document.newline + text
        delete = [Edit(problem.start, problem.end, text)]
    removal = Fix(tr("Remove the malformed anchor"), delete)
    if not text and _NO_TEXT.match(document.data, problem.end):  # a repair would leave an orphan
        return [removal]
    return [Fix(title, [Edit(problem.start, problem.end, repaired)]), removal]
