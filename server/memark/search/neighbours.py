"""Reading a record together with those around it.

In a log, or a document that was split into records, "It failed again" means little by itself. So
a word of the query also counts, for less, where it stands in the records just before and after.
Neighbours that have only their file in common lend each other nothing.
"""

import json
from collections.abc import Iterator, Sequence

from memark.index.connection import Index
from memark.index.fulltext import read_titles
from memark.search.bm25 import Ranking, Scored

_SHARES = (0.5, 0.25)
"""How much a word counts one and two records away."""
_BEST = 10
"""At most this many of the best records have their surroundings read."""
_SAME_HEADING = 0.5


def in_context(
    index: Index,
    ranking: Ranking,
    found: Sequence[Scored],
    limit: int,
    where: str,
    values: Sequence[object],
) -> dict[int, float]:
    """The scores of what was found, by key, with any neighbours that hold a word of the query."""
    records = {each.key: each for each in found}
    parts = {each.key: each.parts for each in found}
    around = list(_neighbours(index, [each.key for each in found[: min(limit, _BEST)]]))
    titles = read_titles(index.db, {key for pair in around for key in pair[:2]})
    pairs = [
        (key, other, share)
        for key, other, share, in_log in around
        if in_log or _same_heading(titles.get(key, set()), titles.get(other, set()))
    ]
    if unread := [other for _, other, _ in pairs if other not in records]:
        records |= ranking.score(index.keys_where(unread, where, values))
    for key, other, share in (pair for pair in pairs if pair[1] in records):
        for taker, giver in ((key, other), (other, key)):
            own = parts.get(taker, records[taker].parts)
            if any(term.slots for term in own):
                lent = records[giver].parts.items()
                parts[taker] = own | {
                    term: max(own.get(term, 0), score * share) for term, score in lent
                }
    return {key: sum(each.values()) for key, each in parts.items()}


def _neighbours(index: Index, keys: list[int]) -> Iterator[tuple[int, int, float, bool]]:
    sides = [
        f"""(SELECT json_group_array(key) FROM (
            SELECT key FROM records WHERE path = own.path AND line {sign} own.line
            ORDER BY line {order} LIMIT {len(_SHARES)}))"""
        for sign, order in (("<", "DESC"), (">", "ASC"))
    ]
    rows = index.db.execute(
        f"""SELECT key, journal = 'log', {", ".join(sides)} FROM records AS own
        WHERE key IN (SELECT value FROM json_each(?))""",
        [json.dumps(keys)],
    )
    for key, in_log, *around in rows:
        for side in around:
            for other, share in zip(json.loads(side), _SHARES, strict=False):
                yield key, other, share, bool(in_log)


def _same_heading(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= _SAME_HEADING * len(one | other) > 0
