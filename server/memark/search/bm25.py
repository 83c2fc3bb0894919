"""BM25 over the index. FTS5 proposes candidates, and they are scored here by the exact formula."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from memark.index import fulltext
from memark.index.connection import Index
from memark.index.fulltext import TAG_WEIGHT, TITLE_WEIGHT, Fields
from memark.search.query import Query, Term

K1, B = 1.2, 0.75
DELTA = 1.0
"""BM25+: holding a word is worth at least this much, however long the record."""

_MAX_TERMS = 48
"""Of a long query, the rarest terms are used."""
_RANKED_ROWS = 1000
"""How many matches FTS5 ranks in one pass, which bounds the time that a common word takes."""
_SPARE = 15
"""How many more records than were asked for are scored, since FTS5 ranks them only roughly."""


class Scored(NamedTuple):
    score: float
    key: int
    parts: dict[Term, float]
    """What each term that the record holds adds to its score."""
    fields: Fields


class Ranking:
    """One query against the records that meet an SQL condition."""

    def __init__(self, index: Index, query: Query, where: str, values: Sequence[object]) -> None:
        self._db = index.db
        self._where = where
        self._values = values
        self._total, self._mean_length = fulltext.totals(self._db)
        known = fulltext.frequencies(
            self._db, (each for term in query.terms for each in term.tokens)
        )
        counts = {
            term: min(self._total, *(known.get(each, 0) for each in term.tokens))
            for term in query.terms
        }
        present = sorted(
            filter(counts.get, counts), key=lambda term: (not term.slots, counts[term])
        )
        self._counts = {term: counts[term] for term in present[:_MAX_TERMS]}
        self._weighted = [
            (term, [_needle(each) for each in term.tokens], self._weight(term))
            for term in self._counts
        ]

    def rarity(self, term: Term) -> float:
        """1 for a term that one record holds, and near 0 for one that all of a large library do."""
        return self._idf(self._counts[term]) / self._idf(1)

    def best(self, limit: int) -> list[Scored]:
        """At least the best `limit` records that hold a word of the query, best first."""
        scored: dict[int, Scored] = {}
        for expression, ceiling in self._passes():
            if scored and sum(each.score >= ceiling for each in scored.values()) >= limit:
                break
            keys = self._candidates(expression, limit + max(_SPARE, limit), complete=not ceiling)
            scored |= self.score([key for key in keys if key not in scored])
        return sorted(scored.values(), key=lambda each: -each.score)

    def score(self, keys: Sequence[int]) -> dict[int, Scored]:
        scored = {}
        for key, fields in fulltext.read_fields(self._db, keys).items():
            text = fields.weighted
            damping = K1 * (1 - B + B * fields.length / self._mean_length)
            parts = {
                term: weight * (count * (K1 + 1) / (count + damping) + DELTA)
                for term, needles, weight in self._weighted
                if needles[0] in text and (count := min(map(text.count, needles)))
            }
            scored[key] = Scored(sum(parts.values()), key, parts, fields)
        return scored

    def _passes(self) -> Iterator[tuple[str, float]]:
        """FTS5 expressions, each with the score at which records that were found make it needless.

        The one for the rare words has no such score, and few enough matches to rank them all.
        """
        finding = [term for term in self._counts if term.slots]
        rows, rare = 0, []
        for term in finding:
            if (rows := rows + self._counts[term]) <= _RANKED_ROWS:
                rare.append(term)
        common = finding[len(rare) :]
        if rare:
            yield f"{_any_of(rare)} AND {_any_of(finding)}" if common else _any_of(rare), 0
        if not common:
            return
        weights = list(map(self._weight, common))
        if len(common) > 1:
            pairs = (
                f"({_any_of([term])} AND {_any_of(common[at + 1 : 6])})"
                for at, term in enumerate(common[:6][:-1])
            )
            yield " OR ".join(pairs), sum(weights) * (1.2 + DELTA)
        yield f"{{title_terms tag_terms}}: {_any_of(common[:3])}", max(weights) * (1.6 + DELTA)
        yield _any_of(common), max(weights) * (1.2 + DELTA)

    def _candidates(self, expression: str, limit: int, *, complete: bool) -> list[int]:
        """Filtering after ranking reads few records. If that leaves too few, it is done first."""
        matches = (
            f"SELECT terms.rowid AS hit, bm25(terms, {TITLE_WEIGHT}, {TAG_WEIGHT}, 1) AS badness"
        )
        latest = f"ORDER BY terms.rowid DESC LIMIT {max(_RANKED_ROWS, limit)}"
        rows = self._db.execute(
            f"""SELECT hit FROM (
                SELECT hit FROM ({matches} FROM terms WHERE terms MATCH ? {"" if complete else latest})
                ORDER BY badness, hit DESC LIMIT {max(_RANKED_ROWS, limit)}
            ) CROSS JOIN records ON key = hit WHERE {self._where} LIMIT ?""",
            [expression, *self._values, limit],
        ).fetchall()
        if len(rows) < limit and not complete and self._has_more(expression):
            rows = self._db.execute(
                f"""SELECT hit FROM (
                    {matches} FROM terms CROSS JOIN records ON key = terms.rowid
                    WHERE terms MATCH ? AND ({self._where}) {latest}
                ) ORDER BY badness, hit DESC LIMIT ?""",
                [expression, *self._values, limit],
            ).fetchall()
        return [key for (key,) in rows]

    def _has_more(self, expression: str) -> bool:
        query = f"SELECT 1 FROM terms WHERE terms MATCH ? LIMIT 1 OFFSET {_RANKED_ROWS}"
        return bool(self._db.execute(query, [expression]).fetchone())

    def _weight(self, term: Term) -> float:
        """A stand-in for a word, however rare, is worth no more than its share of that word."""
        count = self._counts[term]
        if term.weight < 1 and term.slots:
            typed = (each for each in self._counts if each.weight == 1)
            count = max(
                [count, *(self._counts[each] for each in typed if each.slots == term.slots)]
            )
        return term.weight * self._idf(count)

    def _idf(self, count: int) -> float:
        return log(1 + (self._total - count + 0.5) / (count + 0.5))


def _any_of(choices: Sequence[Term]) -> str:
    return f"({' OR '.join(fulltext.all_of(term.tokens) for term in choices)})"


def _needle(token: str) -> str:
    return f" {token[:-1]}" if token.endswith("*") else f" {token} "
