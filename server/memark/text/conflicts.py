"""Messages for the problems that the parser finds, and the refusal to write a file that has one."""

import re

from memark.messages import MemarkError, tr
from memark.text.headings import TooComplexError
from memark.text.ids import MEMORY_ID
from memark.text.parser import MAX_FILE_BYTES, Document, Problem, anchor_line

LONE_CR = re.compile(rb"\r(?=[^\r\n])")

_VALID_ANCHOR = re.compile(anchor_line(MEMORY_ID.pattern))


def require_clean(document: Document, name: str) -> None:
    """Refuse a file that has a conflict. The error names the first one."""
    if document.status != "clean":
        problem = next(problem for problem in document.problems if problem.code != "stray-meta")
        raise MemarkError(problem.code, f"{name}:{problem.line}: {explain(document, problem)}")


def describe(code: str) -> str:
    """The general message for a problem's code."""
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
        case "merge-conflict":
            return tr(
                "Git left conflict markers here, so the text that they touch is kept from models. Resolve the conflict."
            )
        case "conflict-copy":
            return tr("This file is a conflict copy. Resolve it first.")
        case "not-utf8":
            return tr("The file is not UTF-8. Save it as UTF-8 in your editor.")
        case "cr-line-ends":
            return tr(
                "Lines end in a lone CR here, so they are read as one line. Save the file with LF or CRLF line ends."
            )
        case _:
            return tr(
                "The file is larger than {limit} MiB. Split it into smaller files.",
                limit=MAX_FILE_BYTES >> 20,
            )


def explain(document: Document, problem: Problem) -> str:
    """The message for one problem. It names the cause when the user cannot see it on the line."""
    data, code = document.data, problem.code
    if is_caused_by_lone_cr(document, problem):
        return describe("cr-line-ends")
    if code == "oversized" and len(data) <= MAX_FILE_BYTES:
        return TooComplexError().message
    if code == "not-utf8" and data[problem.start] == 0:
        return tr(
            "The file holds a NUL character, or is UTF-16. Remove it, or save the file as UTF-8."
        )
    if code == "malformed-anchor" and _VALID_ANCHOR.fullmatch(
        " ".join(data[problem.start : problem.end].decode().split())
    ):
        return tr(
            "This anchor has an extra or unusual space, so the text below it is kept from models. Repair the line."
        )
    return describe(code)


def is_caused_by_lone_cr(document: Document, problem: Problem) -> bool:
    """Whether the line looks right in an editor that ends lines at a CR, which the parser does not."""
    return problem.code == "cr-line-ends" or bool(
        LONE_CR.search(document.data, max(0, problem.start - 1), problem.end)
    )
