"""Carrying over from the index of version 1 what the Markdown cannot tell.

Only the index knows the text of records that have vanished, and the dates of records that were
written by hand. The old rows are copied and marked as outdated. The first refresh then replaces
them like any changed record, and so keeps their dates and notices those that are gone.
"""

import os
import sqlite3
from contextlib import closing, suppress

from memark.index.sqlite_file import SharedFile
from memark.store.layout import Layout

_RECORD = """key, id, anchor, path, line, shelf, homed AS has_home, project, folder, folder_name,
    journal, day, hidden AS shadowed, sealed AS invalid, pinned, enabled, strength, reason, created,
    changed, '' AS digest, text_digest, title, tags_json, body_at, meta_line, text,
    withheld AS untrusted_tail, risks"""
_COLUMNS_BY_TABLE = {
    "files": """path, '' AS signature, 'outdated' AS digest, size, modified, status,
        NOT settled AS has_problems, kind, project, stem, part, folder, folder_name, folder_order""",
    "records": _RECORD,
    "vanished": _RECORD,
    "missing": "path",
}


def copy_old_index(layout: Layout, db: sqlite3.Connection) -> None:
    """Fill a new index, inside the transaction that creates it. A damaged old index is ignored."""
    if not os.path.exists(path := _old_path(layout)):
        return
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as old:
            old.execute("BEGIN")
            tables = {table: _read(old, table) for table in _COLUMNS_BY_TABLE}
    except sqlite3.DatabaseError:
        return
    for statement, rows in tables.values():
        db.executemany(statement, rows)


def remove_old_index(layout: Layout) -> None:
    """The old index would otherwise keep the text of purged memories for good."""
    with suppress(OSError):
        os.remove(_old_path(layout))


def _read(old: sqlite3.Connection, table: str) -> tuple[str, list[tuple[object, ...]]]:
    """A table's rows, and the statement that inserts one into the new index."""
    rows = old.execute(f"SELECT {_COLUMNS_BY_TABLE[table]} FROM {table}")
    names = [column[0] for column in rows.description]
    places = ", ".join("?" * len(names))
    return f"INSERT INTO {table} ({', '.join(names)}) VALUES ({places})", rows.fetchall()


def _old_path(layout: Layout) -> str:
    return SharedFile(layout, "index-1").path
