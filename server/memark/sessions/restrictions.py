"""A second copy of each pause, and of each choice to load less than everything.

A session that is lost with a damaged database gets the default, which could send what the user has
chosen to withhold. So a new database starts with the sessions in this copy.
"""

import os
import sqlite3
import time
from contextlib import suppress

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout

_COLUMNS = "id, host, cwd, project, paused, choice, inherited"


def save(layout: Layout, db: sqlite3.Connection) -> None:
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM sessions WHERE paused OR json_extract(choice, '$[0]') != 'all'"
    ).fetchall()
    if rows or os.path.exists(_path(layout)):
        write_json(_path(layout), {"sessions": rows}, durable=True)


def restore(layout: Layout, db: sqlite3.Connection) -> None:
    """If the copy is damaged too, there is nothing left to restore."""
    now = time.time()
    with suppress(OSError, ValueError, TypeError, sqlite3.ProgrammingError):
        db.executemany(
            f"""INSERT OR IGNORE INTO sessions (started, active, {_COLUMNS})
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            [(now, now, *row) for row in read_json(_path(layout)).get("sessions", ())],
        )


def _path(layout: Layout) -> str:
    return os.path.join(layout.state, "sessions-restricted.json")
