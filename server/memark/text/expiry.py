"""Reading the expiry that a user or a model gives a memory."""

import re
from datetime import date, datetime

from attrs import evolve

from memark.messages import MemarkError, tr
from memark.text import dates
from memark.text.meta import Meta

_NEVER = ("", "never", "none")
_DAY = 86400
_UNITS = {
    "h|hours?": 3600,
    "d|days?": _DAY,
    "w|weeks?": 7 * _DAY,
    "mo|months?": 30 * _DAY,
    "y|years?": 365 * _DAY,
}


def with_expiry(meta: Meta, given: str | None, now: float) -> Meta:
    """Set the expiry from a date, a time, a span from `now`, or `never`. None changes nothing."""
    if given is None:
        return meta
    readable = {key: value for key, value in meta.extra.items() if key != "expires"}
    return evolve(meta, expires=_stored(given.strip(), now), extra=readable)


def has_expired(meta: Meta, now: float) -> bool:
    return meta.expires is not None and dates.seconds(meta.expires) <= now


def _stored(given: str, now: float) -> str | None:
    if given.lower() in _NEVER:
        return None
    try:
        stored = _span_end(given, now) or _moment(given)
        dates.seconds(stored)
    except (ValueError, OverflowError, OSError) as error:
        raise MemarkError(
            "bad-expiry",
            tr(
                '"{given}" is not an expiry. Give a date such as 2027-01-31, a span such as 12h, 30d, 6w, 3mo or 1y, or never.',
                given=given[:60],
            ),
        ) from error
    return stored


def _span_end(given: str, now: float) -> str | None:
    for unit, seconds in _UNITS.items():
        if span := re.fullmatch(rf"(\d{{1,6}}) ?(?:{unit})", given, re.I | re.A):
            return dates.timestamp(now + int(span[1]) * seconds)
    return None


def _moment(given: str) -> str:
    """A time without an offset is in this machine's zone, so it is stored as UTC."""
    try:
        return date.fromisoformat(given).isoformat()
    except ValueError:
        return dates.timestamp(datetime.fromisoformat(given).timestamp())
