"""Scoring a record together with the records around it.

In a log, or a document that was split into records, "It failed again" means little by itself. So
a word of the query also counts, for less, when it is in the records just before and after.
This applies only in a daily log, and between records with nearly the same title.
"""

from collections.abc import Iterator, Sequence

from memark.index import filters, queries
from memark.index.connection import Index
from memark.index.filters import Filter
from memark.index.fulltext import read_titles
from memark.search.bm25 import Ranking, Scored

_SHARES = (0.5, 0.25)
"""How much a word counts one and two records away."""
_BEST = 10
"""The neighbours of at most this many of the best records are read."""
_SAME_HEADING = 0.5


def in_context(
    index: Index,
    ranking: Ranking,
    found: Sequence[Scored],
    limit: int,
    where: Filter,
) -> dict[int, float]:
    """The new scores by key, of the found records and of neighbours that hold a word of the query."""
    records = {record.key: record for record in found}
    parts = {record.key: record.parts for record in found}
    around = list(_neighbours(index, [record.key for record in found[: min(limit, _BEST)]]))
    titles = read_titles(index.db, {key for pair in around for key in pair[:2]})
    pairs = [
        (key, other, share)
        for key, other, share, in_log in around
        if in_log or _same_heading(titles.get(key, set()), titles.get(other, set()))
    ]
    if unread := [other for _, other, _ in pairs if other not in records]:
        records |= ranking.score(index.column("key", filters.with_keys(unread) & where))
    for key, other, share in (pair for pair in pairs if pair[1] in records):
        for taker, giver in ((key, other), (other, key)):
            own = parts.get(taker, records[taker].parts)
            if any(term.slots for term in own):
                lent = records[giver].parts.items()
                parts[taker] = own | {
                    term: max(own.get(term, 0), score * share) for term, score in lent
                }
    return {key: sum(scores.values()) for key, scores in parts.items()}


def _neighbours(index: Index, keys: list[int]) -> Iterator[tuple[int, int, float, bool]]:
    for key, in_log, before, after in queries.surroundings(index, keys, len(_SHARES)):
        for side in (before, after):
            for other, share in zip(side, _SHARES, strict=False):
                yield key, other, share, in_log


def _same_heading(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= _SAME_HEADING * len(one | other) > 0
