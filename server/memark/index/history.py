"""The earlier versions of each memory, and who wrote them.

A version is a memory's text with its tags, strength, triggers and guard. The indexer sees every
change, whether Memark or an editor made it, so it is the one place that records them. The current
version's row has no text, since `records` has that. A memory whose only version is described by its
own `meta` line has no row. A trigger in `schema` erases the rows of a memory that leaves the library.
"""

import sqlite3
import time
from typing import Literal, NamedTuple

from memark.index import rows
from memark.index.entry import Entry
from memark.index.records import Records
from memark.index.schema import ENTRY_COLUMNS
from memark.text.meta import TRIGGER_KEYS, Meta

MAX_PER_MEMORY = 50
MAX_IN_ALL = 10_000
MAX_CHARS = 100_000
"""A longer version, which only an editor can make, is not kept."""

_VERSIONED_FIELDS = ("tags", "strength", *TRIGGER_KEYS)

Author = Literal["user", "agent", "import", "device"]
"""On whose behalf Memark writes."""
Writer = Author | Literal["hand"]
"""`hand` is any program other than Memark that has changed a file."""

_AUTHOR_OF_SOURCE: dict[str, Author] = {"auto": "agent", "import": "import"}


class Version(NamedTuple):
    number: int
    """It counts a memory's versions from 1, and stays when older ones are dropped."""
    time: float
    writer: Writer
    name: str | None
    """For an agent, its host's name."""
    meta_line: str
    text: str


def versions(index: Records, entry: Entry) -> list[Version]:
    """A memory's versions, the oldest first. The last one is `entry`."""
    query = """SELECT number, time, writer, name,
        coalesce(history.meta_line, ?), coalesce(history.text, ?)
        FROM history WHERE anchor = ? ORDER BY number"""
    stored = index.db.execute(query, [entry.meta_line, entry.text, entry.id])
    return list(map(Version._make, stored)) or [_first(entry)]


def versioned(text: str, meta: Meta) -> tuple[object, ...]:
    """A value that is equal for two states of a memory that are the same version."""
    return text, *(getattr(meta, name) for name in _VERSIONED_FIELDS)


class HistoryWriter:
    """A step of an indexing pass, after copies are ranked and while `vanished` has the old rows."""

    def __init__(self, db: sqlite3.Connection, last_old_key: int, writer: Writer) -> None:
        self._db, self._last_old_key, self._writer = db, last_old_key, writer

    def record(self) -> None:
        counting = "id = anchor AND NOT shadowed"
        dropped = {old.id: old for old in self._select("vanished", f"{counting} ORDER BY rowid")}
        # Accepting a proposal drops it in the same pass that changes the memory it revises.
        pending = [
            (_meta(old), old.text)
            for old in dropped.values()
            if old.shelf == "inbox" and self._writer == "user"
        ]
        proposals = {(meta.revises, text): meta for meta, text in pending}
        file_rewrite = next((meta for meta, _ in pending if meta.plan), None)
        arrived = f"key > {self._last_old_key} AND {counting} AND key NOT IN returned"
        if self._writer != "device":
            arrived += " AND id IN (SELECT id FROM vanished)"
        has_grown = False
        for new in self._select("records", arrived) if dropped or self._writer == "device" else ():
            if (old := dropped.get(new.id)) is None:
                self._start(new, 1, "device", None)
            elif self._is_new_version(old, new):
                self._replace(old, new, proposals.get((new.id, new.text), file_rewrite))
                has_grown = True
        if has_grown:
            self._db.execute(
                """DELETE FROM history WHERE text IS NOT NULL AND rowid <= (SELECT rowid FROM history
                WHERE text IS NOT NULL ORDER BY rowid DESC LIMIT 1 OFFSET ?)""",
                [MAX_IN_ALL],
            )

    def _is_new_version(self, old: Entry, new: Entry) -> bool:
        if old.invalid and self._writer != "hand":
            return False  # Memark has reversed what an older file brought back
        if old.invalid or new.invalid or old.meta_line == new.meta_line:
            return old.text != new.text
        return versioned(old.text, _meta(old)) != versioned(new.text, _meta(new))

    def _replace(self, old: Entry, new: Entry, proposal: Meta | None) -> None:
        # The old row is inserted again, so that the order of rows is the order of replacement.
        query = "SELECT number, time, writer, name FROM history WHERE anchor = ? AND text IS NULL"
        number, *credit = self._db.execute(query, [old.id]).fetchone() or _first(old)[:4]
        self._db.execute(
            "DELETE FROM history WHERE anchor = ? AND (text IS NULL OR number <= ?)",
            [old.id, number - MAX_PER_MEMORY],
        )
        if len(old.content) <= MAX_CHARS:
            self._db.execute(
                "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)",
                [old.id, number, *credit, old.meta_line, old.text],
            )
        if proposal:
            self._start(new, number + 1, _author(proposal), proposal.proposed_by)
        else:
            host = _meta(new).proposed_by if self._writer == "agent" else None
            self._start(new, number + 1, self._writer, host)

    def _start(self, new: Entry, number: int, writer: Writer, name: str | None) -> None:
        at = time.time()
        if writer == "hand":
            query = "SELECT min(modified, ?) FROM files WHERE path = ?"
            (at,) = self._db.execute(query, [at, new.path]).fetchone()
        self._db.execute(
            "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?, ?, NULL, NULL)",
            [new.id, number, at, writer, name],
        )

    def _select(self, table: str, where: str) -> list[Entry]:
        query = f"SELECT {ENTRY_COLUMNS} FROM {table} WHERE {where}"
        return list(map(Entry._make, self._db.execute(query)))


def _first(entry: Entry) -> Version:
    """The version that a memory had when the index first saw it. Memark dates all that it writes."""
    meta = _meta(entry)
    writer: Writer = _author(meta) if meta.created else "hand"
    return Version(1, entry.changed, writer, meta.proposed_by, entry.meta_line, entry.text)


def _author(meta: Meta) -> Author:
    return "device" if meta.conflict else _AUTHOR_OF_SOURCE.get(meta.source, "user")


def _meta(entry: Entry) -> Meta:
    return rows.read_meta(entry.meta_line)[0] or Meta()
