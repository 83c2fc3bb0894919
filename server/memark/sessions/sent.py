"""What a session's model has been sent. Hosts do not show their context, so Memark keeps track.

The tuples here are stored by position. Add a field only at the end, and give it a default.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from memark.index.filters import Filter
from memark.tuples import NamedTuple

Extent = Literal["title", "part", "whole"]
ReasonKind = Literal["path", "command", "error", "citation", "failure", "prompt"]
"""What a memory matched."""
Limit = Literal["budget", "host"]
"""What kept memories out of a snapshot: the user's budget, or the host's cap."""


class SentVersion(NamedTuple):
    """The version of a memory that was sent. The title is the only text that it stores."""

    extent: Extent
    title: str
    text_digest: str
    strength: str
    pinned: bool
    filing: str
    """A digest of the memory's folder, scope and tags."""
    notes_digest: str


class SentState(NamedTuple):
    """Everything that a session has been sent since its last snapshot."""

    marker: str
    """The number in the header of the last snapshot or update."""
    cache_key: str
    """An update can build on this state only while the key is the same. Otherwise a snapshot is sent."""
    change_token: str
    """Changes whenever there could be something new to send."""
    condition: Filter
    """The memories that were selected. The cache key ties this filter to one index."""
    last_key: int
    """The index's newest row. Any later row is a memory that was added or changed."""
    complete: bool
    """True if every selected memory is in `records`, and none was sent by its title alone."""
    snapshot_chars: int
    updates: int
    records: Mapping[str, SentVersion]
    follows: str | None = None
    """The session whose marker this session continued from, and whose selection it uses."""
    limit: Limit | None = None
    """Why the snapshot was not complete."""

    def dump(self) -> str:
        return json.dumps(self, separators=(",", ":"))


@lru_cache(maxsize=1)  # one event asks for the same state several times
def load(stored: str | None) -> SentState | None:
    """Returns None also for a state that another version of Memark stored in another shape."""
    try:
        state = SentState(*json.loads(stored or ""))
        sql, values = state.condition
        return state._replace(
            condition=Filter(sql, tuple(values)),
            records={key: SentVersion(*version) for key, version in state.records.items()},
        )
    except (ValueError, TypeError):
        return None
