"""The vectors on disk: one database for each model, keyed by the digest of a record's text.

They take minutes to make, so they are kept apart from the index, and outlive its rebuilding.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from memark.index.connection import Index
from memark.index.sqlite_file import ReplacedError, SharedFile, connect, is_damage
from memark.text.ids import digest

_TABLES = (
    """CREATE TABLE vectors (
        number INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, vector BLOB NOT NULL
    )""",
)


def name_for(folder: str) -> str:
    """Other weights in the same folder get another database."""
    weights = os.path.realpath(os.path.join(folder, "model.safetensors"))
    info = os.stat(weights)
    name = digest(os.fsencode(f"{weights}:{info.st_size}:{info.st_mtime_ns}"))[:16]
    return f"vectors-{name}"


@contextmanager
def opened(file: SharedFile) -> Iterator[sqlite3.Connection]:
    """A damaged database is set aside on the way out, so that the next use starts anew."""
    path = file.path
    try:
        with closing(connect(path, _TABLES, 30)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        file.abandon(path)
        raise ReplacedError(error) from error


def count_embedded(index: Index, folder: str) -> int:
    """How many records have a vector. Loads no model."""
    file = SharedFile(index.layout, name_for(folder))
    if not os.path.exists(file.path):
        return 0
    with opened(file) as db:
        stored = {each for (each,) in db.execute("SELECT digest FROM vectors")}
    return sum(each in stored for (each,) in index.db.execute("SELECT text_digest FROM records"))
