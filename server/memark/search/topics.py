"""Memories on the same topic, and which of them is the latest.

Missing a topic is harmless, while a false one tells a model to disregard a memory. So this errs
on the side of keeping memories apart.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.fulltext import totals
from memark.index.redacted import for_model
from memark.index.similarity import MAX_ALIKE, Alike, is_compared

SAME_BATCH_SECONDS = 60
SMALL_LIBRARY = 1000
QUIET_SECONDS = 1
"""How long a server must have had nothing to do before it goes on with `sweep`."""

_SWEEP_STEP = 20


class Topic(NamedTuple):
    latest_id: str
    latest_title: str
    """With any secret masked."""
    latest_at: float
    total: int


def superseded(index: Index, entries: Iterable[Entry]) -> dict[str, Topic]:
    """By id, those of the entries that have a later memory on their topic."""
    return {
        key: topic for key, topic in topics_of(index, entries).items() if topic.latest_id != key
    }


def topics_of(
    index: Index, entries: Iterable[Entry], *, certain: int | None = None
) -> dict[str, Topic]:
    """By id, the topic of each entry that is superseded or supersedes another.

    In a large library that `sweep` has not finished, looking into every hit of a search takes longer
    than the search. A query about a topic finds its memories together, though. So with `certain`, only
    that many of the first are looked into, with those that resemble another or are known to.
    """
    alike = Alike(index)
    compared = [entry for entry in entries if is_compared(entry)]
    if certain is not None and alike.is_swept():
        compared = alike.known(compared)
    elif certain is not None and _is_large(index):
        compared = compared[:certain] + alike.known(compared) + alike.among(compared)
    groups = _groups(index, alike, compared)
    topics = {}
    for entry in compared:
        group = [each for each in groups[entry.key] if not _kept_apart(entry, each)]
        if len(group) < 2:
            continue
        latest = max(group, key=_recency)
        earlier = min(group, key=_recency) if latest.key == entry.key else entry
        if latest.changed - earlier.changed >= SAME_BATCH_SECONDS:
            topics[entry.id] = Topic(latest.id, for_model(latest).title, latest.changed, len(group))
    return topics


def sweep(index: Index) -> bool:
    """A moment's work towards knowing all topics of a large library. Says whether to go on."""
    return _is_large(index) and Alike(index).sweep(_SWEEP_STEP)


def group_of(index: Index, entry: Entry) -> list[Entry]:
    """The other memories on an entry's topic, also through one another, latest first."""
    group = _groups(index, Alike(index), [entry])[entry.key] if is_compared(entry) else []
    others = (each for each in group if each.key != entry.key and not _kept_apart(entry, each))
    return sorted(others, key=_recency, reverse=True)


def resembling(index: Index, entry: Entry) -> list[Entry]:
    """The live memories that one on any shelf resembles, and so may replace. Latest first."""
    if entry.journal:
        return []
    alike = Alike(index)
    keys = alike.of(entry)
    alike.save()
    others = (each for each in index.by_keys(keys) if each.id != entry.id)
    found = [each for each in others if not _kept_apart(entry, each)]
    return sorted(found, key=_recency, reverse=True) if len(found) < MAX_ALIKE else []


def _groups(index: Index, alike: Alike, entries: list[Entry]) -> dict[int, list[Entry]]:
    """By key, each entry with all that it is linked to. One that is part of a series has nothing."""
    groups: dict[int, list[Entry]] = {}
    series: list[Entry] = []
    for entry in entries:
        if entry.key in groups:
            continue
        if series and alike.has_like(entry, series[-MAX_ALIKE:]):
            groups[entry.key] = []
            continue
        group = _linked(index, alike, entry)
        if len(group) > MAX_ALIKE:
            series.append(entry)
        groups |= dict.fromkeys(group, list(group.values()) if len(group) <= MAX_ALIKE else [])
    alike.save()
    return groups


def _linked(index: Index, alike: Alike, entry: Entry) -> dict[int, Entry]:
    """Stops once it has more than make a topic."""
    group, waiting = {entry.key: entry}, [entry]
    while waiting and len(group) <= MAX_ALIKE:
        member = waiting.pop()
        new = [key for key in alike.of(member) if key not in group]
        for other in index.by_keys(new) if new else ():
            if not _kept_apart(member, other):
                group[other.key] = other
                waiting.append(other)
    return group


def _is_large(index: Index) -> bool:
    return totals(index.db)[0] > SMALL_LIBRARY


def _kept_apart(one: Entry, other: Entry) -> bool:
    return other.id in _not_same_topic(one) or one.id in _not_same_topic(other)


def _not_same_topic(entry: Entry) -> list[str]:
    # `text.meta` would bring attrs into the hook. A line that is not sealed is known to be sound.
    line = entry.meta_line
    if entry.sealed or "notSameTopic" not in line:
        return []
    return json.loads(line[line.index("{") : line.rindex("}") + 1]).get("notSameTopic") or []


def _recency(entry: Entry) -> tuple[float, str, int]:
    return entry.changed, entry.path, entry.line
