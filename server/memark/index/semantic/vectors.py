"""The records' vectors in memory, following the index and what other processes have stored."""

import json
import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from memark.index.connection import Index
from memark.index.semantic import source, store
from memark.index.semantic.encoder import Encoder, Matrix
from memark.index.sqlite_file import SharedFile
from memark.store.layout import Layout

_UNRELATED = (
    "The train to the coast leaves at noon.",
    "Run the tests before merging",
    "Why do cats purr?",
    "这道菜要先用小火炖一个小时。",
    "数据库每晚备份",
    "mortgage interest rates",
)
_OPENING = threading.Lock()


def vectors_of(index: Index, folder: str) -> "Vectors":
    """A process keeps one instance for its library and model, since a model takes seconds to load."""
    epoch = index.revision().partition(":")[0]
    with _OPENING:
        return _open(folder, index.layout.root, store.name_for(folder), epoch)


class Vectors:
    """Safe to share between threads. A search does not wait while texts are being embedded."""

    def __init__(self, encoder: Encoder, file: SharedFile) -> None:
        self._encoder = encoder
        self._file = file
        self._lock = threading.Lock()
        samples = encoder.encode(_UNRELATED)
        self._chance = float((samples @ samples.T)[np.triu_indices(len(samples), 1)].mean())
        self._matrix: Matrix = samples[:0]
        self._digests: list[str] = []
        self._rows: dict[str, int] = {}
        self._keys: dict[str, list[int]] = {}
        self._digest_of: dict[int, str] = {}
        self._missing: set[str] = set()
        self._last_key = self._last_number = 0

    def missing(self, index: Index) -> int:
        """Catch up with the index and the store, and count the texts that have no vector yet."""
        with self._lock:
            new = "SELECT key, text_digest FROM records WHERE key > ? ORDER BY key"
            for key, digest in index.db.execute(new, [self._last_key]).fetchall():
                self._keys.setdefault(digest, []).append(key)
                self._digest_of[key], self._last_key = digest, key
                if digest not in self._rows:
                    self._missing.add(digest)
            if self._missing:
                self._read_store()
            return len(self._missing)

    def embed(self, index: Index, count: int) -> None:
        """Make and store up to `count` of the missing vectors."""
        with self._lock:
            # The order of a set differs between processes, so they seldom do the same work.
            wanted = list(islice(self._missing, count))
            keys = [key for digest in wanted for key in self._keys[digest]]
        texts = {entry.text_digest: f"{entry.title}\n{entry.body}" for entry in index.by_keys(keys)}
        made = self._encoder.encode(list(texts.values())).astype("<f2") if texts else ()
        rows = list(zip(texts, map(bytes, made), strict=True))
        with store.opened(self._file) as db:
            db.executemany("INSERT OR IGNORE INTO vectors (digest, vector) VALUES (?, ?)", rows)
        with self._lock:
            for digest, vector in rows:
                self._append(digest, vector)
            self._missing.difference_update(wanted)

    def prune(self, index: Index) -> None:
        """Delete the stored vectors of texts that the library no longer holds."""
        in_use = index.column("text_digest")
        with store.opened(self._file) as db:
            db.execute(
                "DELETE FROM vectors WHERE digest NOT IN (SELECT value FROM json_each(?))",
                [json.dumps(in_use)],
            )

    def compare(self, query: str) -> "Closeness":
        vector = self._encoder.encode([query])[0]
        with self._lock:
            cosines = self._matrix[: len(self._digests)] @ vector
        return Closeness(self, (cosines - self._chance) / (1 - self._chance))

    def row_of(self, key: int) -> int | None:
        return self._rows.get(self._digest_of.get(key, ""))

    def keys_in(self, row: int) -> list[int]:
        return self._keys.get(self._digests[row], [])

    def _read_store(self) -> None:
        with store.opened(self._file) as db:
            stored = db.execute(
                "SELECT * FROM vectors WHERE number > ? ORDER BY number", [self._last_number]
            )
            for number, digest, vector in stored:
                self._append(digest, vector)
                self._last_number = number

    def _append(self, digest: str, vector: bytes) -> None:
        if digest in self._rows:
            return
        row = len(self._digests)
        if row == len(self._matrix):
            spare = np.zeros((row // 4 + 256, self._matrix.shape[1]), np.float32)
            self._matrix = np.concatenate([self._matrix, spare])
        self._matrix[row] = np.frombuffer(vector, "<f2")
        self._digests.append(digest)
        self._rows[digest] = row
        self._missing.discard(digest)


class Closeness:
    """How near each record is to one query: 1 for the same meaning, and about 0 for an unrelated one.

    Models differ in the cosine that they give unrelated texts, so that baseline is measured and subtracted.
    """

    def __init__(self, vectors: Vectors, by_row: Matrix) -> None:
        self._vectors = vectors
        self._by_row = by_row

    def of(self, keys: Iterable[int]) -> dict[int, float]:
        """The closeness of each of these records that has a vector, by key."""
        rows = ((key, self._vectors.row_of(key)) for key in keys)
        known = len(self._by_row)
        return {
            key: float(self._by_row[row]) for key, row in rows if row is not None and row < known
        }

    def nearest(self, least: float) -> Iterator[int]:
        """The keys of the records at least this close, nearest first. Some may no longer exist."""
        rows = np.flatnonzero(self._by_row >= least)
        for row in rows[np.argsort(-self._by_row[rows])]:
            yield from self._vectors.keys_in(row)


@lru_cache(maxsize=1)
def _open(folder: str, root: str, name: str, _epoch: str) -> Vectors:
    try:
        return Vectors(_encoder(folder, name), SharedFile(Layout(root), name))
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise source.bad_model(folder, f"{type(error).__name__}: {error}") from error


@lru_cache(maxsize=1)
def _encoder(folder: str, _weights: str) -> Encoder:
    return Encoder(folder)
