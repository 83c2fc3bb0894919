"""The general queries on records, files and folders. `index.queries` has the special ones."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from memark.index import filters
from memark.index.entry import Entry, File, Folder
from memark.index.filters import EVERYTHING, Filter
from memark.index.orders import Order
from memark.index.schema import ENTRY_COLUMNS, column_list


class Records(ABC):
    """The reading side of `Index`."""

    @property
    @abstractmethod
    def db(self) -> sqlite3.Connection:
        """This thread's connection. Only this package runs SQL on it."""

    def select(
        self, where: Filter = EVERYTHING, order: Order | None = None, limit: int = -1
    ) -> list[Entry]:
        return list(map(Entry._make, self.rows(ENTRY_COLUMNS, where, order, limit)))

    def column(
        self,
        name: str,
        where: Filter = EVERYTHING,
        order: Order | None = None,
        limit: int = -1,
        offset: int = 0,
    ) -> list[Any]:
        """One field of each matching record, which is much cheaper than the whole entries."""
        return [value for (value,) in self.rows(f"[{name}]", where, order, limit, offset)]

    def count(self, where: Filter = EVERYTHING) -> int:
        return int(self.rows("count(*)", where).fetchone()[0])

    def get(self, memory_id: str) -> Entry | None:
        """The user's own copy of an id that counts, on whichever shelf."""
        return next(iter(self.select(filters.having(id=memory_id) & filters.UNSHADOWED)), None)

    def in_effect(self, memory_id: str) -> Entry | None:
        """Like `get`, but a team memory comes before the user's own copy of it."""
        shared = self.select(filters.having(id=memory_id) & filters.OF_TEAM)
        return shared[0] if shared else self.get(memory_id)

    def by_keys(self, keys: Iterable[int]) -> list[Entry]:
        """The records with these keys that still exist, team memories included."""
        return self.select(filters.with_keys(keys) & filters.ANY_OWNER)

    def last_key(self) -> int:
        """The key of the record that was added or changed last, or 0."""
        return int(self.db.execute("SELECT coalesce(max(key), 0) FROM records").fetchone()[0])

    def revision(self) -> str:
        """A token that changes whenever any record, folder or file status does."""
        return str(self.db.execute("SELECT epoch || ':' || revision FROM state").fetchone()[0])

    def files(self, **fields: object) -> list[File]:
        """The files that have these values in their fields, in the order of their paths."""
        where = filters.having(**fields)
        query = f"SELECT {column_list(File._fields)} FROM files WHERE {where.sql} ORDER BY path"
        return list(map(File._make, self.db.execute(query, where.values)))

    def folders(self) -> list[Folder]:
        """In the user's order. If a folder's files disagree, the one edited last is right."""
        found: dict[str, Folder] = {}
        for folder, name, order, path in self.db.execute(
            """SELECT folder, folder_name, folder_order, path FROM files WHERE kind = 'folder'
            ORDER BY modified DESC, path"""
        ):
            found.setdefault(folder, Folder(folder, name, order, [])).paths.append(path)
        return sorted(found.values(), key=lambda folder: (folder.order, folder.name, folder.id))

    def conflicted_files(self) -> list[str]:
        """Files that cannot be read, have a conflict, or share a live id with another file."""
        rows = self.db.execute(
            f"""SELECT path FROM files WHERE status != 'clean'
            UNION SELECT path FROM records WHERE {filters.DUPLICATED_ID.sql} ORDER BY path"""
        )
        return [path for (path,) in rows]

    def vanished(self, *, missing: bool = False) -> list[Entry]:
        """Records that left a file without problems.

        With `missing`, the records whose file is gone, empty or cut off instead.
        """
        where = (
            "path IN missing"
            if missing
            else "path NOT IN missing AND path IN (SELECT path FROM files WHERE NOT has_problems)"
        )
        return list(map(Entry._make, self.db.execute(f"SELECT * FROM vanished WHERE {where}")))

    def returned(self) -> list[tuple[Entry, Entry | None]]:
        """The old versions that are back in files with no conflict, each with what it overwrote."""
        entries = self.select(Filter("key IN returned") & filters.IN_CLEAN_FILE)
        rows = self.db.execute("SELECT * FROM overwritten") if entries else ()
        overwritten = {entry.anchor: entry for entry in map(Entry._make, rows)}
        return [(entry, overwritten.get(entry.anchor)) for entry in entries]

    def cut_off(self) -> list[Entry]:
        """What is left of the records that were cut off. `vanished` has their earlier text."""
        was_longer = "SELECT 1 FROM vanished WHERE path = records.path AND anchor IS records.anchor"
        return self.select(Filter(f"path IN missing AND text = '' AND EXISTS ({was_longer})"))

    def rows(
        self,
        columns: str,
        where: Filter,
        order: Order | None = None,
        limit: int = -1,
        offset: int = 0,
    ) -> sqlite3.Cursor:
        """The base of the queries in this package. `columns` is SQL."""
        query = f"SELECT {columns} FROM records WHERE {where.query_sql}"
        if order:
            query += f" ORDER BY {order}"
        return self.db.execute(f"{query} LIMIT ? OFFSET ?", (*where.values, limit, offset))
