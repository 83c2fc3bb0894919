"""The sessions' database: opening it, even when it is damaged or cannot be written."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from memark.index.sqlite_file import ReplacedError, SharedFile, is_damage
from memark.messages import MemarkError, tr
from memark.sessions import restrictions
from memark.store.layout import Layout

_VERSION = 4
"""Raise this with each new table or column. Installs of other versions share the file, so only add."""
_TABLES = (
    """sessions (
        id TEXT PRIMARY KEY, host TEXT, cwd TEXT, project TEXT, title TEXT,
        started REAL NOT NULL, active REAL NOT NULL, paused INTEGER NOT NULL DEFAULT 0,
        choice TEXT, last TEXT, marker TEXT, held TEXT, transcript_bytes INTEGER NOT NULL DEFAULT 0,
        cleared_in INTEGER
    )""",
    "calls (host TEXT, way TEXT, at REAL NOT NULL, event TEXT NOT NULL, PRIMARY KEY (host, way))",
    "events (session TEXT PRIMARY KEY, event TEXT NOT NULL, hook TEXT NOT NULL, at REAL NOT NULL)",
    "subagents (id TEXT, session TEXT, sent TEXT NOT NULL, PRIMARY KEY (id, session))",
    "approvals (code TEXT PRIMARY KEY, session TEXT, guards TEXT, granted REAL, used_by TEXT)",
    # `sessions.log` describes these two.
    "log (number INTEGER PRIMARY KEY, session TEXT, at REAL, event TEXT, chars INTEGER, parts TEXT)",
    "uses (id TEXT PRIMARY KEY, sent REAL, read REAL, enforced REAL) WITHOUT ROWID",
    # When this database took the place of a damaged one, if it did.
    "replacement (at REAL NOT NULL)",
)
_ADDED_SESSION_COLUMNS = {"inherited": "TEXT"}


def write_error(layout: Layout) -> MemarkError | None:
    """The error that says why the database cannot be written, or None if it can."""
    if layout.is_full():
        message = tr("{path}: The disk is full. Free some space, and try again.", path=layout.root)
        return MemarkError("io-error", message)
    if not os.access(layout.state, os.W_OK):
        message = tr("{path} is read-only. Make it writable, and try again.", path=layout.root)
        return MemarkError("read-only", message)
    return None


@contextmanager
def opened(layout: Layout, wait: float) -> Iterator[sqlite3.Connection]:
    """The database uses no write-ahead log, with which even reading would need free disk space."""
    path = current_path(layout)
    try:
        db = _connect(layout, path, wait)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        _abandon(layout, path)
        db = _connect(layout, path := current_path(layout), wait)
    try:
        with closing(db):
            yield db
    except sqlite3.DatabaseError as error:
        # The error may come from the index, which the caller uses in the same block.
        if not is_damage(error) or (path == current_path(layout) and _is_intact(path, wait)):
            raise
        _abandon(layout, path)
        raise ReplacedError(error) from error


@contextmanager
def copied(layout: Layout, wait: float) -> Iterator[sqlite3.Connection]:
    """A copy in memory, so that a pause or a choice still applies although nothing can be stored."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        if os.path.exists(path := current_path(layout)) and _is_intact(path, wait):
            with closing(sqlite3.connect(path, timeout=wait)) as stored:
                # Take the read lock first, since a backup would wait for a writer with no timeout.
                stored.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
                stored.backup(db)
        _upgrade(layout, db)
        yield db


def invalidate(layout: Layout) -> None:
    """Mark all sent states as unreliable. This sets an empty file's time, which works on a full disk."""
    with suppress(OSError), open(invalidation_path(layout), "ab"):
        os.utime(invalidation_path(layout))


def invalidation_token(layout: Layout) -> int:
    """Changes with each call of `invalidate`."""
    try:
        return os.stat(invalidation_path(layout)).st_mtime_ns
    except OSError:
        return 0


def _connect(layout: Layout, path: str, wait: float) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=wait, isolation_level=None)
    try:
        if (version := _version(db)) < _VERSION:
            _upgrade(layout, db, is_replacement=not _file(layout).is_original(path))
        if version == 1:  # that version kept no copy
            with suppress(OSError):
                restrictions.save(layout, db)
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(layout: Layout, db: sqlite3.Connection, *, is_replacement: bool = False) -> None:
    """Add the tables and columns that are missing."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        if (version := _version(db)) >= _VERSION:
            return
        for table in _TABLES:
            db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        present = {column[1] for column in db.execute("PRAGMA table_info (sessions)")}
        for name, kind in _ADDED_SESSION_COLUMNS.items():
            if name not in present:
                db.execute(f"ALTER TABLE sessions ADD COLUMN {name} {kind}")
        if version == 0:
            restrictions.restore(layout, db)
            if is_replacement:
                db.execute("INSERT INTO replacement VALUES (?)", [time.time()])
        db.execute(f"PRAGMA user_version = {_VERSION}")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _is_intact(path: str, wait: float) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=wait)) as db:
            return bool(db.execute("PRAGMA integrity_check").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        return not is_damage(error)


def _abandon(layout: Layout, path: str) -> None:
    if folder := _file(layout).abandon(path):
        message = tr(
            "The list of sessions was damaged. Pauses and choices to load less still apply, and other sessions now use the default. The old list is in {path}.",
            path=folder,
        )
        layout.errors.record("sessions", message)


def current_path(layout: Layout) -> str:
    return _file(layout).path


def _file(layout: Layout) -> SharedFile:
    return SharedFile(layout, "sessions")


def invalidation_path(layout: Layout) -> str:
    return os.path.join(layout.state, "sessions.doubt")
