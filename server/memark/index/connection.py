"""The index that all processes share. Reading it imports no parser unless a file has changed."""

import json
import os
import sqlite3
from _thread import _local  # `threading.local`, without the time that importing `threading` takes
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from memark.index import changes, schema, upgrade
from memark.index.entry import Entry
from memark.index.records import Records
from memark.index.sqlite_file import ReplacedError, SharedFile, connect, is_damage
from memark.messages import tr
from memark.store.layout import Layout

if TYPE_CHECKING:
    from memark.index.history import Author, Writer
    from memark.index.team.clones import Clone
    from memark.text.parser import Document

Progress = Callable[[str, int, int], None]
"""Called during a long task with the task's name, the steps done and the steps in all."""

_SMALL_CACHE_KIB, _LARGE_CACHE_KIB = 2000, 20_000
_MANY_FILES = 8


class _PerThread(_local):
    connection: sqlite3.Connection | None = None
    path = ""
    """The file that this thread last opened or tried to open. Empty for an index in memory."""
    inode: int | None = None
    has_large_cache = False
    team: "Clone | None" = None


class Index(Records):
    """Call `refresh` before reading. Each thread gets a connection of its own.

    `wait` is how many seconds to wait for another process that is updating the index.
    """

    def __init__(self, layout: Layout, wait: float = 120.0) -> None:
        self.layout = layout
        # With the version in the name, different installs share a library without rebuilding in turns.
        self._file = SharedFile(layout, f"index-{schema.VERSION}")
        self.progress: Progress = lambda _task, _done, _total: None
        self._wait = wait
        self._thread = _PerThread()

    @property
    def path(self) -> str:
        return self._file.path

    @property
    def db(self) -> sqlite3.Connection:
        return self._thread.connection or self._connect(on_disk=self._is_writable())

    @property
    def team(self) -> "Clone | None":
        """The clone whose team memories this thread's queries see. `team.current.refresh` sets it."""
        return self._thread.team

    @team.setter
    def team(self, clone: "Clone | None") -> None:
        self._thread.team = clone

    def file_of(self, entry: Entry) -> str:
        """The absolute path of a record's file. A team memory's is in the working tree."""
        if entry.team and self.team:
            return os.path.normpath(os.path.join(self.team.root, entry.path))
        return self.layout.absolute(entry.path)

    def refresh(self) -> None:
        """Index the files that have changed on disk."""
        if self._thread.connection and not self.db.in_transaction and self._is_outdated():
            self.close()
        try:
            self._refresh()
        except sqlite3.DatabaseError as error:
            if self._thread.connection and self.db.in_transaction:
                raise
            if self.recover(error):
                return
            if not self.layout.is_full():
                raise
            self.close()
            self._connect(on_disk=False)  # so that memories can still be read
            self._refresh()

    def recover(self, error: sqlite3.Error) -> bool:
        """If a damaged or replaced database caused the error, switch to a good one and return True."""
        if isinstance(error, ReplacedError):
            return True
        if is_damage(error):
            self.rebuild()
        elif self._thread.path and self._thread.path != self.path:
            self.close()
            self._refresh()
        else:
            return False
        return True

    def take_in(
        self, paths: Iterable[str], parsed: "Mapping[str, Document]", author: "Author"
    ) -> None:
        """Index only these files, which were just written or deleted. `parsed` saves parsing them."""
        with self.writing():
            self._index(changes.of_paths(self.layout, paths), parsed, author)

    def forget(self, ids: Iterable[str]) -> None:
        """Stop tracking vanished records that have been dealt with."""
        with self.writing() as db:
            # The next refresh decides again whether these files' records are cut off.
            db.execute(
                """UPDATE files SET signature = '', digest = '-' WHERE path IN
                (SELECT path FROM records WHERE invalid AND text = '' AND team IS NULL)"""
            )
            db.execute(
                "DELETE FROM vanished WHERE coalesce(anchor, id) IN (SELECT value FROM json_each(?))",
                [json.dumps(list(ids))],
            )
            db.execute("DELETE FROM missing WHERE path NOT IN (SELECT path FROM vanished)")

    def rebuild(self) -> None:
        """Set a damaged index aside, and make a new one from the Markdown."""
        self.close()
        if folder := self._file.abandon(self._thread.path or self.path):
            self.layout.errors.record(
                "index",
                tr(
                    "The index was damaged, and was rebuilt. The old one is in {path}.", path=folder
                ),
            )
        self._refresh()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One write transaction. Other processes wait for it before they index any file."""
        db = self.db
        if db.in_transaction:
            yield db
            return
        db.execute("BEGIN IMMEDIATE")
        with db:
            before = self.revision()
            yield db
            has_changed = self.revision() != before
        if has_changed:
            changes.mark(self.layout)

    def try_caching(self, statement: str, rows: Iterable[Sequence[object]]) -> bool:
        """Store rows that can be computed again. Returns False rather than wait for another writer."""
        self.db.execute("PRAGMA busy_timeout = 0")
        try:
            with self.writing() as db:
                db.executemany(statement, rows)
        except sqlite3.OperationalError:
            return False
        else:
            return True
        finally:
            self.db.execute(f"PRAGMA busy_timeout = {int(self._wait * 1000)}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One read transaction, whose queries see the same state whatever others write."""
        db = self.db
        if db.in_transaction:
            yield
            return
        self._use_large_cache(True)
        db.execute("BEGIN")
        with db:
            yield

    def close(self) -> None:
        if self._thread.connection:
            self._thread.connection.close()
            self._thread.connection, self._thread.has_large_cache = None, False

    def _refresh(self) -> None:
        version = self.db.execute("PRAGMA data_version").fetchone()
        if changed := changes.on_disk(self.db, self.layout):
            with self.writing() as db:
                # Another process may have done the work while this one waited.
                if db.execute("PRAGMA data_version").fetchone() != version:
                    changed = changes.on_disk(db, self.layout)
                self._index(changed, {})

    def _index(
        self, changed: changes.Changes, parsed: "Mapping[str, Document]", writer: "Writer" = "hand"
    ) -> None:
        from memark.index.indexer import Indexer

        indexer = Indexer(self.db, self.layout, parsed, writer=writer)
        if is_bulk := len(changed) > _MANY_FILES:
            self._use_large_cache(True)
        for number in indexer.update_all(changed):
            if is_bulk:
                self.progress(tr("Indexing"), number, len(changed))
        indexer.finish()
        if is_bulk:
            self._use_large_cache(False)

    def _use_large_cache(self, large: bool) -> None:
        """Set how much of the file this thread keeps in memory."""
        if large != self._thread.has_large_cache:
            size = _LARGE_CACHE_KIB if large else _SMALL_CACHE_KIB
            self.db.execute(f"PRAGMA cache_size = -{size}")
            self._thread.has_large_cache = large

    def _is_outdated(self) -> bool:
        """Whether the file was deleted or replaced, or an index in memory could now be on disk."""
        if not self._thread.path:
            return self._is_writable() and not self.layout.is_full()
        return self._thread.inode != _inode(self.path)

    def _is_writable(self) -> bool:
        # Reading must not create a library, and must work on one that is read-only.
        state, root = self.layout.state, self.layout.root
        return os.access(state if os.path.isdir(state) else root, os.W_OK)

    def _connect(self, *, on_disk: bool) -> sqlite3.Connection:
        if on_disk:
            self.layout.create()
        path = self._thread.path = self.path if on_disk else ""
        fill = None
        if self._file.is_original(path):
            fill = partial(upgrade.copy_old_index, self.layout)
        is_new = not os.path.exists(path)
        db = connect(path or ":memory:", schema.TABLES, self._wait, fill)
        if fill and is_new:
            upgrade.remove_old_index(self.layout)
        db.create_function("casefold", 1, str.casefold, deterministic=True)
        # The value is the same throughout a statement, which is all that SQLite relies on.
        thread = self._thread
        db.create_function(
            "current_team", 0, lambda: thread.team and thread.team.id, deterministic=True
        )
        self._thread.connection, self._thread.inode = db, _inode(path)
        return db


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
