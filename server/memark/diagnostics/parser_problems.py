"""Turning the parser's problems into diagnostics, for the rules in `rules/syntax/`."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from memark.diagnostics.model import Diagnostic, File, Fix
from memark.messages import tr
from memark.text.conflicts import explain, is_caused_by_lone_cr
from memark.text.edits import Edit
from memark.text.memory import escape_reserved
from memark.text.parser import Document, Problem

Fixes = Callable[[Document, Problem], list[Fix]]


def report(file: File, code: str, fixes: Fixes = lambda *_: []) -> Iterator[Diagnostic]:
    """An error for each of the file's problems that has this code."""
    document = file.document
    for problem in document.problems:
        if problem.code == code:
            yield diagnostic(document, problem, fixes)


def diagnostic(document: Document, problem: Problem, fixes: Fixes) -> Diagnostic:
    offered = (
        partial(convert_line_ends, document)
        if is_caused_by_lone_cr(document, problem)
        else partial(fixes, document, problem)
    )
    message = explain(document, problem)
    return Diagnostic(problem.code, "error", message, problem.start, problem.end, offered)


def rest_of_line(document: Document, problem: Problem) -> str:
    """The text from the problem's start to the end of its line."""
    text = document.data[problem.start : _next_line(document, problem)]
    return text.decode(errors="replace").rstrip("\r\n")


def remove_line(document: Document, problem: Problem, title: str) -> Fix:
    return Fix(title, [Edit(problem.start, _next_line(document, problem), "")])


def escape_line(document: Document, problem: Problem) -> Fix:
    text = rest_of_line(document, problem)
    edit = Edit(problem.start, problem.start + len(text.encode()), escape_reserved(text))
    return Fix(tr("Escape the reserved syntax"), [edit])


def convert_line_ends(document: Document) -> list[Fix]:
    # This is one edit of the whole file, because editors disagree on where a lone CR ends a line.
    text = re.sub("\r(?!\r*\n)", document.newline, document.data.decode())
    return [Fix(tr("Convert the line ends"), [Edit(0, len(document.data), text)])]


def _next_line(document: Document, problem: Problem) -> int:
    return document.data.find(b"\n", problem.start) + 1 or len(document.data)
