"""Setting a memory's shelf fields, in such a way that restoring it cannot skip its review."""

from attrs import evolve

from memark.library.change import Change
from memark.text import dates
from memark.text.memory import Memory
from memark.text.types import Shelf

_EARLIER_SHELF_KEY = "shelvedFrom"


def shelve(change: Change, memory: Memory, shelf: Shelf) -> Memory:
    """Return the memory moved to a shelf, ready to `put`. It remembers the shelf that it came from."""
    if memory.shelf == shelf:
        return memory
    earlier = "inbox" if is_pending(memory) else memory.shelf
    return change.shelved(_with_earlier_shelf(memory, earlier), shelf)


def unshelve(change: Change, memory: Memory, shelf: Shelf | None = None) -> Memory:
    """Return the memory made live, or moved back to `shelf`, ready to `put`."""
    memory = _with_earlier_shelf(memory, None)
    if not memory.meta.revises:
        memory = evolve(memory, meta=evolve(memory.meta, revises_digest=None))
    if shelf != "archive":
        memory = evolve(memory, meta=evolve(memory.meta, merged_into=None))
    return change.shelved(memory, shelf) if shelf else change.live(memory)


def back_in_inbox(memory: Memory, now: float) -> Memory:
    """Return the memory as a pending one, whichever shelf it was on."""
    memory = _with_earlier_shelf(memory, None)
    meta = evolve(memory.meta, shelved=dates.timestamp(now), purge_after=None, merged_into=None)
    return evolve(memory, shelf="inbox", meta=meta)


def is_pending(memory: Memory) -> bool:
    """Whether a memory needs a review before it can be live."""
    return "inbox" in (memory.shelf, earlier_shelf(memory))


def earlier_shelf(memory: Memory) -> Shelf | None:
    """Return the shelf that restoring moves a memory to, or None if restoring makes it live."""
    if memory.shelf is None:
        return None
    mark = memory.meta.extra.get(_EARLIER_SHELF_KEY)
    if mark == "inbox" or memory.meta.revises or memory.meta.plan:
        return "inbox"
    return "archive" if mark == "archive" and memory.shelf == "trash" else None


def _with_earlier_shelf(memory: Memory, shelf: Shelf | None) -> Memory:
    if memory.meta.extra.get(_EARLIER_SHELF_KEY) == shelf:
        return memory
    extra = {key: value for key, value in memory.meta.extra.items() if key != _EARLIER_SHELF_KEY}
    return evolve(
        memory,
        meta=evolve(memory.meta, extra=extra | ({_EARLIER_SHELF_KEY: shelf} if shelf else {})),
    )
