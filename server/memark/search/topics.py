"""Memories on the same topic, and which of them is the latest.

Missing a topic is harmless, while a false one tells a model to disregard a memory. So this module
joins two memories only on the strong evidence that `search.evidence` defines.
"""

import time
from collections.abc import Iterable

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.fulltext import totals
from memark.index.redacted import for_model
from memark.index.similarity import MAX_SIMILAR, Similarity, is_compared
from memark.tuples import NamedTuple

SAME_BATCH_SECONDS = 60
SMALL_LIBRARY = 1000
QUIET_SECONDS = 1
"""How long a server must have been idle before it continues with `sweep`."""

_SWEEP_STEP = 20


class Topic(NamedTuple):
    latest_id: str
    latest_title: str
    """Secrets in the title are masked."""
    latest_at: float
    total: int


def superseded(index: Index, entries: Iterable[Entry], *, cache: bool = True) -> dict[str, Topic]:
    """By id, the topic of each entry that a later memory supersedes."""
    found = topics_of(index, entries, cache=cache)
    return {key: topic for key, topic in found.items() if topic.latest_id != key}


def topics_of(
    index: Index, entries: Iterable[Entry], *, certain: int | None = None, cache: bool = True
) -> dict[str, Topic]:
    """By id, the topic of each entry that is superseded or supersedes another.

    In a large library that `sweep` has not finished, checking every hit of a search takes longer than
    the search. But a query about a topic finds that topic's memories together. So with `certain`, only
    that many of the first entries are checked, plus those that are similar to another entry or are
    already known to have a similar record. Without `cache`, new comparisons are not stored.
    """
    similarity = Similarity(index)
    compared = [entry for entry in entries if is_compared(entry)]
    if certain is not None and similarity.is_swept():
        compared = similarity.known(compared)
    elif certain is not None and _is_large(index):
        compared = compared[:certain] + similarity.known(compared) + similarity.among(compared)
    topics = {}
    series: list[Entry] = []
    for entry in dict.fromkeys(compared):
        if series and similarity.resembles_any(entry, series[-MAX_SIMILAR:]):
            continue
        keys = similarity.of(entry)
        if len(keys) >= MAX_SIMILAR:
            series.append(entry)
            continue
        group = [entry, *_versions(index, entry, keys)]
        latest = max(group, key=_recency)
        earlier = min(group, key=_recency) if latest.key == entry.key else entry
        if latest.changed - earlier.changed >= SAME_BATCH_SECONDS:
            topics[entry.id] = Topic(latest.id, for_model(latest).title, latest.changed, len(group))
    if cache:
        similarity.save()
    return topics


def sweep(index: Index) -> bool:
    """Compare one more small batch of a large library's memories. True if more remain."""
    return _is_large(index) and Similarity(index).sweep(_SWEEP_STEP)


def group_of(index: Index, entry: Entry) -> list[Entry]:
    """The other memories on an entry's topic, latest first."""
    keys = [other.key for other in resembling(index, entry)] if is_compared(entry) else []
    return sorted(_versions(index, entry, keys), key=_recency, reverse=True)


def resembling(index: Index, entry: Entry) -> list[Entry]:
    """The live memories that `entry`, on any shelf, resembles and so may replace. Latest first."""
    if entry.journal:
        return []
    similarity = Similarity(index)
    keys = similarity.of(entry)
    similarity.save()
    others = (other for other in index.by_keys(keys) if other.id != entry.id)
    found = [other for other in others if not _kept_apart(entry, other)]
    return sorted(found, key=_recency, reverse=True) if len(found) < MAX_SIMILAR else []


def _versions(index: Index, entry: Entry, similar: list[int]) -> list[Entry]:
    """Of the `similar` records, the other versions of `entry` that models may see."""
    if not similar:
        return []
    from memark.search.evidence import evidence  # most snapshots have no similar memories

    others = index.select(filters.with_keys(similar) & filters.visible(entry.project, time.time()))
    found = {other: evidence(entry, other) for other in others if not _kept_apart(entry, other)}
    # A sentence that recurs under three different titles is a template.
    is_template = list(found.values()).count("body") > 1
    return [other for other, kind in found.items() if kind == "title" or (kind and not is_template)]


def _is_large(index: Index) -> bool:
    return totals(index.db)[0] > SMALL_LIBRARY


def _kept_apart(one: Entry, other: Entry) -> bool:
    return other.id in _not_same_topic(one) or one.id in _not_same_topic(other)


def _not_same_topic(entry: Entry) -> list[str]:
    return entry.meta_value("notSameTopic") or []


def _recency(entry: Entry) -> tuple[float, str, int]:
    return entry.changed, entry.path, entry.line
