"""What the rules for citations share: the state of the cited code, and its place in a `meta` line."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from memark.citations import results
from memark.citations.refresh import check_all
from memark.citations.results import Result
from memark.diagnostics.fixes import set_fields
from memark.diagnostics.model import File, Fix, Related
from memark.index.entry import Entry
from memark.library.library import Library
from memark.messages import tr
from memark.store import projects
from memark.store.projects import Project
from memark.text.citations import reference
from memark.text.meta_strings import strings_in
from memark.text.parser import Document, Record
from memark.text.records import meta_line, record_meta
from memark.text.types import Citation


class Found(NamedTuple):
    checkout: Project
    result: Result

    @property
    def path(self) -> str | None:
        """The absolute path of the file that has the code now."""
        root, (status, now, *_) = self.checkout.root or "", self.result
        return None if status == "gone" else os.path.normpath(os.path.join(root, now.path))


class Written(NamedTuple):
    """A citation in a file. The range is that of its path."""

    document: Document
    record: Record
    citation: Citation
    found: Found
    start: int
    end: int

    @property
    def related(self) -> Related | None:
        path = self.found.path
        return Related(path, self.found.result.line, tr("The code is here.")) if path else None

    def renewal(self, title: str) -> list[Fix]:
        """A fix that cites the code as it is now, or removes the citation if the code is gone."""
        cites = record_meta(self.document, self.record).cites
        renewed = with_results(cites, {self.citation: self.found})
        return set_fields(self.document, self.record, title, cites=renewed)


def gather(file: File, _repositories: object = None) -> dict[Citation, Found]:
    """A file outside the library, such as a team's, cites the checkout that it is in."""
    library, place = file.library, file.source.place
    citations = [citation for _, citation in _citations(file.document)]
    if not citations:
        return {}
    if place is None:
        folder = os.path.dirname(os.path.realpath(file.source.path))
        checkout = projects.project_at(
            library.layout, file.source.team.root if file.source.team else folder
        )
    else:
        checkout = projects.checkout(library.layout, library.cwd, place.project)
    return _check(library, checkout, citations, is_global=bool(place and not place.project))


def written(file: File, found: Mapping[Citation, Found]) -> Iterator[Written]:
    document = file.document
    for record, citation in _citations(document) if found else ():
        if citation in found:
            end = record.start + len(meta_line(document, record).encode())
            paths = [
                (string.start, string.end)
                for string in strings_in(document.data, record.start, end)
                if string.keys == ("cites", "path")
            ]
            spans = dict(zip(record_meta(document, record).cites, paths, strict=False))
            span = spans.get(citation, (record.start, end))
            yield Written(document, record, citation, found[citation], *span)


def of_entries(
    library: Library, entries: Iterable[Entry], *, search_again: bool = True
) -> dict[Entry, dict[Citation, Found]]:
    """Check each memory in its project's checkout. Those without a result are left out."""
    by_project: dict[str | None, dict[Entry, list[Citation]]] = {}
    for entry in entries:
        if cites := results.cites_of(entry):
            by_project.setdefault(entry.project, {})[entry] = cites
    checked = {}
    for key, citing in by_project.items():
        checkout = projects.checkout(library.layout, library.cwd, key)
        citations = [citation for cites in citing.values() for citation in cites]
        found = _check(
            library, checkout, citations, is_global=key is None, search_again=search_again
        )
        for entry, cites in citing.items():
            if own := {citation: found[citation] for citation in cites if citation in found}:
                checked[entry] = own
    return checked


def with_results(
    cites: Iterable[Citation], found: Mapping[Citation, Found]
) -> tuple[Citation, ...]:
    """The citations, with these renewed. Those whose code is gone are left out."""
    kept = (one for one in cites if one not in found or found[one].result.status != "gone")
    return tuple(dict.fromkeys(found[one].result.now if one in found else one for one in kept))


def stale_message(citation: Citation, result: Result) -> str:
    code, now = reference(citation), reference(result.now)
    if result.status == "gone":
        return tr("The cited code {code} no longer exists.", code=code)
    if now != code:
        return tr("The cited code {code} has changed, and is now {new}.", code=code, new=now)
    return tr("The cited code {code} has changed.", code=code)


def _check(
    library: Library,
    checkout: Project | None,
    citations: list[Citation],
    *,
    is_global: bool,
    search_again: bool = True,
) -> dict[Citation, Found]:
    if not (checkout and checkout.root):
        return {}
    checked = check_all(library.layout, checkout, citations, search_again=search_again)
    return {
        citation: Found(checkout, result)
        for citation, (result, _) in checked.items()
        if result.applies(is_global=is_global)
    }


def _citations(document: Document) -> Iterator[tuple[Record, Citation]]:
    for record in document.records if b'"cites"' in document.data else ():
        if record.id and '"cites"' in meta_line(document, record):
            yield from ((record, citation) for citation in record_meta(document, record).cites)
