"""Resolving what a join leaves undecided. Every device must reach the same decisions."""

from collections.abc import Iterator
from functools import cache

from memark.store.tombstones import Tombstone
from memark.sync.merge import fields
from memark.sync.merge.fields import folder_key, is_memory, name_in, project_key
from memark.sync.merge.items import join, observe, with_purge
from memark.sync.merge.register import EMPTY, FINGERPRINT, Version
from memark.sync.merge.working_state import MergeState, occurrence
from memark.text import dates
from memark.text.ids import digest
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.types import Home


def resolve_all(work: MergeState) -> None:
    _keep_losers(work)
    _archive_duplicates(work)
    _rename_clashing_folders(work)
    _leave_deleted_folders(work)
    _follow_links(work)


def keep_as_conflict(work: MergeState, loser: Version, memory: Memory) -> None:
    """Put a text in the inbox, as a proposal for the memory that no longer has it."""
    key = fields.copy_id(memory.id, loser.id)
    if key in work.state:
        return
    when = dates.timestamp(loser.at)
    meta = Meta(
        dismissed=memory.meta.dismissed,
        created=when,
        shelved=when,
        revises=memory.id,
        revises_digest=digest(memory.text),
        conflict=True,
    )
    home = memory.home or Home()
    if name := work.value(folder_key(home.folder or ""), "name"):
        home = home._replace(folder_name=str(name))
    copy = Memory(key, "", meta, home, "inbox").with_text(loser.value)
    item = observe(copy, {}, (), {}, loser.at, loser.at)
    # An interrupted sync may have made this copy before, and the user may have purged it since.
    tombstone = None if key in work.local.rows else work.local.tombstones.get(key)
    work.set(key, join(key, with_purge(item, tombstone.at), {}) if tombstone else item)


def purge_and_keep_copies(work: MergeState, key: str, tombstone: Tombstone) -> None:
    """Purge a memory of the remote's, and keep its other texts in the inbox for the user to review."""
    item = work.theirs[key]
    memory = fields.memory_of(key, item, work.remote)
    assert memory is not None
    for text in fields.contenders(key, item, work.remote):
        is_other = text.value is not None and digest(text.value) != tombstone.digest
        if is_other and fields.copy_id(key, text.id) not in work.remote:
            keep_as_conflict(work, text, memory)
    work.set(key, with_purge(item, tombstone.at))


def _keep_losers(work: MergeState) -> None:
    for key, item in list(work.touched.items()):
        if is_memory(key) and len(item["text"].heads) > 1 and (memory := work.memory(key)):
            losers = {head.value: head for head in fields.contenders(key, item, work.state)}
            for text in losers.keys() - {None, memory.text}:
                keep_as_conflict(work, losers[text], memory)


def _archive_duplicates(work: MergeState) -> None:
    """Keep one memory of a text that two devices migrated or imported independently."""
    rows = work.local.rows
    arrivals = filter(is_memory, work.touched.keys() - work.base.keys() - rows.keys())
    for key in sorted(arrivals) if rows else ():
        arrival = work.memory(key)
        for ours in _duplicates(work, arrival) if arrival and _is_live_or_pending(arrival) else ():
            assert arrival is not None
            if (duplicate := _redundant(work, arrival, ours)) is None:
                continue
            shelf = {
                "name": "archive",
                **({"shelvedFrom": duplicate.shelf} if duplicate.shelf else {}),
            }
            changes = {
                "shelf": shelf,
                "meta.shelved": dates.timestamp(work.local.now),
                "meta.mergedInto": ours.id if duplicate is arrival else arrival.id,
            }
            work.amend(duplicate.id, changes)
            if duplicate is arrival:
                break


def _duplicates(work: MergeState, arrival: Memory) -> Iterator[Memory]:
    """Local memories with a text that the arrival has, or has had."""
    item, home = work.item(arrival.id), arrival.home or Home()
    for prefix in sorted({version_id[:FINGERPRINT] for version_id in item["text"].ids}):
        for key in work.by_text.get((prefix, home.project, home.day), ()):
            if key in work.excluded or occurrence(work.item(key)) != occurrence(item):
                continue
            ours = work.memory(key)
            if ours and _is_live_or_pending(ours) and item["text"].has_held(ours.text):
                yield ours


def _redundant(work: MergeState, arrival: Memory, ours: Memory) -> Memory | None:
    """Which to archive: the older text, else the pending one, else the one that is unsent."""
    if (arrival.meta.when, arrival.meta.guard) != (ours.meta.when, ours.meta.guard):
        return None  # archiving either would end its triggers
    if arrival.text != ours.text:
        return None if arrival.shelf and not ours.shelf else ours
    unsent = ours.id not in work.base and ours.id not in work.remote
    ranks = (bool(ours.shelf), unsent, ours.id), (bool(arrival.shelf), False, arrival.id)
    return arrival if ranks[0] < ranks[1] else ours


def _is_live_or_pending(memory: Memory) -> bool:
    return memory.shelf in (None, "inbox") and not memory.meta.revises


def _rename_clashing_folders(work: MergeState) -> None:
    """Two folders cannot share a name, as when one is renamed to what another device creates."""
    if not any(key.startswith("folder:") for key in work.touched):
        return
    keys = sorted(key for key in work.state.keys() - work.excluded if key.startswith("folder:"))
    names = {key: name for key in keys if (name := work.value(key, "name"))}
    taken = set()
    for key, name in names.items():
        fresh, number = name, 1
        while fresh in taken or (number > 1 and fresh in names.values()):
            fresh = f"{name} ({(number := number + 1)})"
        taken.add(fresh)
        if fresh != name:
            work.amend(key, {"name": fresh})


def _leave_deleted_folders(work: MergeState) -> None:
    """A memory that was put in a folder which another device deleted is kept in none."""
    private = work.local.private_folders
    gone = cache(lambda key: key not in private and not work.value(folder_key(key), "name"))
    filed = (key for key, row in work.local.rows.items() if row.folder and gone(row.folder))
    for key in filter(is_memory, {*filed, *work.touched} - work.excluded):
        home = _home(work, key)
        folder = home.pop("folder", None)
        if folder and gone(folder) and (memory := work.memory(key)) and not memory.shelf:
            work.amend(key, {"home": home or None})


def _follow_links(work: MergeState) -> None:
    """A memory that was added under a key which another device linked goes where the others went."""
    links = {
        name_in(key): str(target)
        for key in work.state
        if key.startswith("project:") and (target := work.value(key, "linkedTo"))
    }
    ends = {
        project: target
        for project, target in links.items()
        if target not in links and project_key(target) not in work.excluded
    }
    if not ends:
        return
    stranded = (key for key, row in work.local.rows.items() if row.project in ends)
    for key in filter(is_memory, {*stranded, *work.touched} - work.excluded):
        home = _home(work, key)
        if target := ends.get(home.get("project", "")):
            work.amend(key, {"home": {**home, "project": target}})


def _home(work: MergeState, key: str) -> dict[str, str]:
    return dict(work.item(key).get("home", EMPTY).value or {})
