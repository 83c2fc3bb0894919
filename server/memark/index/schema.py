"""The index's tables. Raise `VERSION` when a release changes them, or what is derived into them."""

from collections.abc import Iterable
from typing import Literal

from memark.index import orders
from memark.index.entry import Entry, File
from memark.index.filters import ACTIVE, STANDING

VERSION = 2

META_COLUMNS: dict[str, Literal["plain", "time", "json"]] = {
    "source": "plain",
    "session": "plain",
    "updated": "time",
    "origin": "plain",
    "origin_key": "plain",
    "origin_digest": "plain",
    "shelved": "time",
    "purge_after": "time",
    "revises": "plain",
    "revises_digest": "plain",
    "plan": "plain",
    "source_memory_ids": "json",
    "conflict": "plain",
    "cites": "json",
    "expires": "time",
}
"""The fields of `Meta` that filters use, besides those that `Entry` has, and how each is stored.

A time is stored in seconds. A field that is empty or false is stored as NULL.
"""


def column_list(names: Iterable[str]) -> str:
    """The names are quoted, since a field may be named like an SQL keyword."""
    return ", ".join(f"[{name}]" for name in names)


ENTRY_COLUMNS = column_list(Entry._fields)
INSERTED_COLUMNS = (*META_COLUMNS, "trigger_keywords", *Entry._fields[1:])
"""All columns of `records` but the key. The long ones are last, so that filters need not read them."""

TABLES = (
    # `revision` counts changes to records and folders. `epoch` tells a rebuilt index from the old.
    "CREATE TABLE state (epoch TEXT NOT NULL, revision INTEGER NOT NULL)",
    "INSERT INTO state VALUES (lower(hex(randomblob(8))), 0)",
    f"CREATE TABLE files ({column_list(File._fields)}, PRIMARY KEY (path))",
    f"CREATE TABLE records (key INTEGER PRIMARY KEY AUTOINCREMENT, {column_list(INSERTED_COLUMNS)})",
    "CREATE INDEX records_by_id ON records (id)",
    "CREATE INDEX records_by_anchor ON records (anchor)",
    "CREATE INDEX records_by_path ON records (path, line)",
    "CREATE INDEX records_duplicated ON records (anchor) WHERE id != anchor",
    "CREATE INDEX records_invalid ON records (path) WHERE invalid",
    "CREATE INDEX records_shelved ON records (shelf, path, line) WHERE shelf IS NOT NULL",
    "CREATE INDEX records_imported ON records (key) WHERE source = 'import'",
    "CREATE INDEX records_by_session ON records (session) WHERE session IS NOT NULL",
    "CREATE INDEX records_expiring ON records (expires) WHERE expires IS NOT NULL",
    """CREATE INDEX records_by_origin ON records (origin, shelf, project, revises)
        WHERE origin_digest IS NOT NULL""",
    """CREATE INDEX records_source_changes ON records (shelf, revises)
        WHERE revises IS NOT NULL AND origin_digest IS NOT NULL""",
    # `trigger_keywords` is the JSON of `text.triggers.matching.required_words`.
    "CREATE INDEX records_triggered ON records (trigger_keywords) WHERE trigger_keywords IS NOT NULL",
    "CREATE INDEX records_citing ON records (cites) WHERE cites IS NOT NULL",
    # With this index, a snapshot reads only the rows that fit, and counts the rest from the index.
    f"""CREATE INDEX records_by_priority ON records (
        {orders.BY_PRIORITY},
        project, strength, folder, shelf, journal, enabled, invalid, shadowed, team
    ) WHERE {(STANDING & ACTIVE).sql}""",
    # Lists are sorted and filtered from this index, without reading the wide rows.
    f"""CREATE INDEX records_listed ON records (
        coalesce(shelf, journal, 'live'), pinned, {orders.STRENGTH_RANK}, changed,
        length(path), path, {orders.RECENCY_IN_FILE}, line, shadowed, team, id, created, project,
        folder, folder_name, enabled, tags_json, strength, shelf, journal, title
    )""",
    # The last known state of records that have left their file, until they are put in the trash.
    f"CREATE TABLE vanished ({ENTRY_COLUMNS})",
    # Files that went missing or were emptied. The user is asked about their vanished records.
    "CREATE TABLE missing (path TEXT PRIMARY KEY)",
    # Each record's earlier live versions, and whether Memark has changed the record since.
    "CREATE TABLE versions (anchor, digest, path, replaced, PRIMARY KEY (anchor, digest))",
    # The keys of the records that an older file has brought back, and the rows that they overwrote.
    "CREATE TABLE returned (key INTEGER PRIMARY KEY)",
    f"CREATE TABLE overwritten ({ENTRY_COLUMNS})",
    # The versions that the user can look at and restore. `index.history` describes the rows.
    "CREATE TABLE history (anchor, number, time, writer, name, meta_line, text, UNIQUE (anchor, number))",
    # Every record that leaves the library passes through `vanished`, however it is purged.
    """CREATE TRIGGER erase_history AFTER DELETE ON vanished
        WHEN NOT EXISTS (SELECT 1 FROM records WHERE anchor = old.anchor)
        AND EXISTS (SELECT 1 FROM history WHERE anchor = old.anchor)
        AND NOT EXISTS (SELECT 1 FROM vanished WHERE anchor = old.anchor)
        BEGIN DELETE FROM history WHERE anchor = old.anchor; END""",
    # Team memory. `index.team.tables` describes the rows.
    "CREATE INDEX records_of_teams ON records (team, id, source_memory_ids) WHERE team IS NOT NULL",
    "CREATE TABLE teams (id TEXT PRIMARY KEY, git, ref, tip, folder, watched, error)",
    """CREATE TABLE team_merged (
        team, path, blob, data, last_commit, author, time, PRIMARY KEY (team, path)
    )""",
    """CREATE TABLE team_counted (
        team, path, version, is_merged, ids, treatment, problem, PRIMARY KEY (team, path)
    )""",
    "CREATE TABLE team_news (number INTEGER PRIMARY KEY, team, change, title, author)",
    "CREATE TABLE team_copies (clone, key, has_same_id)",
    "CREATE TABLE team_retired (id TEXT PRIMARY KEY)",
    # Each record's search terms, under its key. See `index.fulltext`.
    """CREATE VIRTUAL TABLE terms USING fts5 (
        title_terms, tag_terms, body_terms, tokenize = "ascii tokenchars '+#_'"
    )""",
    "CREATE TABLE vocabulary (term TEXT PRIMARY KEY, records INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE totals (records INTEGER NOT NULL, length INTEGER NOT NULL)",
    "INSERT INTO totals VALUES (0, 0)",
    # The keys of the records that are similar to one, among all up to the key `checked`.
    "CREATE TABLE similar (key INTEGER PRIMARY KEY, checked INTEGER NOT NULL, others TEXT NOT NULL)",
)
