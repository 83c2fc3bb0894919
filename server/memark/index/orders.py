"""The orders in which a query can return records."""

from typing import Literal, NewType

Order = NewType("Order", str)
ListSort = Literal["default", "title", "updated", "created"]

RECENCY_IN_FILE = "CASE source WHEN 'import' THEN -line ELSE line END"
"""Ranks a file's records that have the same time. The greatest value is the most recent.

New records are appended, so the last one is the latest. An import is one document, and its top
counts as the latest so that the document keeps its order.
"""
STRENGTH_RANK = "CASE strength WHEN 'rule' THEN 2 WHEN 'preference' THEN 1 ELSE 0 END"

IN_FILES = Order("path, line")
IN_NUMBERED_FILES = Order("length(path), path, line")
"""Like `IN_FILES`, but `MEMORY.md` comes before `MEMORY+2.md`, and that before `MEMORY+10.md`."""
AS_INDEXED = Order("key")
LIVE_FIRST = Order("shelf IS NOT NULL, key")
UNSHADOWED_FIRST = Order("shadowed")
LATEST_FIRST = Order("changed DESC")
OLDEST_FIRST = Order("created, path, line")
BY_DAY = Order("day, path, line")
LATEST_DAY_FIRST = Order("day DESC, line DESC")
LOG_THEN_REFLECTION = Order("journal, created, line")
BY_HOME = Order(f"shelf, project, journal, day, folder, {IN_NUMBERED_FILES}")
BY_PRIORITY = Order(
    "CASE strength WHEN 'rule' THEN 0 WHEN 'preference' THEN 1 ELSE 3 - pinned END, "
    f"project IS NULL, pinned DESC, changed DESC, path DESC, {RECENCY_IN_FILE} DESC"
)
"""Rules, preferences, pinned facts, other facts. In each, the project's first, then the newest."""


def for_list(sort: ListSort, *, shelved: bool, reverse: bool) -> Order:
    """Pinned records come first. The position in the files breaks ties, so pages never overlap."""
    keys = {
        "default": () if shelved else (STRENGTH_RANK, "changed"),
        "title": ("sort_key(title)",),
        "updated": ("changed",),
        "created": ("created",),
    }[sort]
    direction = "ASC" if (sort == "title") != reverse else "DESC"
    position = ("length(path)", "path", RECENCY_IN_FILE if STRENGTH_RANK in keys else "line")
    return Order(", ".join(["pinned DESC", *(f"{key} {direction}" for key in (*keys, *position))]))
