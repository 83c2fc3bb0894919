"""The full-text side of the index: each record's terms, and how many records hold each term."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.tuples import NamedTuple

TITLE_WEIGHT, TAG_WEIGHT = 3, 2

RANKED_ROWS = 1000
"""How many matches FTS5 ranks in one query. This bounds the time that a common word takes."""

_BULK = 2000
_CACHED_PIECES, _CACHED_CHARS = 1 << 16, 40


class Fields(NamedTuple):
    """A record's terms. Each term has its own space on both sides, so `str.count` can count it."""

    title: str
    tags: str
    body: str

    @property
    def weighted(self) -> str:
        return self.title * TITLE_WEIGHT + self.tags * TAG_WEIGHT + self.body

    @property
    def length(self) -> int:
        """The number of weighted terms. Stop words and number sequences, marked by `_`, do not count."""
        title, tags, body = self
        return (
            (title.count(" ") // 2 - title.count("_")) * TITLE_WEIGHT
            + (tags.count(" ") // 2 - tags.count("_")) * TAG_WEIGHT
            + (body.count(" ") // 2 - body.count("_"))
        )


class Terms(NamedTuple):
    """What a list of records adds to the index."""

    fields: list[tuple[str, str, str]]
    counts: dict[str, int]
    """How many of the records hold each term."""
    length: int


def terms_of(entries: Sequence[Entry]) -> Terms:
    """No term spans white space, so each piece between spaces is converted once, and cached."""
    in_title, elsewhere = _TITLE_TERMS.__getitem__, _TERMS.__getitem__
    fields = [
        (
            "".join(map(in_title, entry.title.split())),
            "".join(map(elsewhere, " ".join(entry.tags).split()))
            if entry.tags_json != "[]"
            else "",
            "".join(map(elsewhere, entry.body.split())),
        )
        for entry in entries
    ]
    counts = Counter(chain.from_iterable(set("".join(row).split()) for row in fields))
    joined = Fields(*("".join(row[column] for row in fields) for column in range(3)))
    return Terms(fields, counts, joined.length)


class _TermCache(dict[str, str]):
    def __init__(self, *, stop_words: bool) -> None:
        self._stop_words = stop_words

    def __missing__(self, piece: str) -> str:
        from memark.text.language import tokens  # a hook that only reads terms needs no stemmer

        terms = tokens.terms(piece, stop_words=self._stop_words)
        spaced = f" {'  '.join(terms)} " if terms else ""
        if len(self) >= _CACHED_PIECES:
            self.clear()
        if len(piece) <= _CACHED_CHARS:
            self[piece] = spaced
        return spaced


_TITLE_TERMS, _TERMS = _TermCache(stop_words=True), _TermCache(stop_words=False)


def read_fields(db: sqlite3.Connection, keys: Iterable[int]) -> dict[int, Fields]:
    rows = db.execute(
        "SELECT id, c0, c1, c2 FROM terms_content WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(keys))],
    )
    return {row[0]: Fields._make(row[1:]) for row in rows}


def read_titles(db: sqlite3.Connection, keys: Iterable[int]) -> dict[int, set[str]]:
    rows = db.execute(
        "SELECT id, c0 FROM terms_content WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(keys))],
    )
    return {key: set(title.split()) for key, title in rows}


def frequencies(db: sqlite3.Connection, terms: Iterable[str]) -> dict[str, int]:
    """How many records hold each term. Unknown terms are left out, and `prefix*` gets an upper bound."""
    wanted = set(terms)
    found = dict(
        db.execute(
            "SELECT term, records FROM json_each(?) CROSS JOIN vocabulary ON term = value",
            [json.dumps(list(wanted))],
        )
    )
    for prefix in (term[:-1] for term in wanted if term.endswith("*")):
        completions = "SELECT sum(records) FROM vocabulary WHERE term >= ? AND term < ?"
        if count := db.execute(completions, [prefix, prefix + "\U0010ffff"]).fetchone()[0]:
            found[prefix + "*"] = count
    return found


def totals(db: sqlite3.Connection) -> tuple[int, float]:
    """The number of records, and their mean length."""
    records, length = db.execute("SELECT records, length FROM totals").fetchone()
    return records, length / records if length else 1.0


def all_of(terms: Iterable[str]) -> str:
    """An FTS5 expression. Terms hold no quotes, so nothing in them is read as syntax."""
    quoted = (f'"{term[:-1]}"*' if term.endswith("*") else f'"{term}"' for term in terms)
    return f"({' AND '.join(quoted)})"


def any_of(expressions: Iterable[str]) -> str:
    return f"({' OR '.join(expressions)})"


def both(first: str, second: str) -> str:
    return f"({first} AND {second})"


def in_heading(expression: str) -> str:
    """Limit an expression to titles and tags."""
    return f"{{title_terms tag_terms}}: {expression}"


def matching(expression: str) -> Filter:
    """The records that match an FTS5 expression."""
    return Filter("key IN (SELECT rowid FROM terms WHERE terms MATCH ?)", (expression,))


def ranked(
    db: sqlite3.Connection, expression: str, where: Filter, limit: int, *, rank_all: bool
) -> list[int]:
    """The keys of the best matches by FTS5's BM25. Without `rank_all`, only the latest are ranked.

    Filtering after ranking reads few records. If that leaves too few, the filter is applied first.
    """
    matches = f"SELECT terms.rowid AS hit, bm25(terms, {TITLE_WEIGHT}, {TAG_WEIGHT}, 1) AS badness"
    most = max(RANKED_ROWS, limit)
    latest = f"ORDER BY terms.rowid DESC LIMIT {most}"
    values = [expression, *where.values, limit]
    rows = db.execute(
        f"""SELECT hit FROM (
            SELECT hit FROM ({matches} FROM terms WHERE terms MATCH ? {"" if rank_all else latest})
            ORDER BY badness, hit DESC LIMIT {most}
        ) CROSS JOIN records ON key = hit WHERE {where.query_sql} LIMIT ?""",
        values,
    ).fetchall()
    if len(rows) < limit and not rank_all and _has_unranked_matches(db, expression):
        rows = db.execute(
            f"""SELECT hit FROM (
                {matches} FROM terms CROSS JOIN records ON key = terms.rowid
                WHERE terms MATCH ? AND {where.query_sql} {latest}
            ) ORDER BY badness, hit DESC LIMIT ?""",
            values,
        ).fetchall()
    return [key for (key,) in rows]


def _has_unranked_matches(db: sqlite3.Connection, expression: str) -> bool:
    query = f"SELECT 1 FROM terms WHERE terms MATCH ? LIMIT 1 OFFSET {RANKED_ROWS}"
    return bool(db.execute(query, [expression]).fetchone())


class TermWriter:
    """Keeps the terms in step with the records during one indexing pass. Call `finish` at its end."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._counts: Counter[str] = Counter()
        self._records = 0
        self._length = 0

    def add(self, terms: Terms, last_key: int) -> None:
        """Index records that were just inserted in this order, the last under `last_key`."""
        self._counts.update(terms.counts)
        self._length += terms.length
        self._records += len(terms.fields)
        self._db.executemany(
            "INSERT INTO terms (rowid, title_terms, tag_terms, body_terms) VALUES (?, ?, ?, ?)",
            ((key, *row) for key, row in enumerate(terms.fields, last_key - len(terms.fields) + 1)),
        )

    def drop(self, keys: Sequence[int]) -> None:
        for key, fields in read_fields(self._db, keys).items():
            self._counts.subtract(set("".join(fields).split()))
            self._length -= fields.length
            self._records -= 1
            self._db.execute("DELETE FROM terms WHERE rowid = ?", [key])

    def finish(self) -> None:
        changes = sorted(change for change in self._counts.items() if change[1])
        self._db.executemany(
            """INSERT INTO vocabulary VALUES (?, ?)
            ON CONFLICT DO UPDATE SET records = records + excluded.records""",
            changes,
        )
        self._db.executemany(
            "DELETE FROM vocabulary WHERE term = ? AND records = 0",
            ([term] for term, count in changes if count < 0),
        )
        self._db.execute(
            "UPDATE totals SET records = records + ?, length = length + ?",
            [self._records, self._length],
        )
        if self._records > max(_BULK, totals(self._db)[0] // 2):
            # A lookup visits every segment, and the first indexing leaves many.
            self._db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
