"""Listing memories a page at a time. The index does the filtering and sorting."""

import time
from collections.abc import Iterator, Sequence
from typing import Literal, NotRequired, TypedDict

from memark.index import filters, orders, queries
from memark.index.connection import Index
from memark.index.filters import Filter
from memark.library import views
from memark.library.destination import Scope, find_folder, known_project
from memark.library.library import Library
from memark.library.memories import usage
from memark.messages import MemarkError, tr
from memark.text.types import Journal, Strength

_MAX_FILTERS = 200


class Page(TypedDict):
    total: int
    items: list[views.Card]
    ids: NotRequired[list[str]]
    """With `allIds`, the ids of all matching memories, in order."""


def list_memories(
    library: Library,
    shelf: Literal["live", "inbox", "archive", "trash"] = "live",
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    tags: Sequence[str] = (),
    strength: Strength | None = None,
    pinned: bool | None = None,
    enabled: bool | None = None,
    journal: Journal | None = None,
    text: str = "",
    ids: Sequence[str] | None = None,
    sort: orders.ListSort = "default",
    reverse: bool = False,
    limit: int = 50,
    offset: int = 0,
    all_ids: bool = False,
    origin: str | None = None,
    expired: bool = False,
    team: bool | None = None,
    unused: int | None = None,
) -> Page:
    """List a page of memories with excerpts, from every project unless a filter narrows that.

    `folder` is an id or a name, or empty for memories in no folder. A memory must have all of
    `tags`, and every word of `text` in its title or body. Logs and reflections are listed only when
    `journal` is given. Pinned memories always come first. The default order continues with rules,
    then preferences, then facts, each with the latest first. `origin` is the file or the folder that
    memories were imported from. With `expired`, only those whose expiry has passed are listed.
    `team` lists only the team memories of the working folder's clone, or if false only the others.
    `unused` lists those that no model was sent, read or was stopped by in that many days, or with 0
    ever.
    """
    if limit < 0 or offset < 0:
        raise MemarkError("bad-request", tr("limit and offset cannot be negative."))
    index = library.index
    conditions = [
        filters.in_list((journal or "live") if shelf == "live" else shelf),
        *place_filters(library, folder, scope, project_key),
        owner_filter(team),
        *map(filters.with_tag, dict.fromkeys(tags)),
        *map(filters.containing, dict.fromkeys(text.casefold().split())),
        filters.having_given(journal=journal, strength=strength, pinned=pinned, enabled=enabled),
    ]
    if ids is not None:
        conditions.append(filters.with_ids(ids))
    if origin is not None:
        conditions.append(filters.imported_from(library.resolve(origin)))
    if expired:
        conditions.append(filters.expired(time.time()))
    if unused is not None:
        conditions.append(usage.unused_for(library, unused))
    if len(conditions) > _MAX_FILTERS:
        raise MemarkError("bad-request", tr("Filter by fewer words and tags."))
    where = filters.all_of(conditions)
    order = orders.for_list(sort, shelved=shelf != "live", reverse=reverse)
    shown = queries.listed_ids(index, where, order, limit, offset)
    page = Page(total=index.count(where), items=_cards(index, shown, shelf == "live", team))
    if all_ids:
        page["ids"] = queries.listed_ids(index, where, order)
    return page


def place_filters(
    library: Library, folder: str | None, scope: Scope | None, project_key: str | None
) -> Iterator[Filter]:
    """The filters for the folder and the scope that a list or a search is limited to."""
    if folder:
        yield filters.in_folder(find_folder(library.index, folder))
    elif folder is not None:
        yield filters.UNFILED
    if scope == "global":
        yield filters.GLOBAL
    if scope == "project" or project_key is not None:
        yield filters.having(project=known_project(library, project_key))


def owner_filter(team: bool | None) -> Filter:
    """The team's memories, the user's own, or for None both, with a shared memory only once."""
    return filters.WITH_TEAM if team is None else filters.OF_TEAM if team else filters.EVERYTHING


def _cards(index: Index, ids: list[str], is_live: bool, team: bool | None) -> list[views.Card]:
    """Whole rows are read only for the page, so that sorting does not carry their text along."""
    rows = index.select(filters.with_ids(ids) & filters.UNSHADOWED & owner_filter(team))
    found = {entry.id: entry for entry in rows if (entry.shelf is None) == is_live}
    return views.cards(index, [found[key] for key in ids if key in found])
