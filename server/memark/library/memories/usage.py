"""How memories are used: what the budget is spent on, what fires, and what is never used."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from attrs import frozen

from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.sessions.log import Event, EventKind, Use
from memark.sessions.store import open_sessions
from memark.store.clock import DAY
from memark.text import dates

MAX_DAYS = 36_500
LISTED = 10
LISTED_UNUSED = 200


@frozen
class LastUse:
    """When a memory was last used on this machine, in each way."""

    sent: str | None
    """When a model was sent more than its title."""
    read: str | None
    """When a model read it with a tool."""
    enforced: str | None
    """When its guard stopped a call."""


@frozen
class Spent:
    event: EventKind
    count: int
    chars: int


@frozen
class DaySpent:
    day: str
    """The local date."""
    chars: int


@frozen
class MemoryUsage:
    id: str
    title: str
    chars: int
    """The characters that it took, in all deliveries together."""
    fired: int
    """How often a trigger or a prompt brought it, or its guard stopped a call."""
    stopped: int
    """How many of those were stopped calls."""


@frozen
class UnusedMemory:
    id: str
    title: str
    created: str
    last_used: str | None
    triggered: bool
    guarded: bool
    team: bool
    """A team memory cannot be archived."""


@frozen
class Usage:
    since: str | None
    """The time of the first event that the figures count. The log may not reach back `days`."""
    chars: int
    by_event: list[Spent]
    by_day: list[DaySpent]
    """Each day from the first event to today."""
    costliest: list[MemoryUsage]
    firing: list[MemoryUsage]
    unused: list[UnusedMemory]
    """The first 200, the oldest first."""
    unused_count: int


def usage(library: Library, days: int = 30) -> Usage:
    """Sum up the last `days` of all sessions, and list the live memories that were not used.

    With 0, everything in the record counts.
    """
    index, start = library.index, _start(days)
    with open_sessions(library.layout) as sessions:
        events, uses = sessions.log.since(start), sessions.log.uses()
    parts = [(event.kind, part) for event in events for part in event.parts]
    chars: Counter[str] = Counter()
    for _, part in parts:
        chars[part.id] += part.chars
    fired = Counter(part.id for _, part in parts if part.has_fired)
    stopped = Counter(part.id for kind, part in parts if kind in ("deny", "ask"))
    known = titles(index, chars)

    def top(amounts: Counter[str]) -> list[MemoryUsage]:
        ids = [key for key, amount in amounts.most_common() if amount and key in known][:LISTED]
        return [MemoryUsage(key, known[key], chars[key], fired[key], stopped[key]) for key in ids]

    idle = filters.in_list("live") & filters.WITH_TEAM & _not_used(uses, start)
    return Usage(
        since=dates.timestamp(events[0].at) if events else None,
        chars=sum(event.chars for event in events),
        by_event=_by_event(events),
        by_day=_by_day(events),
        costliest=top(chars),
        firing=top(fired),
        unused=[
            UnusedMemory(
                id=entry.id,
                title=entry.title,
                created=dates.timestamp(entry.created),
                last_used=_time(uses.get(entry.id, Use()).last),
                triggered=any(entry.when),
                guarded=bool(entry.guard),
                team=bool(entry.team),
            )
            for entry in index.select(idle, orders.OLDEST_FIRST, limit=LISTED_UNUSED)
        ],
        unused_count=index.count(idle),
    )


def unused_for(library: Library, days: int) -> Filter:
    """The memories that were not used in the last `days`, or with 0 those that never were."""
    with open_sessions(library.layout) as sessions:
        return _not_used(sessions.log.uses(), _start(days))


def last_use(library: Library, memory_id: str) -> LastUse:
    with open_sessions(library.layout) as sessions:
        return LastUse(*map(_time, sessions.log.uses().get(memory_id, Use())))


def note_read(library: Library, entries: Iterable[Entry]) -> None:
    """Note that a model has read these memories. The reading must not fail for the sake of that."""
    with (
        suppress(sqlite3.OperationalError),
        open_sessions(library.layout, 1.0, durable=False) as sessions,
    ):
        sessions.log.note_use("read", (entry.id for entry in entries))


def titles(index: Index, ids: Iterable[str]) -> dict[str, str]:
    """The log stores no titles, so a purged memory has none."""
    where = filters.with_ids(ids) & filters.UNSHADOWED & filters.ANY_OWNER
    return {entry.id: entry.title for entry in index.select(where)}


def _not_used(uses: dict[str, Use], start: float) -> Filter:
    return filters.without_ids([key for key, use in uses.items() if use.last >= start])


def _start(days: int) -> float:
    if not 0 <= days <= MAX_DAYS:
        raise MemarkError(
            "bad-request", tr("Give a number of days from 0 to {limit}.", limit=MAX_DAYS)
        )
    return time.time() - days * DAY if days else 0.0


def _by_event(events: list[Event]) -> list[Spent]:
    spent = [
        Spent(kind, count, sum(event.chars for event in events if event.kind == kind))
        for kind, count in Counter(event.kind for event in events).items()
    ]
    return sorted(spent, key=lambda kind: -kind.chars)


def _by_day(events: list[Event]) -> list[DaySpent]:
    chars: Counter[int] = Counter()
    for event in events:
        chars[date.fromtimestamp(event.at).toordinal()] += event.chars
    today = date.today().toordinal()
    days = range(max(min(chars, default=today + 1), today - 365), today + 1)
    return [DaySpent(date.fromordinal(day).isoformat(), chars[day]) for day in days]


def _time(seconds: float | None) -> str | None:
    return dates.timestamp(seconds) if seconds else None
