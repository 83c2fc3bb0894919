"""The checks of a file that are too slow for every keystroke: they ask Git, or the whole library."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from memark.diagnostics import per_memory
from memark.diagnostics.issue import Issue
from memark.diagnostics.model import Finding, Related
from memark.diagnostics.repository import Repository
from memark.diagnostics.rules import stale_path
from memark.index.entry import Entry
from memark.injection.stale_paths import StalePath
from memark.library.files.served import Source
from memark.library.library import Library
from memark.messages import tr
from memark.store import projects
from memark.text.records import title_span

_MAX_COMPARED_CHARS = 100_000


class Survey(NamedTuple):
    """What was found, in a form that stays usable while the text is being edited."""

    stale: Mapping[str, StalePath]
    issues: Mapping[tuple[str | None, str], list[tuple[Issue, Entry | None]]]
    """By a record's anchor and digest, each with the other memory that it is about."""


class Surveyor:
    """Surveys several files, asking Git about each project once.

    It compares at most `health.MAX_COMPARED` memories with the rest of the library.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._repositories: dict[str, Repository] = {}
        self._compared = 0

    def survey(self, source: Source) -> Survey:
        place = source.place
        if place and place.kind not in ("notes", "folder"):
            return Survey({}, {})
        return Survey(self._stale(source), self._issues(source) if place else {})

    def _stale(self, source: Source) -> dict[str, StalePath]:
        layout, folder = self._library.layout, None
        if source.place is None:
            folder = os.path.dirname(os.path.realpath(source.path))
            root: str | None = projects.repository_root(folder)
        else:
            root = source.place.project and projects.describe(layout, source.place.project).root
        if not root:
            return {}
        return stale_path.survey(
            source.document, self._repositories.setdefault(root, Repository(root)), folder
        )

    def _issues(
        self, source: Source
    ) -> dict[tuple[str | None, str], list[tuple[Issue, Entry | None]]]:
        if self._compared >= per_memory.MAX_COMPARED:
            return {}
        index = self._library.index
        entries = index.select("path = ? AND length(text) <= ?", [source.name, _MAX_COMPARED_CHARS])
        self._compared += len(entries)
        found = per_memory.standing(self._library, entries)
        return {
            (entry.anchor, entry.digest): [
                (issue, index.get(issue.related) if issue.related else None)
                for issue in found[entry.id]
            ]
            for entry in entries
            if entry.id in found
        }


def findings(library: Library, source: Source, survey: Survey) -> Iterator[Finding]:
    """Most of a large library is over the budget, so a file gets one hint about that."""
    document, hinted = source.document, False
    yield from stale_path.check(document, survey.stale)
    for record in document.records if survey.issues else ():
        for issue, other in survey.issues.get((record.id, record.digest), ()):
            if not (hinted and issue.severity == "hint"):
                hinted = hinted or issue.severity == "hint"
                related = (
                    Related(
                        library.layout.absolute(other.path),
                        other.line,
                        tr("The other memory is here."),
                    )
                    if other
                    else None
                )
                fixes = partial(per_memory.FIXES[issue.code], document, record, issue)
                yield Finding(
                    issue.code,
                    issue.severity,
                    *title_span(document, record),
                    issue.message,
                    fixes,
                    related,
                )
