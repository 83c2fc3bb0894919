"""Running every rule on a file, for an editor's diagnostics and for `memark check`."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from attrs import frozen

from memark.diagnostics import per_memory
from memark.diagnostics.model import MAX_COMPARED, Diagnostic, File, Severity
from memark.diagnostics.registry import RULES
from memark.diagnostics.repository import Repositories
from memark.index import filters
from memark.library.files import served
from memark.library.files.served import Source
from memark.library.library import Library
from memark.store import team_folder
from memark.text.ids import digest
from memark.text.parser import Document, Record, Status
from memark.text.records import title_span
from memark.text.types import TEAM_FOLDER

_MAX_COMPARED_CHARS = 100_000
_SPARE_DIGESTS = 100

_RecordKey = tuple[str | None, str]
"""A record's id and digest."""
Passed = set[str]
"""The digests of the records of one file in which no `per_record` rule found anything."""


@frozen
class RecordLocation:
    kind: str
    """`anchored` or `legacy`."""
    memory_id: str | None
    anchor_id: str | None
    anchor_line: int | None
    anchor_byte_start: int | None
    anchor_byte_end: int | None
    line_start: int
    line_end: int
    byte_start: int
    byte_end: int
    record_digest: str


@frozen
class ReportedProblem:
    """A diagnostic as `check` returns it."""

    code: str
    severity: Severity
    line: int
    message: str


@frozen
class FileReport:
    path: str
    status: Status
    file_digest: str | None
    records: list[RecordLocation]
    problems: list[ReportedProblem]


@frozen
class Report:
    files: list[FileReport]


class SlowResults(NamedTuple):
    """What the slow checks found in a file, in a form that stays usable while it is edited."""

    gathered: Mapping[str, object]
    """The result of each `SlowCheck.gather`, by the rule's code."""
    on_titles: Mapping[_RecordKey, list[Diagnostic]]
    """The diagnostics about whole memories."""


class SlowChecker:
    """Runs the slow checks on several files.

    It asks Git about each project once, and compares about `MAX_COMPARED` memories in all with
    the rest of the library.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._repositories = Repositories()
        self._compared = 0

    def run(self, source: Source) -> SlowResults:
        """Shelves and daily logs record the past, so they are not checked."""
        if source.place and source.place.kind not in ("notes", "folder"):
            return SlowResults({}, {})
        file = File(self._library, source)
        gathered = {
            rule.code: rule.slow_check.gather(file, self._repositories)
            for rule in RULES
            if rule.slow_check
        }
        return SlowResults(gathered, self._check_memories(source) if source.place else {})

    def _check_memories(self, source: Source) -> dict[_RecordKey, list[Diagnostic]]:
        if self._compared >= MAX_COMPARED:
            return {}
        index = self._library.index
        entries = index.select(
            filters.having(path=source.name) & filters.no_longer_than(_MAX_COMPARED_CHARS)
        )
        self._compared += len(entries)
        rules = [rule for rule in RULES if not (rule.check or rule.slow_check)]
        found = per_memory.check_memories(self._library, entries, rules)
        return {
            (entry.anchor, entry.digest): found[entry.id] for entry in entries if entry.id in found
        }


def check(library: Library, paths: Sequence[str] = (), fail_on_stale: bool = False) -> Report:
    """Check files and folders, by default the library and this project's team and instruction files.

    With `failOnStale`, a `stale-citation` is an error.
    """
    slow_checker = SlowChecker(library)

    def diagnostics(source: Source) -> list[Diagnostic]:
        return [
            one._replace(severity="error")
            if fail_on_stale and one.code == "stale-citation"
            else one
            for one in diagnose(File(library, source), slow_checker.run(source))
        ]

    return Report(
        [_report(source, diagnostics(source)) for source in sources_to_check(library, paths)]
    )


def sources_to_check(library: Library, paths: Sequence[str]) -> Iterator[Source]:
    folders = list(map(library.resolve, paths))
    if not paths:
        project = library.project()
        paths = [library.layout.absolute(file.path) for file in library.index.files()]
        paths += served.instruction_files(project.root) if project and project.root else []
        folders = [project.root] if project and project.root else []
    teams = (os.path.join(folder, TEAM_FOLDER) for folder in folders)
    paths = [
        *paths,
        *(
            team
            for team in teams
            if os.path.isdir(team) and team_folder.locate(library.layout, team)
        ),
    ]
    return served.sources(library, paths)


def diagnose(
    file: File, slow: SlowResults | None = None, passed: Passed | None = None
) -> list[Diagnostic]:
    """A file's diagnostics, in the order of its text. Without `slow`, only the quick checks run.

    A caller that checks one file again and again gives the same `passed` each time.
    """
    found: list[Diagnostic] = []
    doubtful = _without_passed(file, passed) if passed else file
    titled = _on_titles(file, slow) if slow and slow.on_titles else {}
    failing: list[int] = []
    for rule in RULES:
        if rule.check:
            reported = list(rule.check(doubtful if rule.per_record else file))
            if rule.blocks_team and file.source.team:
                reported = [one._replace(severity="error") for one in reported]
            found += reported
            failing += (one.start for one in reported if rule.per_record)
        if slow and rule.slow_check and rule.code in slow.gathered:
            found += rule.slow_check.report(file, slow.gathered[rule.code])
        found += titled.get(rule.code, ())
    if passed is not None:
        _note_passed(doubtful.document, failing, passed)
    return sorted(found, key=lambda diagnostic: diagnostic.start)


def _without_passed(file: File, passed: Passed) -> File:
    """The first record always stays, since a document with problems and no records is unreadable."""
    document = file.document
    if "duplicate-anchor" in document.codes:  # some rules look only at an id's first record
        return file
    if len(passed) > 2 * len(document.records) + _SPARE_DIGESTS:
        passed.intersection_update(record.digest for record in document.records)
    others = (
        record
        for record in document.records[1:]
        if record.digest not in passed or not _is_ordinary(record)
    )
    document = document._replace(records=(*document.records[:1], *others))
    return file._replace(source=file.source._replace(document=document))


def _note_passed(document: Document, failing: list[int], passed: Passed) -> None:
    if "duplicate-anchor" not in document.codes:
        failing = [*sorted(failing), len(document.data) + 1]
        passed.update(
            record.digest
            for record in filter(_is_ordinary, document.records)
            if failing[bisect_left(failing, record.start)] > record.end
        )


def _is_ordinary(record: Record) -> bool:
    return record.id is not None and record.trusted_end == record.end


def _on_titles(file: File, slow: SlowResults) -> dict[str, list[Diagnostic]]:
    """By code. A hint such as `over-budget` can apply to most of a file, so it is shown only once."""
    document, rules = file.document, {rule.code: rule for rule in RULES}
    found: dict[str, list[Diagnostic]] = {}
    hinted = set()
    for record in document.records:
        for diagnostic in slow.on_titles.get((record.id, record.digest), ()):
            if diagnostic.severity == "hint":
                if diagnostic.code in hinted:
                    continue
                hinted.add(diagnostic.code)
            start, end = title_span(document, record)
            fixes = partial(rules[diagnostic.code].memory_fixes, document, record, diagnostic)
            placed = diagnostic._replace(start=start, end=end, fixes=fixes)
            found.setdefault(diagnostic.code, []).append(placed)
    return found


def _report(source: Source, diagnostics: list[Diagnostic]) -> FileReport:
    document = source.document
    problems, line, counted = [], 1, 0
    for found in diagnostics:
        line, counted = line + document.data.count(b"\n", counted, found.start), found.start
        problems.append(ReportedProblem(found.code, found.severity, line, found.message))
    shares_an_id = any(problem.code == "duplicate-anchor" for problem in problems)
    status = "conflict" if shares_an_id else document.status
    file_digest = None if status == "oversized" else digest(document.data)
    locations = list(map(_location, document.records))
    return FileReport(source.path, status, file_digest, locations, problems)


def _location(record: Record) -> RecordLocation:
    content = (record.line_start, record.line_end, record.start, record.end, record.digest)
    if record.id is None:
        return RecordLocation("legacy", None, None, None, None, None, *content)
    anchor_id, line = f"memory:{record.id}", record.anchor_line
    return RecordLocation(
        "anchored", record.id, anchor_id, line, record.anchor_start, record.anchor_end, *content
    )
