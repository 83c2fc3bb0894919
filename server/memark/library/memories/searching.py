"""The user's search, with filters."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from memark.index import filters
from memark.library import views
from memark.library.destination import Scope
from memark.library.library import Library
from memark.library.memories.listing import owner_filter, place_filters
from memark.library.memories.topics import TopicNote, note
from memark.messages import MemarkError, tr
from memark.search import engine
from memark.search.topics import topics_of
from memark.text.memory import MAX_TAGS
from memark.text.types import Journal, Strength

MAX_HITS = 1000


@frozen
class Span:
    """A range in code points, counted from 0. The end is exclusive."""

    start: int
    end: int


@frozen
class SearchHit(views.Card):
    score: float
    """Higher is better. Scores can be compared only within one search."""
    snippet: str
    ranges: list[Span]
    """The positions of the query's words in the snippet."""
    title_ranges: list[Span]
    topic: TopicNote | None


@frozen
class SearchResult:
    hits: list[SearchHit]


def search(
    library: Library,
    query: str,
    limit: int = 10,
    prefix: bool = False,
    shelf: Literal["live", "inbox", "archive", "trash"] = "live",
    include_archived: bool = False,
    include_disabled: bool = False,
    all_projects: bool = False,
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    tags: Sequence[str] = (),
    strength: Strength | None = None,
    pinned: bool | None = None,
    journal: Journal | None = None,
    all_topics: bool = False,
    team: bool | None = None,
) -> SearchResult:
    """Search the enabled memories, logs and reflections that are global or in the current project.

    With `prefix`, the last word may be incomplete. The filters are the same as for `list`. In a
    library of over 1,000 memories, a hit may lack its `topic` until a server has compared all the
    memories. With `allTopics`, topics are looked up at once.
    """
    if not 0 <= limit <= MAX_HITS or len(tags) > MAX_TAGS:
        raise MemarkError(
            "bad-request",
            tr(
                "The limit of a search must be from 0 to {limit}, and it can filter by at most {tags} tags.",
                limit=MAX_HITS,
                tags=MAX_TAGS,
            ),
        )
    on_shelf = filters.having(shelf=None if shelf == "live" else shelf)
    if include_archived:
        on_shelf |= filters.having(shelf="archive")
    enabled = None if include_disabled else True
    conditions = [
        on_shelf & filters.UNSHADOWED,
        *place_filters(library, folder, scope, project_key),
        owner_filter(team),
        *map(filters.with_tag, tags),
        filters.having_given(enabled=enabled, strength=strength, pinned=pinned, journal=journal),
    ]
    if not all_projects and scope is None and project_key is None:
        here = library.project()
        conditions.append(filters.in_scope(here.key if here else None))
    where = filters.all_of(conditions)
    hits = engine.search(
        library.index,
        library.settings(),
        query,
        where=where,
        limit=limit,
        prefix=prefix,
        typos=True,
    )
    entries = [hit.entry for hit in hits]
    topics = topics_of(library.index, entries, certain=None if all_topics else 0)
    viewer = views.Viewer(library.index, entries)
    return SearchResult(
        [
            viewer.card(
                SearchHit,
                hit.entry,
                score=round(hit.score, 4),
                snippet=hit.snippet,
                ranges=[Span(*span) for span in hit.ranges],
                title_ranges=[Span(*span) for span in hit.title_ranges],
                topic=note(hit.entry.id, topics[hit.entry.id]) if hit.entry.id in topics else None,
            )
            for hit in hits
        ]
    )
