"""What a session's model has been sent. Hosts do not show us their context, so we keep count."""

import json
from typing import Literal, NamedTuple

from memark.index.filters import Filter

Extent = Literal["title", "part", "whole"]


class Known(NamedTuple):
    """The version of a memory that was sent. It holds no text but the title."""

    extent: Extent
    title: str
    text_digest: str
    strength: str
    pinned: bool
    filing: str
    notes_digest: str


class Held(NamedTuple):
    marker: str
    """The number in the last snapshot's or update's header."""
    frame: str
    """All that must be the same for an update to build on this."""
    stamp: str
    """Differs whenever there could be something new to send."""
    condition: Filter
    last_key: int
    """The index's newest row. Any later one is a memory that was added or changed."""
    complete: bool
    """Every selected memory is among `records`, and none by its title alone."""
    snapshot_chars: int
    updates: int
    records: dict[str, Known]
    follows: str | None = None
    """The session whose marker this one took up, and whose choice it goes by."""

    def dump(self) -> str:
        return json.dumps(self, separators=(",", ":"))


def load(stored: str | None) -> Held | None:
    """None also for what another version of Memark stored in another shape."""
    try:
        held = Held(*json.loads(stored or ""))
        return held._replace(
            condition=Filter(held.condition[0], tuple(held.condition[1])),
            records={key: Known(*each) for key, each in held.records.items()},
        )
    except (ValueError, TypeError):
        return None
