"""How the last sync went. The hook reads this, so it imports very little."""

import os
from typing import Literal

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.tuples import NamedTuple


class Status(NamedTuple):
    outcome: Literal["never", "ok", "error"] = "never"
    last_attempt: float | None = None
    """Seconds since the epoch."""
    last_success: float | None = None
    error: str | None = None
    """Why the last attempt failed. It never holds a password."""
    error_code: str | None = None
    conflicts: int = 0
    """How many versions have lost a conflict and been kept, since sync was set up."""
    running: bool = False
    """A sync has begun and not ended, or its process was killed."""


def read_status(layout: Layout) -> Status:
    try:
        stored = read_json(status_file(layout))
    except (ValueError, OSError):
        return Status()
    kinds = {**Status.__annotations__, "outcome": str}
    return Status(
        **{key: value for key, value in stored.items() if isinstance(value, kinds.get(key, ()))}
    )


def write_status(layout: Layout, status: Status) -> None:
    write_json(status_file(layout), status._asdict())


def status_file(layout: Layout) -> str:
    return os.path.join(layout.state, "sync", "status.json")
