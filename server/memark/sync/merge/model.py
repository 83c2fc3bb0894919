"""The merge's input and output: a snapshot of the library, the sync base and the plan."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from attrs import Factory, define, frozen

from memark.store.tombstones import Tombstone
from memark.sync.local.exclusions import Reason
from memark.sync.merge.fields import Values
from memark.sync.merge.state import State
from memark.text.memory import Memory
from memark.text.types import Shelf


class Row(NamedTuple):
    """The facts about a record that are cheap to read for all records."""

    signature: str
    """Changes whenever the record or its place does."""
    text_digest: str
    shelf: Shelf | None
    project: str | None
    folder: str | None
    day: str | None


class LocalMemory(NamedTuple):
    memory: Memory
    changed: float
    """When its text last changed."""
    excluded: Reason | None = None


@frozen
class LocalSnapshot:
    now: float
    rows: Mapping[str, Row]
    """By id, in the order of the files."""
    read: Callable[[str], LocalMemory]
    tombstones: Mapping[str, Tombstone]
    places: Mapping[str, Values]
    """Folders and projects, by their keys in the state."""
    local_only: frozenset[str] = frozenset()
    private_folders: frozenset[str] = frozenset()
    """The ids of the folders that only local-only projects use, or whose names hold a secret."""
    fixed_folders: frozenset[str] = frozenset()
    """The ids of the folders that hold legacy blocks, and so cannot be deleted on this device."""
    wrote: Callable[[Memory], bool] = lambda _memory: False
    """Whether Memark itself is known to have written this text last, as an undo does."""


@frozen
class SyncBase:
    """What a device remembers between syncs. A device that lacks it syncs as a new one."""

    items: State = Factory(dict)
    """Each item as it was when the library last matched it."""
    ahead: Mapping[str, str | None] = Factory(dict)
    """The remote's version of each excluded item, or None where the remote has none."""
    signatures: Mapping[str, str] = Factory(dict)
    """The signatures of the records that are known to equal their base."""
    arrived: frozenset[str] = frozenset()
    """The memories whose text another device replaced."""

    @property
    def merged(self) -> State:
        """What the remote should hold."""
        state = dict(self.items)
        for key, line in self.ahead.items():
            if line is None:
                state.pop(key, None)
            else:
                state[key] = line
        return state


@define
class Plan:
    """What to change in the library. All of it is done, or none."""

    puts: list[Memory] = Factory(list)
    purges: dict[str, float] = Factory(dict)
    """Ids, with the time of each purge. The library need not have these memories."""
    places: dict[str, Values] = Factory(dict)
    """The wanted state of folders and projects. A folder without a name is deleted."""
    excluded: frozenset[str] = frozenset()
    """The keys of the items that were left out of the merge."""
    received: int = 0
    """How many of the library's memories this adds, changes or purges."""
    conflicts: int = 0
    """How many of the added memories are conflict copies."""

    def __bool__(self) -> bool:
        return bool(self.puts or self.purges or self.places)
