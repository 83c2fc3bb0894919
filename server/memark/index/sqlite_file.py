"""SQLite files in `.state/` that several processes use at once."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress

from memark.store.layout import Layout

Fill = Callable[[sqlite3.Connection], None]


class ReplacedError(sqlite3.DatabaseError):
    """A database other than the index was damaged and has been replaced. The work can be retried."""


class SharedFile:
    """`name.db`, or `name+2.db` and so on after that file was damaged, or deleted while in use.

    The replacement gets a new name, because SQLite finds a journal by its database's name. A process
    that still had the old file open would take the new file's journal for its own.
    """

    def __init__(self, layout: Layout, name: str) -> None:
        self._layout = layout
        self._name = name

    @property
    def path(self) -> str:
        """The current file, which may not exist yet."""
        try:
            names = os.listdir(self._layout.state)
        except OSError:
            names = []
        number = max(map(self._generation, names), default=1)
        while (name := self._file_name(number)) not in names and f"{name}-shm" in names:
            number += 1
        return os.path.join(self._layout.state, name)

    def is_original(self, path: str) -> bool:
        """Whether `path` is `name.db`, and not a replacement."""
        return os.path.basename(path) == self._file_name(1)

    def abandon(self, path: str) -> str | None:
        """Replace a damaged file with an empty one. The first caller gets the old file's new folder."""
        from memark.store.writing import backups

        successor = self._file_name(self._generation(os.path.basename(path)) + 1)
        sqlite3.connect(os.path.join(self._layout.state, successor)).close()
        with suppress(OSError):  # another process has moved it or, on Windows, still has it open
            os.rename(path, path + "-damaged")
            return backups.set_aside(self._layout, path + "-damaged", path + "-wal", path + "-shm")
        return None

    def _generation(self, file_name: str) -> int:
        number = file_name.removeprefix(f"{self._name}+").removesuffix(".db")
        is_ours = number.isdecimal() and file_name == f"{self._name}+{number}.db"
        return int(number) if is_ours else 1

    def _file_name(self, generation: int) -> str:
        return f"{self._name}+{generation}.db" if generation > 1 else f"{self._name}.db"


def connect(
    path: str, tables: Sequence[str], wait: float, fill: Fill | None = None
) -> sqlite3.Connection:
    """Open a database that several processes share. A new one gets `tables`, and `fill` is run."""
    db = sqlite3.connect(path, timeout=wait, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")  # or purged text could stay in free pages
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            _create(db, tables, fill)
        if path != ":memory:":
            _use_wal(db)
    except BaseException:
        db.close()
        raise
    return db


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    )


def _create(db: sqlite3.Connection, tables: Sequence[str], fill: Fill | None) -> None:
    db.execute("BEGIN IMMEDIATE")
    with db:
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            for statement in tables:
                db.execute(statement)
            if fill:
                fill(db)
            db.execute("PRAGMA user_version = 1")


def _use_wal(db: sqlite3.Connection) -> None:
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # SQLite does not wait for other processes here. The next process to connect tries again.
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
