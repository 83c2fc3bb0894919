"""Turning what a device holds into new versions of an item, and joining two items."""

from collections.abc import Container

from memark.sync.merge.fields import Values, is_memory, memory_of, values_of, winner
from memark.sync.merge.register import EMPTY, Version, fingerprint
from memark.sync.merge.state import Item
from memark.text.memory import Memory, outline

_FOLLOW_TEXT = ("text", "meta.updated", "meta.sections")
_OUTLAST_PURGE = ("text", "shelf", "trash")


def join(key: str, ours: Item, theirs: Item, keys: Container[str] = ()) -> Item:
    """Combine two copies of an item. `keys` are those of both states, which show the conflicts."""
    if is_memory(key):
        ours, theirs = _without_purged_fields(ours), _without_purged_fields(theirs)
    item = {
        name: ours.get(name, EMPTY).join(theirs.get(name, EMPTY)) for name in {**ours, **theirs}
    }
    if not is_memory(key):
        return item
    for purged, kept in ((ours, theirs), (theirs, ours)):
        if not is_purged(purged):
            continue
        if (text := winner(key, kept, keys)) and _was_restored(kept, purged):
            if is_purged(item):
                item["text"] = item["text"].revive(text)
        elif len(item["text"].heads) > 1:  # a restore outlasts only the purges that missed it
            item["text"] = item["text"].without_revivals(of=purged["text"].past)
    return _without_purged_fields(item)


def _without_purged_fields(item: Item) -> Item:
    """A purged memory keeps only the ancestry that decides if it returns.

    If it does return, it has the fields that the other device saw, and no trigger that was pending here.
    """
    if not is_purged(item):
        return item
    return {name: item[name] for name in _OUTLAST_PURGE if name in item}


def is_purged(item: Item) -> bool:
    return "text" in item and all(head.value is None for head in item["text"].heads)


def with_purge(item: Item, at: float) -> Item:
    """Add a purge. Its version id differs according to which restores the purge knew of."""
    known = sorted(
        version_id for name in ("shelf", "trash") for version_id in item.get(name, EMPTY).ids
    )
    return {**item, "text": item["text"].rewrite(None, at, EMPTY, " ".join(known))}


def revised(base: Item, remote: Item, changes: Values, at: float) -> Item:
    """Add new versions of these fields to `base`.

    A value that the remote has had since `base` is not an edit. That rule places a library in
    the ancestry after it was copied, lost its state, or had its last sync interrupted.
    """
    item = dict(base)
    for name, value in changes.items():
        field = base.get(name, EMPTY)
        if name not in remote or not remote[name].has_held(value, unknown_to=field):
            item[name] = field.write(value, at)
    return {name: field for name, field in item.items() if field.heads}


def differences(before: Values, after: Values) -> dict[str, object]:
    return {
        name: after.get(name) for name in {**before, **after} if before.get(name) != after.get(name)
    }


def observe(
    memory: Memory, base: Item, keys: Container[str], remote: Item, changed: float, now: float
) -> Item:
    """Add to `base`, the item that a memory last matched, what has changed in the memory since.

    `keys` are those of the base's state, and `changed` is when the text was last edited.
    """
    shown = memory_of(memory.id, base, keys)
    before, after = values_of(shown) if shown else {}, values_of(memory)
    if before == after:
        return base
    # Trashing has a field of its own, and leaves the `shelf` field as it was.
    before["shelf"] = base.get("shelf", EMPTY).value
    if memory.shelf == "trash":
        after["shelf"] = before["shelf"]
    changes = differences(before, after)
    both = shown and "text" in changes and _combined(shown.text, memory.text, base, remote)
    # A trash mark for another text stays, because clearing it would count as a restore.
    if "text" in changes and _marks_as_trash(base, both or memory.text):
        changes.setdefault("trash", None)
    if memory.shelf and memory.home and changes.keys() & {"home", "shelf", "trash", "text"}:
        changes["folderName"] = memory.home.folder_name
    if both:
        del changes["text"]
        base = {**base, "text": remote["text"].write(both, changed)}
    elif "text" in changes and _was_typed_again(memory, base, remote):
        del changes["text"]
        field = base.get("text", EMPTY)
        again = field.rewrite(memory.text, changed, remote["text"], memory.meta.updated or "")
        base = {**base, "text": again}
    elif "text" in changes and not changes.get("trash") and _was_untrashed(memory, base, remote):
        changes.pop("trash", None)
    of_text = {name: changes.pop(name) for name in _FOLLOW_TEXT if name in changes}
    return revised(revised(base, remote, of_text, changed), remote, changes, now)


def _marks_as_trash(item: Item, text: str) -> bool:
    return any(_is_mark_for(head, text) for head in item.get("trash", EMPTY).filled)


def _is_mark_for(mark: Version, text: str) -> bool:
    return fingerprint(text).startswith(mark.value["text"])


def _was_typed_again(memory: Memory, base: Item, remote: Item) -> bool:
    """Whether a text that the remote has had is an edit after all, as its new `updated` shows.

    A purge drops the earlier values of `updated`, even if an edit then brings the memory back.
    """
    texts, updated = remote.get("text", EMPTY), memory.meta.updated
    return (
        updated is not None
        and texts.has_held(memory.text, unknown_to=base.get("text"))
        and any(head.value != memory.text for head in texts.heads)
        and not is_purged(remote)
        and not texts.has_held(None, unknown_to=base.get("text"))
        and not any(item.get("meta.updated", EMPTY).has_held(updated) for item in (base, remote))
    )


def _was_untrashed(memory: Memory, base: Item, remote: Item) -> bool:
    """Whether another device's edit took it out of the trash, in a sync that was interrupted."""
    marks = remote.get("trash", EMPTY)
    of_others = {head.id for head in marks.filled if not _is_mark_for(head, memory.text)}
    return remote.get("text", EMPTY).has_held(memory.text, unknown_to=base.get("text")) and (
        marks.ids - of_others <= base.get("trash", EMPTY).ids
    )


def _was_restored(kept: Item, purged: Item) -> bool:
    """Whether a user took the memory off a shelf, and the device that purged it did not know."""
    return any(
        head.value is None and head.id not in purged.get(name, EMPTY).ids
        for name in ("shelf", "trash")
        for head in kept.get(name, EMPTY).heads
    )


def _combined(old: str, ours: str, base: Item, remote: Item) -> str | None:
    """Our new title with the remote's new body, or the reverse. None for any other two edits."""
    field = remote.get("text", EMPTY)
    if len(field.heads) != 1 or field.value is None or not base["text"].ids <= field.past:
        return None
    if field.has_held(ours, unknown_to=base["text"]):
        return None
    (title, body), mine, theirs = map(_parts, (old, ours, field.value))
    if not (title and mine[0] and theirs[0]):
        return None
    if mine[1] == body and theirs[0] == title and mine[0] != title:
        parts = mine[0], theirs[1]
    elif mine[0] == title and theirs[1] == body and mine[1] != body:
        parts = theirs[0], mine[1]
    else:
        return None
    return "\n\n".join(filter(None, parts))


def _parts(text: str) -> tuple[str, str]:
    body_at = outline(text).body_at
    return text[:body_at].rstrip("\n"), text[body_at:]
