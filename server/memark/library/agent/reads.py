"""What a model may look up: live, enabled records that are global or in its own project."""

import time
from datetime import date

from attrs import frozen

from memark.citations import results
from memark.citations.refresh import refresh
from memark.index import filters, orders, redacted
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.injection.render import citation_notes, older_note
from memark.injection.stale_paths import StalePath, stale_paths
from memark.injection.templates import words_for
from memark.library import lookup
from memark.library.library import Library
from memark.search import engine, topics
from memark.store.projects import Project
from memark.store.settings import Settings
from memark.text.citations import citation_lines

MAX_HITS = 20
MAX_READ_CHARS = 24_000

_LABEL_CHARS = 80


@frozen
class Found:
    entry: Entry
    """The entry, redacted for a model."""
    snippet: str
    superseded: str
    """A note that names a later memory on the same topic, or an empty string."""
    stale_paths: list[StalePath]
    citations: list[str]
    """A line for each citation, which says where the code is now."""
    stale_citations: list[str]
    """A warning for each citation whose code has changed."""


def find(library: Library, query: str, limit: int) -> list[Found]:
    project, settings = library.project(), library.settings()
    hits = engine.search(
        library.index,
        settings,
        query,
        where=_visible_from(project),
        limit=max(1, min(limit, MAX_HITS)),
    )
    return _with_notes(library, project, settings, {hit.entry: hit.snippet for hit in hits})


def read(library: Library, memory_id: str) -> Found:
    entry = visible(library, memory_id)
    return _with_notes(library, library.project(), library.settings(), {entry: ""})[0]


def journal(library: Library, day: str | None) -> list[Entry]:
    """Return a day's reflection and log, by default today's. A long log loses its oldest entries."""
    of_day = filters.with_any("journal") & filters.having(day=day or date.today().isoformat())
    where = of_day & filters.visible(library.require_project().key, time.time())
    entries = library.index.select(where, orders.LOG_THEN_REFLECTION)
    kept: list[Entry] = []
    remaining = MAX_READ_CHARS
    for entry in map(redacted.for_model, reversed(entries)):
        if remaining > 0:
            kept.insert(0, entry._replace(text=entry.text[:remaining]))
        remaining -= len(entry.text) + _LABEL_CHARS
    return kept


def visible(library: Library, memory_id: str) -> Entry:
    """Find a memory by its id or a prefix. One that the model may not see is reported as unknown."""
    return lookup.find(library.index, memory_id, _visible(library))


def visible_in(library: Library, path: str) -> list[Entry]:
    return library.index.select(filters.having(path=path) & _visible(library), orders.IN_FILES)


def _with_notes(
    library: Library, project: Project | None, settings: Settings, snippets: dict[Entry, str]
) -> list[Found]:
    words, where = words_for(settings), _visible_from(project)
    # A query for an outdated value finds the old memory first, so point to the one that
    # replaced it.
    found = topics.topics_of(library.index, snippets, certain=1)
    newer = {
        key: f"{older_note(latest, words).strip()} {latest.id}"
        for key, topic in found.items()
        if topic.latest_id != key
        for latest in library.index.select(filters.having(id=topic.latest_id) & where)
    }
    root = project.root if project else None
    stale = stale_paths(library.layout, snippets, root)
    if any(map(results.cites_of, snippets)):
        refresh(library.index, project)
    cited = results.of_entries(library.layout, root, snippets)
    return [
        Found(
            redacted.for_model(entry),
            snippet,
            newer.get(entry.id, ""),
            stale.get(entry.id, []),
            citation_lines(result.now for result in cited.get(entry.id, {}).values()),
            citation_notes(cited.get(entry.id, {}), words),
        )
        for entry, snippet in snippets.items()
    ]


def _visible(library: Library) -> Filter:
    return _visible_from(library.project())


def _visible_from(project: Project | None) -> Filter:
    return filters.visible(project.key if project else None, time.time())
