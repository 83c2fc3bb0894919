"""Keeping a merge from making text live that no user has reviewed.

The text and the shelf merge separately, so an acceptance on one device would otherwise also apply
to an edit that another device made while the memory was still pending there.
"""

from memark.library.lifecycle.shelf_state import is_pending
from memark.sync.merge import fields
from memark.sync.merge.fields import Values, is_memory, memory_of, values_of
from memark.sync.merge.items import revised
from memark.sync.merge.register import EMPTY, Register, Version, fingerprint, newest
from memark.sync.merge.resolve import keep_as_conflict
from memark.sync.merge.state import Item
from memark.sync.merge.working_state import MergeState
from memark.text.memory import Memory
from memark.text.meta import TRIGGER_KEYS

_TRIGGERS = tuple(f"meta.{key}" for key in TRIGGER_KEYS)
_REVIEWED = ("text", *_TRIGGERS)
"""The fields that an acceptance is about."""
_INBOX = {"name": "inbox"}


def note_review_state(memory: Memory, base: Item, item: Item, theirs: Item, now: float) -> Item:
    """Give the shelf a new version with each acceptance, and each edit of a pending memory.

    An acceptance replaces only the versions that its device had seen. So a pending version that is
    left after a join shows any device that the acceptance missed an edit.
    """
    if not is_pending(memory):
        # Trashing leaves the shelf as it was, which hides an acceptance since the last sync.
        hidden = memory.shelf == "trash" and _pending_heads(item)
        return revised(item, theirs, {"shelf": None}, now) if hidden else item
    if all(item.get(name) == base.get(name) for name in _REVIEWED):
        return item
    edit = " ".join(head.id for name in _REVIEWED for head in item.get(name, EMPTY).heads)
    shelf = values_of(memory).get("shelf", _INBOX)
    return {**item, "shelf": item.get("shelf", EMPTY).rewrite(shelf, now, EMPTY, edit)}


def drop_missed(upload: Item, other: Item) -> Item:
    """Leave out an upload's pending triggers if the other upload has replaced its pending state.

    The other upload then has those triggers too, unless a purge kept them from the acceptance.
    """
    replaced = other.get("shelf", EMPTY).past
    pending = _pending_heads(upload)
    if not pending or _accepted_heads(upload) or any(head.id not in replaced for head in pending):
        return upload
    return {name: field for name, field in upload.items() if name not in _TRIGGERS}


def limit_revival(work: MergeState, key: str, ours: Item) -> None:
    """Where a restore here has outlasted a purge, bring back the text that the library holds.

    `ours` can lack that text, since a text that the remote has had is not noted as an edit.
    """
    item, seen = work.item(key), work.read(key).memory.text
    known = ours.get("text", EMPTY).ids
    if any(head.id not in known and head.value != seen for head in item["text"].filled):
        work.set(key, {**item, "text": item["text"].revive(_version_of(item["text"], seen))})


def limit_acceptances(work: MergeState) -> None:
    """Where one side accepted a memory that the other has pending, accept only what was seen."""
    for key in [key for key in work.theirs if is_memory(key) and key in work.touched]:
        row, shelves = work.local.rows.get(key), (work.theirs[key], work.touched[key])
        if (row and row.shelf) or any(_pending_heads(item) for item in shelves):
            _limit_acceptance(work, key)


def _limit_acceptance(work: MergeState, key: str) -> None:
    item, theirs, merged = work.item(key), work.theirs[key], work.memory(key)
    if merged is None or (is_pending(merged) and not _accepted_heads(item)):
        return
    # After racing uploads the remote itself is a join, in which an acceptance or a trash mark can
    # make unreviewed text look reviewed.
    sides = [
        None if _pending_heads(theirs) else memory_of(key, theirs, work.remote),
        work.read(key).memory if key in work.local.rows else None,
    ]
    reviewed = [side for side in sides if side and not is_pending(side)]
    has_pending_side = any(side and is_pending(side) for side in sides)
    if not (has_pending_side or _pending_heads(item) or _pending_heads(theirs)):
        return
    reviewed = [side for side in reviewed if _triggers(side) == _triggers(merged)]
    pending, accepted = _pending_heads(item), _accepted_heads(item)
    # A trash mark from before a return to the inbox only makes the memory look reviewed.
    if not reviewed or (pending and not accepted):  # the whole memory is pending again
        changes = {"shelf": newest(pending).value if pending else _INBOX}
        if merged.shelf == "trash":  # restoring it must lead to the inbox
            changes["trash"] = {**values_of(merged)["trash"], "shelvedFrom": "inbox"}
        work.amend(key, changes)
        return
    if accepted:
        # A new version of the shelf would count as a restore, and undo a concurrent purge.
        work.set(key, {**item, "shelf": item["shelf"].keeping(accepted)})
    if all(side.text != merged.text for side in reviewed):
        _keep_text(work, reviewed[0])


def _keep_text(work: MergeState, accepted: Memory) -> None:
    """Keep the accepted text under the memory's id, and put the other texts in the inbox."""
    item = work.item(accepted.id)
    for head in fields.contenders(accepted.id, item, work.state):
        if head.value not in (None, accepted.text):
            keep_as_conflict(work, head, accepted)
    values = values_of(accepted)
    dates = {name: values.get(name) for name in ("meta.updated", "meta.sections")}
    text = item["text"].revive(_version_of(item["text"], accepted.text))
    work.set(accepted.id, revised({**item, "text": text}, {}, dates, 0))


def _version_of(field: Register, text: str) -> Version:
    prefix = fingerprint(text)
    return Version(
        min((old for old in field.ids if old.startswith(prefix)), default=prefix), 0, text
    )


def _triggers(memory: Memory) -> list[object]:
    values = values_of(memory)
    return [values.get(name) for name in _TRIGGERS]


def _pending_heads(item: Item) -> list[Version]:
    return [head for head in item.get("shelf", EMPTY).heads if _means_pending(head.value)]


def _accepted_heads(item: Item) -> list[Version]:
    return [head for head in item.get("shelf", EMPTY).heads if not _means_pending(head.value)]


def _means_pending(shelf: Values | None) -> bool:
    return shelf is not None and "inbox" in (shelf["name"], shelf.get("shelvedFrom"))
