"""Noticing records that an older file has brought back: a backup, a checkout or a stale buffer.

The Markdown cannot tell such a file from an edit. So the index keeps a digest of each live version
that a record has had, and whether Memark has changed the record since. What the user only reverses
by hand, after changing it by hand, is an ordinary edit. The digests outlast a purge, unlike the
texts in `index.history`.
"""

import sqlite3
from functools import cached_property
from typing import NamedTuple

from memark.index import rows
from memark.index.entry import Entry
from memark.index.schema import ENTRY_COLUMNS
from memark.store import tombstones
from memark.store.layout import Layout
from memark.store.writing import backups
from memark.text.ids import digest
from memark.text.meta import TRIGGER_KEYS, Meta, predates

MAX_VERSIONS = 100_000

_LIVE = "anchor IS NOT NULL AND shelf IS NULL AND journal IS NULL"


class _Suspect(NamedTuple):
    entry: Entry
    newer: Entry | None
    """The live version that it has overwritten."""
    certain: bool
    """Otherwise it could be a hand edit, and counts only if another record shows the file to be old."""


class OldVersions:
    """A step of an indexing pass, while the rows that it dropped are still in `vanished`."""

    def __init__(
        self, db: sqlite3.Connection, layout: Layout, last_old_key: int, last_old_vanished: int
    ) -> None:
        self._db, self._layout = db, layout
        self._last_old_key, self._last_old_vanished = last_old_key, last_old_vanished

    def note_own_write(self) -> None:
        """Memark has replaced the dropped rows, and with them all earlier versions."""
        self._db.execute(
            "DELETE FROM overwritten WHERE anchor IN (SELECT anchor FROM vanished WHERE key IN returned)"
        )
        self._db.execute("DELETE FROM returned WHERE key NOT IN (SELECT key FROM records)")
        dropped = [entry for entry in self._dropped() if not self._is_unchanged(entry)]
        self._remember(dropped)
        self._db.executemany(
            "UPDATE versions SET replaced = 1 WHERE anchor = ?",
            [(entry.anchor,) for entry in dropped],
        )

    def check_edits(self) -> None:
        """Keep the old versions among the new rows from models, until a writer deals with them."""
        self._release_dropped()
        suspects = list(filter(None, map(self._suspect, self._reappeared())))
        self._remember(self._dropped())
        old_files = {
            suspect.entry.path
            for suspect in suspects
            if suspect.certain and not self._is_own_write(suspect.entry)
        }
        for entry, newer, _ in suspects:
            if entry.path in old_files:
                self._db.execute("UPDATE records SET invalid = 1 WHERE key = ?", [entry.key])
                self._db.execute("INSERT INTO returned VALUES (?)", [entry.key])
                if newer:
                    self._db.execute(f"INSERT INTO overwritten VALUES ({_places(newer)})", newer)

    def _release_dropped(self) -> None:
        """An old version that has left its file again is no loss, but what it overwrote could be."""
        gone = "SELECT anchor FROM vanished WHERE key IN returned"
        self._db.execute(f"INSERT INTO vanished SELECT * FROM overwritten WHERE anchor IN ({gone})")
        self._db.execute(f"DELETE FROM overwritten WHERE anchor IN ({gone})")
        self._db.execute("DELETE FROM vanished WHERE key IN returned")
        self._db.execute("DELETE FROM returned WHERE key NOT IN (SELECT key FROM records)")

    def _reappeared(self) -> list[Entry]:
        """The new live rows whose id the library has had before. A new index knows of none."""
        if not self._last_old_key and not self._db.execute("SELECT 1 FROM versions").fetchone():
            return []
        new = self._select("records", f"key > ? AND {_LIVE} AND NOT invalid", self._last_old_key)
        return [entry for entry in new if not entry.untrusted_tail]

    def _suspect(self, entry: Entry) -> _Suspect | None:
        meta = _meta(entry)
        path, replaced = self._db.execute(
            "SELECT path, replaced FROM versions WHERE anchor = ? AND digest = ?",
            [entry.anchor, _digest(entry)],
        ).fetchone() or (None, False)
        if newer := self._vanished_live.get(entry.anchor):
            if newer.content == entry.content:
                return None
            outdated = replaced or predates(meta, _meta(newer))
            certain = bool(outdated) and _needs_review(entry, newer)
            return _Suspect(entry, newer, certain) if certain or path else None
        copies = self._select(
            "records", "anchor = ? AND key <= ?", entry.anchor, self._last_old_key
        )
        if live := [copy for copy in copies if copy.shelf is None]:
            was_moved = bool(replaced) and path == entry.path
            # An older file that is saved under a new name leaves the newer version in its place.
            certain = was_moved or all(
                (path or predates(meta, _meta(copy))) and _needs_review(entry, copy)
                for copy in live
            )
        elif meta.shelved or (path is None and _was_rewritten(entry, copies)):
            certain = False  # the user has moved it out of a shelf's file, or typed it
        else:
            certain = bool(replaced) or self._was_removed_by_memark(entry, copies)
        return _Suspect(entry, None, certain=True) if certain else None

    def _was_removed_by_memark(self, entry: Entry, shelved_copies: list[Entry]) -> bool:
        """A record that was deleted by hand also lands in the trash, but may simply be typed back."""
        if not shelved_copies:
            return entry.anchor in self._purged
        by_hand = "SELECT 1 FROM versions WHERE anchor = ? AND NOT replaced"
        was_shelved = any(_meta(copy).shelved for copy in shelved_copies)
        return was_shelved and not self._db.execute(by_hand, [entry.anchor]).fetchone()

    def _is_own_write(self, entry: Entry) -> bool:
        """The index misses a write if Memark is killed, or if another release of it writes."""
        (current,) = self._db.execute("SELECT digest FROM files WHERE path = ?", [entry.path])
        for results, steps in self._recent_writes:
            if entry.path in results:
                return bool(results[entry.path] == current[0])
            if any(step.id == entry.anchor for step in steps):
                break
        return False

    def _is_unchanged(self, dropped: Entry) -> bool:
        """A write can give a record a new row by adding no more than a line end."""
        rows_now = self._select("records", "anchor = ? AND +path = ?", dropped.anchor, dropped.path)
        return any(entry.content == dropped.content for entry in rows_now)

    def _remember(self, dropped: list[Entry]) -> None:
        self._db.executemany(
            "INSERT OR REPLACE INTO versions VALUES (?, ?, ?, 0)",
            [
                (entry.anchor, _digest(entry), entry.path)
                for entry in dropped
                if not (entry.shelf or entry.journal)
            ],
        )
        self._db.execute(
            "DELETE FROM versions WHERE rowid <= (SELECT max(rowid) FROM versions) - ?",
            [MAX_VERSIONS],
        )

    def _dropped(self) -> list[Entry]:
        return self._select("vanished", "rowid > ? AND anchor IS NOT NULL", self._last_old_vanished)

    @cached_property
    def _vanished_live(self) -> dict[str | None, Entry]:
        """Some are from earlier passes, as when a backup replaces a file that was missing."""
        found = self._select("vanished", f"{_LIVE} AND NOT invalid ORDER BY key")
        return {entry.anchor: entry for entry in found}

    @cached_property
    def _purged(self) -> set[str]:
        return set(tombstones.load(self._layout))

    @cached_property
    def _recent_writes(self) -> list[backups.RecentWrite]:
        return backups.recent_writes(self._layout)

    def _select(self, table: str, where: str, *values: object) -> list[Entry]:
        query = f"SELECT {ENTRY_COLUMNS} FROM {table} WHERE {where}"
        return list(map(Entry._make, self._db.execute(query, values)))


def _needs_review(old: Entry, newer: Entry) -> bool:
    """A tag or a pin that goes back to its earlier value is far more often a hand edit."""
    return (
        old.text != newer.text
        or (old.enabled and not newer.enabled)
        or any(old.meta_value(key) != newer.meta_value(key) for key in TRIGGER_KEYS)
    )


def _was_rewritten(entry: Entry, shelved_copies: list[Entry]) -> bool:
    """Whether a record is new text under the id of a shelved one, as far as their dates tell."""
    return bool(shelved_copies) and all(
        entry.text != copy.text and not predates(_meta(entry), _meta(copy))
        for copy in shelved_copies
    )


def _meta(entry: Entry) -> Meta:
    return rows.read_meta(entry.meta_line)[0] or Meta()


def _digest(entry: Entry) -> str:
    """Unlike `Entry.digest`, it is the same for any line ends."""
    return digest(entry.content)[:24]


def _places(entry: Entry) -> str:
    return ", ".join("?" * len(entry))
