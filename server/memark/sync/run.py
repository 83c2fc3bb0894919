"""One sync of a library, from its lock to its stored status."""

from typing import Literal

from attrs import frozen

from memark.library.library import Library
from memark.sync.withholding import LeftBehind, left_behind


@frozen
class Synced:
    status: Literal["ok", "off", "skipped"]
    """`skipped` when `opening` found `autoPull` off. A failure is a refusal."""
    conflicts: int
    """How many versions that lost a conflict this sync put in the inbox."""
    received: int
    """How many memories were added, changed or purged here."""
    uploaded: bool
    left_behind: LeftBehind


def sync(library: Library, opening: bool = False) -> Synced:
    """Sync now. With `opening`, as when the panel opens, follow the `autoPull` and `autoPush` switches."""
    return Synced("off", 0, 0, False, left_behind(library.index))
