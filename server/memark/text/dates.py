"""Times as `meta` stores them, and dates as users write them in titles."""

import re
import unicodedata
from datetime import UTC, date, datetime
from functools import lru_cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?"
_SPELLINGS = tuple(
    re.compile(pattern, re.I | re.A)
    for pattern in (
        r"(?<!\d)(?P<y>(?:19|20)\d\d)(?:[-/.]| ?年 ?)(?P<m>\d{1,2})(?:[-/.]| ?月 ?)(?P<d>\d{1,2})(?!\d)",
        rf"\b{_MONTH} {_DAY},? (?P<y>\d{{4}})\b",
        rf"\b{_DAY}[ -]{_MONTH},?[ -](?P<y>\d{{4}})\b",
    )
)


def timestamp(seconds: float | None = None) -> str:
    """A time, by default the present, as `2026-12-25T09:00:00Z`."""
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


@lru_cache(maxsize=16)  # a time is checked when its `meta` line is read, and converted just after
def seconds(time: str) -> float:
    """Read an ISO 8601 time, which is UTC unless it has an offset. Raises ValueError."""
    moment = datetime.fromisoformat(time)
    if not 1970 <= moment.year < 3000:
        raise ValueError(time)
    return max(0.0, (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def date_in(title: str) -> date | None:
    """The date in a title. An ambiguous spelling, such as 01/02/2026, is not read as a date."""
    title = unicodedata.normalize("NFKC", title)  # no-break spaces and full-width digits
    for spelling in _SPELLINGS:
        for match in spelling.finditer(title):
            month = match["m"].lower()
            number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
            try:
                return date(int(match["y"]), number, int(match["d"]))
            except ValueError:
                continue
    return None
