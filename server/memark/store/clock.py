"""Noticing that the clock has jumped ahead, so that nothing expires on a wrong date.

A clock that is wrong and a machine that was switched off look the same. After either, automatic
expiry waits for as long as the trash is kept, which gives every memory its full time.
"""

import os
from collections.abc import Callable

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout

DAY = 86400
LONGEST_GAP = 45 * DAY
"""A longer step between two readings of the clock counts as a jump."""


def is_expiry_paused(layout: Layout, now: float, days: int, last_use: Callable[[], float]) -> bool:
    """Record the time. A jump pauses expiry for `days`, or until the clock is set back.

    `last_use` stands in for the previous reading in a library that has none.
    """
    seen, until = _read(layout)
    gap = now - (seen or last_use())
    if gap > LONGEST_GAP:
        until = now + days * DAY
    elif gap < -DAY:
        until = 0
    if not seen or abs(gap) > DAY:
        _write(layout, now, until)
    return now < until


def pause_expiry(layout: Layout, now: float, days: int) -> None:
    _write(layout, now, now + days * DAY)


def _read(layout: Layout) -> tuple[float, float]:
    try:
        stored = read_json(_path(layout))
        return float(stored.get("seen", 0)), float(stored.get("pausedUntil", 0))
    except (ValueError, TypeError):
        return 0, 0


def _write(layout: Layout, seen: float, until: float) -> None:
    if os.access(layout.state, os.W_OK) and not layout.is_full():
        write_json(_path(layout), {"seen": seen, "pausedUntil": until})


def _path(layout: Layout) -> str:
    return os.path.join(layout.state, "clock.json")
