"""Listing memories a page at a time. The index does the filtering and sorting."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal, NotRequired, TypedDict

from memark.index.connection import Index
from memark.index.entry import RECENCY_IN_FILE
from memark.library import views
from memark.library.destination import Scope, find_folder, in_folder, known_project
from memark.library.library import Library
from memark.library.memories.tags import HAS_TAG
from memark.messages import MemarkError, tr
from memark.text.language.collation import sort_key
from memark.text.types import Journal, Strength

Sort = Literal["default", "title", "updated", "created"]
Condition = tuple[str, Sequence[object]]

# The index `records_listed` is built on these very expressions.
_PLACE = "coalesce(shelf, journal, 'live')"
_RANK = "CASE strength WHEN 'rule' THEN 2 WHEN 'preference' THEN 1 ELSE 0 END"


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
    sort: Sort = "default",
    reverse: bool = False,
    limit: int = 50,
    offset: int = 0,
    all_ids: bool = False,
) -> Page:
    """List a page of memories with excerpts, from every project unless a filter narrows that.

    `folder` is an id or a name, or empty for memories in no folder. A memory must have all of
    `tags`, and every word of `text` in its title or body. Logs and reflections are listed only when
    `journal` is given. Pinned memories always come first. The default order continues with rules,
    then preferences, then facts, each with the latest first.
    """
    if limit < 0 or offset < 0:
        raise MemarkError("bad-request", tr("limit and offset cannot be negative."))
    index = library.index
    index.db.create_function("sort_key", 1, sort_key, deterministic=True)
    index.db.create_function("casefold", 1, str.casefold, deterministic=True)
    conditions: list[Condition] = [
        (f"{_PLACE} = ? AND NOT hidden", [(journal or "live") if shelf == "live" else shelf]),
        *place_filters(library, folder, scope, project_key),
        *((HAS_TAG, [tag]) for tag in dict.fromkeys(tags)),
        *(("instr(casefold(text), ?)", [word]) for word in dict.fromkeys(text.casefold().split())),
    ]
    if journal:
        conditions.append(("journal IS ?", [journal]))
    for column, value in (("strength", strength), ("pinned", pinned), ("enabled", enabled)):
        if value is not None:
            conditions.append((f"{column} = ?", [value]))
    if ids is not None:
        conditions.append(("id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))]))
    if len(conditions) > 200:
        raise MemarkError("bad-request", tr("Filter by fewer words and tags."))
    where = " AND ".join(condition for condition, _ in conditions)
    values = [value for _, each in conditions for value in each]
    query = f"FROM records WHERE {where} ORDER BY {_order(sort, shelf != 'live', reverse=reverse)}"
    shown = index.db.execute(f"SELECT id {query} LIMIT ? OFFSET ?", [*values, limit, offset])
    page = Page(total=index.count(where, values), items=_cards(index, [key for (key,) in shown]))
    if all_ids:
        page["ids"] = [key for (key,) in index.db.execute(f"SELECT id {query}", values)]
    return page


def place_filters(
    library: Library, folder: str | None, scope: Scope | None, project_key: str | None
) -> Iterator[Condition]:
    """SQL for the folder and the scope that a list or a search is narrowed to."""
    if folder:
        yield in_folder(find_folder(library.index, folder))
    elif folder is not None:
        yield "folder IS NULL AND folder_name IS NULL", []
    if scope == "global":
        yield "project IS NULL AND homed", []
    if scope == "project" or project_key is not None:
        yield "project = ?", [known_project(library, project_key)]


def _order(sort: Sort, shelved: bool, *, reverse: bool) -> str:
    """Each order ends with the place in the files, so that pages neither overlap nor leave gaps."""
    first = {
        "default": () if shelved else (_RANK, "changed"),
        "title": ("sort_key(title)",),
        "updated": ("changed",),
        "created": ("created",),
    }[sort]
    direction = "ASC" if (sort == "title") != reverse else "DESC"
    place = ("length(path)", "path", RECENCY_IN_FILE if _RANK in first else "line")
    return ", ".join(["pinned DESC", *(f"{key} {direction}" for key in (*first, *place))])


def _cards(index: Index, ids: list[str]) -> list[views.Card]:
    """Whole rows are read only for the page, so that sorting does not carry their text along."""
    rows = index.select("id IN (SELECT value FROM json_each(?)) AND NOT hidden", [json.dumps(ids)])
    found = {entry.id: entry for entry in rows}
    return views.cards(index, [found[key] for key in ids if key in found])
