"""Matches that the search terms cannot give: a memory's id, and a phrase of stop words."""

import re
from collections.abc import Mapping

from memark.index import filters, queries
from memark.index.connection import Index
from memark.index.filters import Filter
from memark.search.query import Query


def promote(
    index: Index, query: Query, scores: Mapping[int, float], where: Filter, limit: int
) -> dict[int, float]:
    """The scores by key, with the exact matches added and ranked above all others."""
    keys = {
        key
        for prefix in query.id_prefixes
        for key in index.column("key", filters.with_id_prefix(prefix) & where, limit=limit)
    }
    if query.phrase:
        # Only titles have their stop words indexed, so the records that were found are checked too.
        keys.update(_with_phrase(index, query.phrase, filters.with_keys(scores) & where, limit))
        keys.update(_with_phrase(index, query.phrase, where, limit))
    bonus = max(scores.values(), default=0) + 1
    return {**scores, **{key: scores.get(key, 0) + bonus for key in keys}}


def _with_phrase(index: Index, words: tuple[str, ...], where: Filter, limit: int) -> list[int]:
    """Spaces, line breaks and Markdown's emphasis may come between the words."""
    body = r"[\s*_`]+".join(words).replace("'", "['’]")
    pattern = re.compile(rf"(?<![^\W_]){body}(?![^\W_]|['’]\w)", re.I)
    parts = [part for word in words for part in word.split("'")]
    return queries.latest_matching(
        index, filters.containing_in_order(parts) & where, pattern, limit
    )
