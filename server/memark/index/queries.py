"""Queries that count records or return a few of their fields, so that no entries are loaded."""

import json
import re
from collections.abc import Iterable
from contextlib import closing
from itertools import islice

from memark.index import filters, orders
from memark.index.entry import Entry, read_when
from memark.index.filters import Filter
from memark.index.orders import Order
from memark.index.records import Records
from memark.index.schema import ENTRY_COLUMNS
from memark.text.types import Guard, Journal, Shelf, Strength, When
from memark.tuples import NamedTuple


class Candidate(NamedTuple):
    """Enough of a memory to tell whether a snapshot should load it."""

    key: int
    strength: Strength
    title: str
    least_chars: int
    """The length of its body, or 0 if redaction may shorten the body."""


def by_priority(index: Records, where: Filter, limit: int = -1) -> list[Candidate]:
    columns = "key, strength, title, CASE WHEN risks = '' THEN length(text) - body_at ELSE 0 END"
    return list(map(Candidate._make, index.rows(columns, where, orders.BY_PRIORITY, limit)))


class Triggered(NamedTuple):
    """Enough of a memory to tell whether it applies to a tool call or a prompt."""

    key: int
    id: str
    when: When
    guard: Guard | None


def triggered(index: Records, where: Filter) -> list[Triggered]:
    """The matching records that have triggers. `filters.may_trigger` leaves only a few to read."""
    rows = index.rows("key, id, when_json, guard", where & filters.TRIGGERED)
    return [Triggered(key, id, read_when(when), guard) for key, id, when, guard in rows]


def last_expiry(index: Records, now: float) -> float:
    """The latest expiry up to `now`, or 0. It selects what `now` does, but seldom changes."""
    query = "SELECT max(expires) FROM records WHERE expires <= ?"
    return float(index.db.execute(query, [now]).fetchone()[0] or 0)


def followed_sources(index: Records, where: Filter) -> dict[str, str]:
    """The files that live memories or pending revisions were imported from.

    Each has a token that changes whenever one of those records does.
    """
    rows = index.db.execute(
        f"""SELECT origin, count(*) || ':' || max(key) FROM records
        WHERE {(filters.IMPORTED_PART & where).sql} AND origin IS NOT NULL
        AND (shelf IS NULL OR shelf = 'inbox' AND revises IS NOT NULL) GROUP BY origin""",
        where.values,
    )
    return dict(rows)


def count_with_rules(index: Records, where: Filter) -> tuple[int, int]:
    """The number of records, and the number of rules among them."""
    records, rules = index.rows("count(*), total(strength = 'rule')", where).fetchone()
    return records, int(rules)


def count_with_folders(index: Records, where: Filter) -> tuple[int, int]:
    """The number of records, and the number of folders that they are in."""
    records, folders = index.rows("count(*), count(DISTINCT folder)", where).fetchone()
    return records, folders


def count_with_chars(index: Records, where: Filter) -> tuple[int, int]:
    """The number of records, and the total length of their texts."""
    records, chars = index.rows("count(*), total(length(text))", where).fetchone()
    return records, int(chars)


def listed_ids(
    index: Records, where: Filter, order: Order, limit: int = -1, offset: int = 0
) -> list[str]:
    """The ids of one page of a list. `order` comes from `orders.for_list`."""
    from memark.text.language.collation import sort_key  # too heavy for the hook

    index.db.create_function("sort_key", 1, sort_key, deterministic=True)
    return index.column("id", where, order, limit, offset)


class Group(NamedTuple):
    """The number of records that have the same values in the other fields."""

    shelf: Shelf | None
    journal: Journal | None
    project: str | None
    folder: str | None
    folder_name: str | None
    enabled: bool
    team: str | None
    size: int

    @property
    def live(self) -> bool:
        return self.shelf is None and self.journal is None


def groups(index: Records) -> list[Group]:
    columns, counted = ", ".join(Group._fields[:-1]), filters.UNSHADOWED & filters.WITH_TEAM
    query = f"SELECT {columns}, count(*) FROM records WHERE {counted.sql} GROUP BY {columns}"
    return list(map(Group._make, index.db.execute(query)))


def tag_counts(index: Records) -> dict[str, int]:
    """Each tag that is used outside the trash, with its number of live memories, highest first."""
    rows = index.db.execute(
        f"""SELECT tag.value, total({filters.STANDING.sql}) AS uses
        FROM records, json_each(tags_json) AS tag
        WHERE tags_json != '[]' AND shelf IS NOT 'trash' AND NOT shadowed AND team IS NULL
        GROUP BY tag.value ORDER BY uses DESC, tag.value"""
    )
    return {tag: int(uses) for tag, uses in rows}


def inbox_folders(index: Records) -> list[tuple[str | None, str]]:
    """The id, if any, and the name of each folder that a record in the inbox is meant for."""
    return index.db.execute(
        """SELECT DISTINCT folder, folder_name FROM records
        WHERE shelf = 'inbox' AND folder_name != '' AND NOT shadowed ORDER BY folder_name"""
    ).fetchall()


def unreadable_files(index: Records) -> list[str]:
    """The files that are not clean, and from which no record could be read."""
    query = "SELECT path FROM files WHERE status != 'clean' EXCEPT SELECT path FROM records"
    return [path for (path,) in index.db.execute(query)]


SyncRow = tuple[str, str, Shelf | None, str | None, str | None, str | None]


def sync_rows(index: Records) -> dict[str, SyncRow]:
    """By id, each anchored record's change token, text digest, shelf, project, folder and day.

    Sync stores the token, so its format must not change.
    """
    token = "printf('%.16s %s %s %s %s %s', digest, shelf, project, folder, journal, day)"
    rows = index.rows(
        f"id, {token}, text_digest, shelf, project, folder, day",
        filters.ANCHORED & filters.UNSHADOWED,
        orders.IN_NUMBERED_FILES,
    )
    return {row[0]: row[1:] for row in rows}


def title_first(index: Records, where: Filter, title: str, limit: int) -> list[Entry]:
    """Up to `limit` matching records. Those with exactly this title come first."""
    query = (
        f"SELECT {ENTRY_COLUMNS} FROM records WHERE {where.query_sql} ORDER BY title != ? LIMIT ?"
    )
    return list(map(Entry._make, index.db.execute(query, [*where.values, title, limit])))


def latest_matching(
    index: Records, where: Filter, pattern: re.Pattern[str], limit: int
) -> list[int]:
    """The keys of the last indexed records whose text matches. Reading stops at `limit` matches."""
    with closing(index.rows("key, text", where, Order("key DESC"))) as rows:
        return list(islice((key for key, text in rows if pattern.search(text)), limit))


class Surroundings(NamedTuple):
    key: int
    in_log: bool
    before: list[int]
    after: list[int]


def surroundings(index: Records, keys: Iterable[int], reach: int) -> list[Surroundings]:
    """For each record, the keys of up to `reach` records on each side in its file, nearest first."""
    sides = ", ".join(
        f"""(SELECT json_group_array(key) FROM (
            SELECT key FROM records AS other WHERE path = records.path AND line {sign} records.line
            ORDER BY line {direction} LIMIT {reach}))"""
        for sign, direction in (("<", "DESC"), (">", "ASC"))
    )
    rows = index.rows(f"key, journal = 'log', {sides}", filters.with_keys(keys))
    return [
        Surroundings(key, bool(in_log), json.loads(before), json.loads(after))
        for key, in_log, before, after in rows
    ]
