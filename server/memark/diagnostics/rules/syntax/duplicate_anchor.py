"""An id that stands twice in one file, or in two live files of the library."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Diagnostic, File, Fix, Related, Rule
from memark.index import filters
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.ids import new_id
from memark.text.parser import anchor_line


def check(file: File) -> Iterator[Diagnostic]:
    yield from _in_this_file(file)
    if file.source.place and not file.source.place.shelf:
        yield from _in_other_files(file)


def _in_this_file(file: File) -> Iterator[Diagnostic]:
    document = file.document
    first_uses = document.anchored if document.problems else {}
    for problem in document.problems:
        if problem.code == RULE.code:
            found = parser_problems.diagnostic(document, problem, lambda _, at: _fixes(at.start))
            first = first_uses.get(problem.id or "")
            yield found._replace(related=_other_use(None, first.anchor_line) if first else None)


def _in_other_files(file: File) -> Iterator[Diagnostic]:
    library, records = file.library, file.document.anchored
    elsewhere = filters.having(shelf=None) & ~filters.having(path=file.source.name)
    copies = library.index.select(filters.with_anchors(records) & elsewhere)
    for anchor, copy in {copy.anchor or "": copy for copy in reversed(copies)}.items():
        message = tr(
            "This id is also in {path}, line {line}. Give one copy a new id, or delete it.",
            path=copy.path,
            line=copy.line,
        )
        start = records[anchor].anchor_start
        end = start + len(anchor_line(anchor))
        related = _other_use(library.layout.absolute(copy.path), copy.line)
        yield Diagnostic(RULE.code, "error", message, start, end, partial(_fixes, start), related)


def _other_use(path: str | None, line: int) -> Related:
    return Related(path, line, tr("The same id is here."))


def _fixes(start: int) -> list[Fix]:
    line = anchor_line(new_id())
    return [Fix(tr("Give this copy a new id"), [Edit(start, start + len(line), line)])]


RULE = Rule("duplicate-anchor", check)
