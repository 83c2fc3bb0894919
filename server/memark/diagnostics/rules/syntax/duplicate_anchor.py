"""An id that stands twice in one file, in two live files of the library, or in two team files."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Diagnostic, File, Fix, Related, Rule, SlowCheck
from memark.diagnostics.repository import Repositories
from memark.index import filters
from memark.index.connection import Index
from memark.messages import tr
from memark.store.team_folder import Location
from memark.text.edits import Edit
from memark.text.ids import new_id
from memark.text.parser import anchor_line


class _Use(NamedTuple):
    name: str
    path: str
    line: int


def check(file: File) -> Iterator[Diagnostic]:
    yield from _in_this_file(file)
    if file.source.place and not file.source.place.shelf:
        yield from _in_other_files(file)


def _in_this_file(file: File) -> Iterator[Diagnostic]:
    document = file.document
    first_uses = document.anchored if RULE.code in document.codes else {}
    for problem in document.problems:
        if problem.code == RULE.code:
            found = parser_problems.diagnostic(document, problem, lambda _, at: _fixes(at.start))
            first = first_uses.get(problem.id or "")
            yield found._replace(related=_other_use(None, first.anchor_line) if first else None)


def _in_other_files(file: File) -> Iterator[Diagnostic]:
    index = file.library.index
    anchors = tuple(record.id for record in file.document.records if record.id)
    return _report(file, _uses_elsewhere(index, index.revision(), file.source.name, anchors))


@lru_cache(maxsize=4)  # most keystrokes change neither the file's ids nor the index
def _uses_elsewhere(
    index: Index, _revision: str, path: str, anchors: tuple[str, ...]
) -> Mapping[str, _Use]:
    elsewhere = filters.having(shelf=None) & ~filters.having(path=path)
    return {
        copy.anchor or "": _Use(copy.path, index.layout.absolute(copy.path), copy.line)
        for copy in reversed(index.select(filters.with_anchors(anchors) & elsewhere))
    }


def _in_other_team_files(file: File, repositories: Repositories) -> dict[str, _Use]:
    if (team := file.source.team) is None:
        return {}
    return {
        anchor: _Use(path, Location(team.root, path).absolute, line)
        for anchor in file.document.anchored
        for path, line in reversed(repositories[team.root].team_ids.get(anchor, []))
        if path != team.path
    }


def _report(file: File, other_uses: Mapping[str, _Use]) -> Iterator[Diagnostic]:
    records = file.document.anchored if other_uses else {}
    for anchor in other_uses.keys() & records.keys():
        copy = other_uses[anchor]
        message = tr(
            "This id is also in {path}, line {line}. Give one copy a new id, or delete it.",
            path=copy.name,
            line=copy.line,
        )
        start = records[anchor].anchor_start
        end = start + len(anchor_line(anchor))
        related = _other_use(copy.path, copy.line)
        yield Diagnostic(RULE.code, "error", message, start, end, partial(_fixes, start), related)


def _other_use(path: str | None, line: int) -> Related:
    return Related(path, line, tr("The same id is here."))


def _fixes(start: int) -> list[Fix]:
    line = anchor_line(new_id())
    return [Fix(tr("Give this copy a new id"), [Edit(start, start + len(line), line)])]


RULE = Rule("duplicate-anchor", check, SlowCheck(_in_other_team_files, _report))
