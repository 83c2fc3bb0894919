"""Adding what the embedding model finds to what the words find."""

import sqlite3
from collections.abc import Mapping
from itertools import islice
from math import log
from statistics import median

from memark.index.connection import Index
from memark.index.filters import Filter, with_keys
from memark.index.fulltext import totals
from memark.index.semantic import source
from memark.messages import MemarkError, tr
from memark.store.settings import Settings

_WEIGHT = 2.0
"""The weight of closeness in meaning. The best match by words has a weight of 1."""
_RELATED, _RELATED_GROWTH = 0.17, 0.03
"""How close a record must be to be found without holding a word of the query. The larger the library,
the closer some record comes by chance."""
_CANDIDATES = 50
_EMBEDDED_AT_ONCE = 32
"""A search computes up to this many missing vectors itself, so that it finds what was just saved."""


def with_meaning(
    index: Index,
    settings: Settings,
    query: str,
    scores: Mapping[int, float],
    where: Filter,
    limit: int,
) -> dict[int, float]:
    """Scores by key. If the model cannot be used, the user is told and the words alone decide."""
    try:
        folder = source.local_folder(settings.semantic_model or source.DEFAULT_MODEL)
        if folder is None:
            raise MemarkError(
                "no-model", tr("The model has not been downloaded."), command="memark semantic on"
            )
        from memark.index.semantic.vectors import vectors_of

        vectors = vectors_of(index, folder)
        if 0 < vectors.missing(index) <= _EMBEDDED_AT_ONCE:
            vectors.embed(index, _EMBEDDED_AT_ONCE)
    except (MemarkError, sqlite3.Error) as error:
        index.layout.errors.record_once(
            "semantic",
            tr("Searching by words only. {cause}", cause=error),
            getattr(error, "command", None),
        )
        return dict(scores)
    closeness = vectors.compare(query)
    found = set(scores)
    least = _RELATED + _RELATED_GROWTH * log(max(20, totals(index.db)[0]))
    nearest, added = closeness.nearest(least), 0
    while added < max(limit, _CANDIDATES) and (keys := list(islice(nearest, 4 * _CANDIDATES))):
        allowed = index.column("key", with_keys(keys) & where)
        found.update(allowed)
        added += len(allowed)
    close = closeness.of(found)
    usual = median(close.values()) if close else 0
    best = max(scores.values(), default=1)
    return {
        key: scores.get(key, 0) / best + _WEIGHT * max(0, close.get(key, usual)) for key in found
    }
