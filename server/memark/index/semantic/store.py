"""The vectors on disk: one database for each model, keyed by the digest of a record's text.

They take minutes to make, so they are kept apart from the index, and outlive its rebuilding.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from memark.index.database import Index, connect, is_damage
from memark.text.ids import digest

_TABLES = (
    """CREATE TABLE vectors (
        number INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, vector BLOB NOT NULL
    )""",
)


def path_for(index: Index, folder: str) -> str:
    """Other weights in the same folder get another database."""
    weights = os.path.realpath(os.path.join(folder, "model.safetensors"))
    info = os.stat(weights)
    name = digest(os.fsencode(f"{weights}:{info.st_size}:{info.st_mtime_ns}"))[:16]
    return os.path.join(index.layout.state, f"vectors-{name}.db")


@contextmanager
def opened(path: str) -> Iterator[sqlite3.Connection]:
    """A damaged database is deleted on the way out, so that the next use starts anew."""
    try:
        with closing(connect(path, _TABLES, 30)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            for ending in ("", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    os.remove(path + ending)
        raise


def count_embedded(index: Index, folder: str) -> int:
    """How many records have a vector. Loads no model."""
    if not os.path.exists(path := path_for(index, folder)):
        return 0
    with opened(path) as db:
        stored = {each for (each,) in db.execute("SELECT digest FROM vectors")}
    return sum(each in stored for (each,) in index.db.execute("SELECT text_digest FROM records"))
