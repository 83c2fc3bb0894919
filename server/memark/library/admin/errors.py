"""Reading and clearing the log of background failures and repairs."""

from typing import Literal

from attrs import frozen

from memark.library.library import Library
from memark.store.error_log import KEEP
from memark.text import dates


@frozen
class LoggedError:
    at: str
    where: str
    """The kind of work, such as `sync` or `index`."""
    message: str
    level: Literal["error", "notice"]


@frozen
class LoggedErrors:
    total: int
    items: list[LoggedError]
    path: str


def list_errors(library: Library, limit: int = KEEP) -> LoggedErrors:
    """List background failures and repairs, newest first. The last 100 are kept."""
    log = library.layout.errors
    entries = log.recent()
    items = [
        LoggedError(dates.timestamp(entry.at), entry.where, entry.message, entry.level)
        for entry in entries[: max(0, limit)]
    ]
    return LoggedErrors(len(entries), items, log.path)


def clear_errors(library: Library) -> LoggedErrors:
    """Empty the error log."""
    library.layout.errors.clear()
    return list_errors(library)
