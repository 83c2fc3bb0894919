"""Putting a memory on a shelf so that restoring it cannot skip its review."""

from attrs import evolve

from memark.library.change import Change
from memark.text.memory import Memory
from memark.text.types import Shelf

_FROM = "shelvedFrom"


def shelve(change: Change, memory: Memory, shelf: Shelf) -> Memory:
    """The memory as it stands on a shelf, ready to `put`, with a note of the shelf it came from."""
    if memory.shelf == shelf:
        return memory
    pending = memory.shelf == "inbox" or earlier_shelf(memory) == "inbox"
    return change.shelved(_marked(memory, "inbox" if pending else memory.shelf), shelf)


def unshelve(change: Change, memory: Memory, shelf: Shelf | None = None) -> Memory:
    """The memory back at home, or on the shelf that it came from, ready to `put`."""
    memory = _marked(memory, None)
    if not memory.meta.revises:
        memory = evolve(memory, meta=evolve(memory.meta, revises_digest=None))
    if shelf != "archive":
        memory = evolve(memory, meta=evolve(memory.meta, merged_into=None))
    return change.shelved(memory, shelf) if shelf else change.live(memory)


def earlier_shelf(memory: Memory) -> Shelf | None:
    """Where restoring takes a memory. None stands for its home."""
    if memory.shelf is None:
        return None
    mark = memory.meta.extra.get(_FROM)
    if mark == "inbox" or memory.meta.revises or memory.meta.plan:
        return "inbox"
    return "archive" if mark == "archive" and memory.shelf == "trash" else None


def _marked(memory: Memory, shelf: Shelf | None) -> Memory:
    if memory.meta.extra.get(_FROM) == shelf:
        return memory
    extra = {key: value for key, value in memory.meta.extra.items() if key != _FROM}
    return evolve(memory, meta=evolve(memory.meta, extra=extra | ({_FROM: shelf} if shelf else {})))
