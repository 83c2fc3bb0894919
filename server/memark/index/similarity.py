"""Finding the records that use nearly the same words. Results are cached in the index."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, islice
from math import ceil

from memark.index import filters, fulltext, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.tuples import NamedTuple

TITLE_OVERLAP = 0.5
BODY_OVERLAP = 0.4
BODY_WORDS = 5

MAX_SIMILAR = 50
"""More similar records than this are a series, such as meeting notes, and not one topic."""

COMPARED = filters.STANDING & filters.ACTIVE
"""The records that can share a topic."""

_SWEPT = 0
"""No record has this key. Its row says up to which key all records have been compared."""
_MERGE = f"""INSERT INTO similar VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET
    checked = max(checked, excluded.checked),
    others = CASE
        WHEN json_array_length(others) < {MAX_SIMILAR} THEN (SELECT json_group_array(value) FROM
            (SELECT value FROM json_each(others) UNION SELECT value FROM json_each(excluded.others))
            WHERE value IN (SELECT key FROM records))
        WHEN excluded.checked THEN excluded.others
        ELSE others END"""
"""This drops keys that no longer exist, or one memory's many versions would count as a series."""
_POSTINGS = 600
"""How many full-text index entries are read to find the candidates for one title or body."""
_PROBES = 24
_FEW_PROBES = 6
_LONG_SHOTS = 8
_FEW = 3
_CANDIDATES = 2 * MAX_SIMILAR
CALENDAR = frozenset(
    """jan januari feb februari mar march apr april may jun june jul juli aug august sep sept septemb
    oct octob nov novemb dec decemb mon monday tue tuesday wed wednesday thu thursday fri friday sat
    saturday sun sunday pm utc 年 月 日 号 星期 期一 期二 期三 期四 期五 期六 期日 期天 周一 周二 周三 周四 周五 周六
    周日""".split()  # noqa: SIM905
)


class Words(NamedTuple):
    title: set[str]
    body: set[str]

    def resembles(self, other: "Words") -> bool:
        return overlaps(self.title, other.title, TITLE_OVERLAP, 1) or overlaps(
            self.body, other.body, BODY_OVERLAP, BODY_WORDS
        )


class Similarity:
    """A record that changes gets a new key, so a cached result for a key never goes out of date."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._db = index.db
        newest, swept = self._db.execute(
            f"SELECT max(key), (SELECT checked FROM similar WHERE key = {_SWEPT}) FROM records"
        ).fetchone()
        self._last_key: int = newest or 0
        self._swept: int = swept or 0
        self._words: dict[int, Words] = {}
        self._unsaved: list[tuple[int, int, str]] = []

    def of(self, entry: Entry) -> list[int]:
        """The keys of the records that are similar to `entry`. Some may no longer exist."""
        query = "SELECT checked, others FROM similar WHERE key = ?"
        checked, stored = self._db.execute(query, [entry.key]).fetchone() or (0, "[]")
        others: list[int] = json.loads(stored)
        if entry.key <= self._swept and len(others) < MAX_SIMILAR and is_compared(entry):
            checked = max(checked, self._swept)
        if checked >= self._last_key:
            return others
        if len(others) >= MAX_SIMILAR:  # the list was cut short, and may have lost members since
            checked, others = 0, []
        others = sorted({*others, *self._find(entry, checked)})
        self._unsaved.append((entry.key, self._last_key, json.dumps(others)))
        return others

    def sweep(self, count: int) -> bool:
        """Compare the next batch, and store each similar pair both ways. True if more remain."""
        if self._swept >= self._last_key:
            return False
        entries = self._unswept(count)
        rows = []
        for entry in entries:
            if others := self.of(entry):
                rows.append((entry.key, self._last_key, json.dumps(others)))
                rows += [(key, 0, f"[{entry.key}]") for key in others]
        done = len(entries) < count
        rows.append((_SWEPT, self._last_key if done else entries[-1].key, "[]"))
        return self._index.try_caching(_MERGE, rows) and not done

    def is_swept(self) -> bool:
        """Whether all records have been compared, so that `known` misses nothing."""
        return self._swept >= self._last_key or not self._unswept(1)

    def known(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries that are known to have a similar record, and are not part of a series."""
        rows = self._db.execute(
            """SELECT key FROM similar WHERE key IN (SELECT value FROM json_each(?))
            AND json_array_length(others) BETWEEN 1 AND ?""",
            [json.dumps([entry.key for entry in entries]), MAX_SIMILAR - 1],
        )
        keys = {key for (key,) in rows}
        return [entry for entry in entries if entry.key in keys]

    def among(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries that are similar to a few of the other entries.

        An entry with many is probably part of a series, which is slow to confirm and is no topic.
        """
        first = entries[:MAX_SIMILAR]
        self._load(entry.key for entry in first)
        pairs = (pair for pair in combinations(first, 2) if self._are_similar(*pair))
        matches = Counter(entry.key for pair in pairs for entry in pair)
        return [entry for entry in first if 0 < matches[entry.key] <= _FEW]

    def resembles_any(self, entry: Entry, others: Sequence[Entry]) -> bool:
        self._load(record.key for record in (entry, *others))
        return any(self._are_similar(entry, other) for other in others)

    def save(self) -> None:
        """Cache the new results, unless that would mean waiting for another process."""
        if self._unsaved:
            self._index.try_caching(_MERGE, self._unsaved)
            self._unsaved = []

    def _unswept(self, count: int) -> list[Entry]:
        keys = filters.indexed_after(self._swept) & filters.at_most("key", self._last_key)
        return self._index.select(keys & COMPARED, orders.AS_INDEXED, count)

    def _are_similar(self, one: Entry, other: Entry) -> bool:
        first, second = self._words.get(one.key), self._words.get(other.key)
        return bool(one.project == other.project and first and second and first.resembles(second))

    def _find(self, entry: Entry, after: int) -> list[int]:
        self._load([entry.key])
        own = self._words.get(entry.key)
        if own is None or not (own.title or own.body):
            return []
        candidates: Iterable[int] = range(after + 1, self._last_key + 1)
        if self._last_key - after > _CANDIDATES:
            counts = fulltext.frequencies(self._db, own.title | own.body)
            candidates = {
                *self._probe("title_terms", own.title, TITLE_OVERLAP, 1, counts),
                *self._probe("body_terms", own.body, BODY_OVERLAP, BODY_WORDS, counts),
            }
        others = [key for key in candidates if key != entry.key]
        self._load(others)
        keys = [key for key in others if key in self._words and own.resembles(self._words[key])]
        if not keys:
            return []
        # A team memory is compared with all of the user's own that reach its project.
        scope = (
            filters.in_scope(entry.project) if entry.team else filters.having(project=entry.project)
        )
        where = filters.with_keys(keys) & scope & COMPARED
        return self._index.column("key", where)

    def _probe(
        self, column: str, words: set[str], overlap: float, least: int, counts: Mapping[str, int]
    ) -> list[int]:
        """Find candidates by their rarest words.

        A similar record lacks at most `spare` of the words, so it has some of any `spare + 1`.
        """
        shared = sorted(
            [word for word in sorted(words) if counts.get(word, 0) > 1], key=counts.__getitem__
        )
        spare = len(shared) - max(least, ceil(overlap * len(words) - 1e-9))
        if spare < 0:
            return []
        postings, probes = 0, []
        for word in shared[: min(spare + 2, _PROBES)]:
            if (postings := postings + counts[word]) <= _POSTINGS:
                probes.append(f'{column}: "{word}"')
        found: list[int] = []
        if probes:
            keys = self._db.execute(
                """SELECT json_group_array(terms.rowid)
                FROM json_each(?) CROSS JOIN terms WHERE terms MATCH value""",
                [json.dumps(probes)],
            ).fetchone()[0]
            hits = Counter(json.loads(keys))
            likely = max(2, len(probes) // 5 + 1) if len(words) > 2 else 1
            needed = max(likely, len(probes) - spare)
            found = [key for key, count in hits.items() if count >= needed]
            found = sorted(found, key=hits.__getitem__, reverse=True)[:_CANDIDATES]
            if len(probes) <= min(spare + 1, _FEW_PROBES):
                found += islice(hits, _LONG_SHOTS)  # the records that have the rarest word
        if len(probes) <= min(spare, 3):
            # The words are too common to read all of their records. Search for them together.
            together = f"{column}: {fulltext.all_of(shared[: max(2, len(shared) - spare)][:4])}"
            rows = self._db.execute(
                "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?",
                [together, _CANDIDATES],
            )
            found += [key for (key,) in rows]
        return found

    def _load(self, keys: Iterable[int]) -> None:
        if missing := [key for key in keys if key not in self._words]:
            for key, fields in fulltext.read_fields(self._db, missing).items():
                self._words[key] = _words(fields)


def is_compared(entry: Entry) -> bool:
    """Whether an entry matches `COMPARED`."""
    return bool(entry.enabled) and not (entry.shelf or entry.journal or entry.invalid or entry.team)


def _words(fields: fulltext.Fields) -> Words:
    """A date in a title counts as one word. A record whose title is only a date is similar to none."""
    title = _set(fields.title)
    date = {word for word in title if word[0].isdigit() or word in CALENDAR}
    if date and date == title:
        return Words(set(), set())
    if len(date) > 1 and any(len(word) == 4 and word[:2] in ("19", "20") for word in date):
        title = title - date | {"-".join(sorted(date))}
    return Words(title, _set(fields.body))


def _set(field: str) -> set[str]:
    """A field's terms, without stop words, number sequences and single Chinese characters."""
    terms = set(field.split())
    if "_" in field:
        terms = {term for term in terms if term[0] != "_"}
    if field.isascii():
        return terms
    from memark.text.language import tokens  # it loads the stemmer, which most hooks do not need

    return {term for term in terms if len(term) > 1 or not tokens.is_unspaced(term)}


def overlaps(one: set[str], other: set[str], share: float, least: int) -> bool:
    """Whether two sets have `least` members in common, and those are a `share` of all."""
    shared = len(one & other)
    return shared >= least and shared >= share * (len(one) + len(other) - shared) - 1e-9
