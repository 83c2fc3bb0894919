"""BM25 over the index. FTS5 proposes candidates, and they are scored here by the exact formula."""

from collections.abc import Iterator, Sequence
from math import log

from memark.index import fulltext
from memark.index.connection import Index
from memark.index.filters import Filter
from memark.index.fulltext import RANKED_ROWS, Fields
from memark.search.query import Query, Term
from memark.tuples import NamedTuple

K1, B = 1.2, 0.75
DELTA = 1.0
"""BM25+: a matching word adds at least this much, however long the record is."""

_MAX_TERMS = 48
"""Only this many of a long query's terms are used, the rarest first."""
_SPARE = 15
"""How many records are scored beyond the limit, since FTS5 ranks them only roughly."""


class Scored(NamedTuple):
    score: float
    key: int
    parts: dict[Term, float]
    """What each term that the record holds adds to its score."""
    fields: Fields


class Ranking:
    """One query against the records that match a filter."""

    def __init__(self, index: Index, query: Query, where: Filter) -> None:
        self._db = index.db
        self._where = where
        self._total, self._mean_length = fulltext.totals(self._db)
        known = fulltext.frequencies(
            self._db, (token for term in query.terms for token in term.tokens)
        )
        counts = {
            term: min(self._total, *(known.get(token, 0) for token in term.tokens))
            for term in query.terms
        }
        present = sorted(
            filter(counts.get, counts), key=lambda term: (not term.slots, counts[term])
        )
        self._counts = {term: counts[term] for term in present[:_MAX_TERMS]}
        self._weighted = [
            (term, [_needle(token) for token in term.tokens], self._weight(term))
            for term in self._counts
        ]

    def rarity(self, term: Term) -> float:
        """1 for a term that one record holds, and near 0 for one that all records of a large library hold."""
        return self._idf(self._counts[term]) / self._idf(1)

    def best(self, limit: int) -> list[Scored]:
        """At least the best `limit` records that hold a word of the query, best first."""
        scored: dict[int, Scored] = {}
        for expression, ceiling in self._passes():
            if scored and sum(record.score >= ceiling for record in scored.values()) >= limit:
                break
            wanted = limit + max(_SPARE, limit)
            keys = fulltext.ranked(self._db, expression, self._where, wanted, rank_all=not ceiling)
            scored |= self.score([key for key in keys if key not in scored])
        return sorted(scored.values(), key=lambda record: -record.score)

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
        """The FTS5 expressions to run, each with the highest score that its matches are likely to get.

        An expression is skipped once enough records have reached that score. The expression for
        the rare words has a ceiling of 0: it always runs, and all of its few matches are ranked.
        """
        finding = [term for term in self._counts if term.slots]
        rows, rare = 0, []
        for term in finding:
            if (rows := rows + self._counts[term]) <= RANKED_ROWS:
                rare.append(term)
        common = finding[len(rare) :]
        if rare:
            yield fulltext.both(_any_of(rare), _any_of(finding)) if common else _any_of(rare), 0
        if not common:
            return
        weights = list(map(self._weight, common))
        if len(common) > 1:
            pairs = (
                fulltext.both(_any_of([term]), _any_of(common[at + 1 : 6]))
                for at, term in enumerate(common[:6][:-1])
            )
            yield fulltext.any_of(pairs), sum(weights) * (1.2 + DELTA)
        yield fulltext.in_heading(_any_of(common[:3])), max(weights) * (1.6 + DELTA)
        yield _any_of(common), max(weights) * (1.2 + DELTA)

    def _weight(self, term: Term) -> float:
        """A synonym or completion, however rare, is worth at most its share of the typed word."""
        count = self._counts[term]
        if term.weight < 1 and term.slots:
            typed = (other for other in self._counts if other.weight == 1)
            count = max(
                [count, *(self._counts[other] for other in typed if other.slots == term.slots)]
            )
        return term.weight * self._idf(count)

    def _idf(self, count: int) -> float:
        return log(1 + (self._total - count + 0.5) / (count + 0.5))


def _any_of(choices: Sequence[Term]) -> str:
    return fulltext.any_of(fulltext.all_of(term.tokens) for term in choices)


def _needle(token: str) -> str:
    return f" {token[:-1]}" if token.endswith("*") else f" {token} "
