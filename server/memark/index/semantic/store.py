"""The vectors on disk: one database for each model, keyed by the digest of a record's text.

Vectors take minutes to compute, so they are kept apart from the index and survive its rebuilding.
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
    """The name of a model's database. New weights in the same folder get a new database."""
    weights = os.path.realpath(os.path.join(folder, "model.safetensors"))
    info = os.stat(weights)
    name = digest(os.fsencode(f"{weights}:{info.st_size}:{info.st_mtime_ns}"))[:16]
    return f"vectors-{name}"


@contextmanager
def opened(file: SharedFile) -> Iterator[sqlite3.Connection]:
    """If the database turns out to be damaged, it is set aside and the next use starts a new one."""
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
        stored = {text_digest for (text_digest,) in db.execute("SELECT digest FROM vectors")}
    return sum(text_digest in stored for text_digest in index.column("text_digest"))
