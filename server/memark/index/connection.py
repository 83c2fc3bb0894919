"""The index that all processes share. Reading it imports no parser unless a file has changed."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from memark.index import schema
from memark.index.entry import Entry, Folder
from memark.index.sqlite_file import ReplacedError, SharedFile, connect, is_damage
from memark.messages import tr
from memark.store.layout import Layout, place_of

if TYPE_CHECKING:
    from memark.text.parser import Document

Progress = Callable[[str, int, int], None]
"""Told of a long task: its name, the steps done and the steps in all."""

_FEW_KIB, _MANY_KIB = 2000, 20_000


class _PerThread(threading.local):
    connection: sqlite3.Connection | None = None
    path = ""
    """Of the file that was last opened, or tried. Empty for an index in memory."""
    inode: int | None = None
    keeps_pages = False


class Index:
    """Call `refresh` before reading. Each thread gets a connection of its own.

    `wait` is how many seconds to wait for another process that is updating the index.
    """

    def __init__(self, layout: Layout, wait: float = 120.0) -> None:
        self.layout = layout
        # Installs of different versions can then share a library without rebuilding in turns.
        self._file = SharedFile(layout, f"index-{schema.VERSION}")
        self.progress: Progress = lambda _task, _done, _total: None
        self._wait = wait
        self._thread = _PerThread()

    @property
    def path(self) -> str:
        return self._file.path

    @property
    def db(self) -> sqlite3.Connection:
        return self._thread.connection or self._connect(on_disk=self._fits_on_disk())

    def refresh(self) -> None:
        """Notice what has changed on disk."""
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
            self._connect(on_disk=False)  # memories can still be read
            self._refresh()

    def recover(self, error: sqlite3.Error) -> bool:
        """If an error came of a damaged file, or of one that was given up, go on with a sound one."""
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

    def take_in(self, paths: Iterable[str], parsed: "Mapping[str, Document]") -> None:
        """Index just these files, which were written or deleted a moment ago."""
        from memark.index.indexer import Scan

        changes: dict[str, os.stat_result | None] = {}
        for path in paths:
            if not os.path.isabs(path) and place_of(path):
                changes[path] = None
                with suppress(FileNotFoundError):
                    changes[path] = os.stat(self.layout.absolute(path))
        with self.writing():
            Scan(self, parsed).run(changes)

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
        """One transaction. Other processes wait for it before they index the files it is about."""
        db = self.db
        if db.in_transaction:
            yield db
            return
        db.execute("BEGIN IMMEDIATE")
        with db:
            yield db

    def remember(self, statement: str, rows: Iterable[Sequence[object]]) -> bool:
        """Store what can be worked out again. If that cannot be done at once, it is not done."""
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
        """Queries in it see one state, whatever others write meanwhile, and keep its pages."""
        db = self.db
        if db.in_transaction:
            yield
            return
        self.keep_pages(True)
        db.execute("BEGIN")
        with db:
            yield

    def keep_pages(self, many: bool) -> None:
        """How much of the file this thread keeps in memory."""
        if many != self._thread.keeps_pages:
            self.db.execute(f"PRAGMA cache_size = -{_MANY_KIB if many else _FEW_KIB}")
            self._thread.keeps_pages = many

    def close(self) -> None:
        if self._thread.connection:
            self._thread.connection.close()
            self._thread.connection, self._thread.keeps_pages = None, False

    def revision(self) -> str:
        """A token that differs whenever any record, folder or file status does."""
        return str(self.db.execute("SELECT epoch || ':' || revision FROM state").fetchone()[0])

    def select(
        self, where: str = "1", values: Sequence[object] = (), table: str = "records"
    ) -> list[Entry]:
        """Records by an SQL condition, which may end in ORDER BY or LIMIT and takes `?` values."""
        return list(
            map(Entry._make, self.db.execute(f"SELECT * FROM {table} WHERE {where}", values))
        )

    def by_keys(self, keys: Iterable[int]) -> list[Entry]:
        """Those of these rows that still exist."""
        return self.select("key IN (SELECT value FROM json_each(?))", [json.dumps(list(keys))])

    def keys_where(self, keys: Iterable[int], where: str, values: Sequence[object]) -> list[int]:
        """Those of these keys whose records meet an SQL condition."""
        query = (
            f"SELECT key FROM records WHERE key IN (SELECT value FROM json_each(?)) AND ({where})"
        )
        return [key for (key,) in self.db.execute(query, [json.dumps(list(keys)), *values])]

    def count(self, where: str = "1", values: Sequence[object] = ()) -> int:
        return int(
            self.db.execute(f"SELECT count(*) FROM records WHERE {where}", values).fetchone()[0]
        )

    def get(self, memory_id: str) -> Entry | None:
        """The copy of an id that counts, on whichever shelf."""
        return next(iter(self.select("id = ? AND NOT hidden", [memory_id])), None)

    def folders(self) -> list[Folder]:
        """In the person's order. Where a folder's files disagree, the last edited one is right."""
        found: dict[str, Folder] = {}
        rows = "SELECT folder, folder_name, folder_order, path FROM files WHERE kind = 'folder'"
        for folder, name, order, path in self.db.execute(rows + " ORDER BY modified DESC, path"):
            found.setdefault(folder, Folder(folder, name, order, [])).paths.append(path)
        return sorted(found.values(), key=lambda folder: (folder.order, folder.name, folder.id))

    def conflicted_files(self) -> list[str]:
        """Files that cannot be read, have a conflict, or share a live id with another file."""
        rows = self.db.execute(
            """SELECT path FROM files WHERE status != 'clean' UNION
            SELECT path FROM records WHERE shelf IS NULL
            AND anchor IN (SELECT anchor FROM records WHERE id != anchor) ORDER BY path"""
        )
        return [path for (path,) in rows]

    def vanished(self, *, missing: bool = False) -> list[Entry]:
        """Records that left a sound file or, with `missing`, whose file is gone or empty."""
        if missing:
            return self.select("path IN missing", table="vanished")
        return self.select(
            "path NOT IN missing AND path IN (SELECT path FROM files WHERE settled)",
            table="vanished",
        )

    def forget(self, ids: Iterable[str]) -> None:
        """Stop tracking vanished records that have been dealt with."""
        with self.writing() as db:
            db.execute(
                "DELETE FROM vanished WHERE anchor IN (SELECT value FROM json_each(?))",
                [json.dumps(list(ids))],
            )
            db.execute("DELETE FROM missing WHERE path NOT IN (SELECT path FROM vanished)")

    def _refresh(self) -> None:
        version = self.db.execute("PRAGMA data_version").fetchone()
        if changes := self._changes():
            from memark.index.indexer import Scan

            with self.writing() as db:
                # Another process may have done the work while this one waited.
                is_current = db.execute("PRAGMA data_version").fetchone() == version
                Scan(self, {}).run(changes if is_current else self._changes())

    def _changes(self) -> dict[str, os.stat_result | None]:
        known = dict(self.db.execute("SELECT path, signature FROM files"))
        changes: dict[str, os.stat_result | None] = {
            path: info
            for path, info in self.layout.markdown_files()
            if known.pop(path, None) != signature(info) and place_of(path) and is_text(path)
        }
        return changes | dict.fromkeys(known)

    def _is_outdated(self) -> bool:
        """Whether our file was deleted or replaced, or an index in memory could now have one."""
        if not self._thread.path:
            return self._fits_on_disk() and not self.layout.is_full()
        return self._thread.inode != _inode(self.path)

    def _fits_on_disk(self) -> bool:
        # Reading creates no library, and works on one that cannot be written.
        state, root = self.layout.state, self.layout.root
        return os.access(state if os.path.isdir(state) else root, os.W_OK)

    def _connect(self, *, on_disk: bool) -> sqlite3.Connection:
        if on_disk:
            self.layout.create()
        path = self._thread.path = self.path if on_disk else ""
        db = connect(path or ":memory:", schema.TABLES, self._wait)
        self._thread.connection, self._thread.inode = db, _inode(path)
        return db


def is_text(path: str) -> bool:
    """Whether a file's name is valid Unicode, which SQLite needs."""
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)


def signature(info: os.stat_result) -> str:
    return f"{info.st_mtime_ns}:{info.st_ctime_ns}:{info.st_size}:{info.st_ino}"


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
