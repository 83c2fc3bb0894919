"""What an older file brings back waits for review. `index.old_versions` finds those records."""

from attrs import evolve

from memark.index import filters, orders
from memark.library.change import Change
from memark.library.lifecycle.shelf_state import back_in_inbox
from memark.library.lifecycle.vanished import last_known
from memark.messages import trn
from memark.text import dates
from memark.text.ids import digest, new_id
from memark.text.memory import Memory
from memark.text.meta import Meta


def to_inbox(change: Change) -> str:
    """Stage the fix for every old version in the library, and return a notice for the user."""
    returned = change.index.returned()
    for entry, overwritten in returned:
        others = filters.having(anchor=entry.anchor) & ~filters.with_keys([entry.key])
        copies = change.index.select(others, orders.UNSHADOWED_FIRST)
        if is_moved := any(copy.shelf is None for copy in copies):
            change.remove_copy(entry)
        current = overwritten or next(iter(copies), None)
        old = last_known(entry._replace(invalid=False))
        memory, proposal = for_review(old, current and last_known(current), change.now, new_id())
        if not is_moved:
            change.put(memory)
        if proposal and not _is_proposed(change, proposal):
            change.put(proposal)
    return trn(
        "{path} was replaced by an older version, which differs in {count} memory. The newer state was kept, and any text that came back waits in the inbox.",
        "{path} was replaced by an older version, which differs in {count} memories. The newer state was kept, and any text that came back waits in the inbox.",
        len(returned),
        path=", ".join(sorted({entry.path for entry, _ in returned})),
    )


def for_review(
    old: Memory, current: Memory | None, now: float, proposal_id: str
) -> tuple[Memory, Memory | None]:
    """What to store under an id whose `old` version is back, and a proposal for its old text.

    `current` is the version that Memark had, or None if the memory was purged.
    """
    if current is None:
        return back_in_inbox(old, now), None
    if current.text != old.text:
        meta = Meta(
            dismissed=old.meta.dismissed,
            created=dates.timestamp(now),
            revises=old.id,
            revises_digest=digest(current.text),
            conflict=True,
        )
        proposal = Memory(proposal_id, "", meta, current.home or old.home).with_text(old.text)
        return current, back_in_inbox(proposal, now)
    if current.shelf in ("archive", "trash") or (old.meta.enabled and not current.meta.enabled):
        meta = evolve(current.meta, enabled=old.meta.enabled)
        return back_in_inbox(evolve(current, meta=meta, home=current.home or old.home), now), None
    return current, None


def _is_proposed(change: Change, proposal: Memory) -> bool:
    """An editor can save the same stale buffer again and again."""
    same = filters.having(shelf="inbox", revises=proposal.meta.revises, text=proposal.text)
    return bool(change.index.count(same))
