"""Adding what the embedding model finds to what the words find."""

import sqlite3
from collections.abc import Mapping, Sequence
from itertools import islice
from math import log
from statistics import median

from memark.index.connection import Index
from memark.index.fulltext import totals
from memark.index.semantic import source
from memark.messages import MemarkError, tr
from memark.store.settings import Settings

_WEIGHT = 2.0
"""Of closeness in meaning, against 1 for the best match by words."""
_RELATED, _RELATED_GROWTH = 0.17, 0.03
"""How close a record must be to be found with no word of the query in it. The larger the library,
the closer some record comes by chance."""
_CANDIDATES = 50
_ON_THE_SPOT = 32
"""Up to this many missing vectors are made by the search itself, so that it sees what was just saved."""


def with_meaning(
    index: Index,
    settings: Settings,
    query: str,
    scores: Mapping[int, float],
    where: str,
    values: Sequence[object],
    limit: int,
) -> dict[int, float]:
    """Scores by key. If the model cannot be used, the person is told and the words alone decide."""
    try:
        folder = source.local_folder(settings.semantic_model or source.DEFAULT_MODEL)
        if folder is None:
            raise MemarkError(
                "no-model", tr("The model has not been downloaded. Run: memark semantic on")
            )
        from memark.index.semantic.vectors import vectors_of

        vectors = vectors_of(index, folder)
        if 0 < vectors.missing(index) <= _ON_THE_SPOT:
            vectors.embed(index, _ON_THE_SPOT)
    except (MemarkError, sqlite3.Error) as error:
        index.layout.errors.record_once(
            "semantic", tr("Searching by words only. {cause}", cause=error)
        )
        return dict(scores)
    closeness = vectors.compare(query)
    found = set(scores)
    least = _RELATED + _RELATED_GROWTH * log(max(20, totals(index.db)[0]))
    nearest, added = closeness.nearest(least), 0
    while added < max(limit, _CANDIDATES) and (keys := list(islice(nearest, 4 * _CANDIDATES))):
        allowed = index.keys_where(keys, where, values)
        found.update(allowed)
        added += len(allowed)
    close = closeness.of(found)
    usual = median(close.values()) if close else 0
    best = max(scores.values(), default=1)
    return {
        key: scores.get(key, 0) / best + _WEIGHT * max(0, close.get(key, usual)) for key in found
    }
