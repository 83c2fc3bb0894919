"""What is left to decide once two states are joined, decided as every other device would."""

from collections.abc import Iterator
from functools import cache

from memark.sync.merge import fields
from memark.sync.merge.fields import folder_key, is_memory, name_in, project_key
from memark.sync.merge.items import join, observe, with_purge
from memark.sync.merge.register import EMPTY, FINGERPRINT, Version
from memark.sync.merge.working_state import Joint, occurrence
from memark.text import dates
from memark.text.ids import digest
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.types import Home


def settle(joint: Joint) -> None:
    _keep_losers(joint)
    _archive_twins(joint)
    _part_namesakes(joint)
    _leave_deleted_folders(joint)
    _follow_links(joint)


def keep(joint: Joint, loser: Version, memory: Memory) -> None:
    """Put a text in the inbox, as a proposal for the memory that no longer has it."""
    key = fields.copy_id(memory.id, loser.stamp)
    if key in joint.state:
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
    if name := joint.value(folder_key(home.folder or ""), "name"):
        home = home._replace(folder_name=str(name))
    copy = Memory(key, "", meta, home, "inbox").with_text(loser.value)
    item = observe(copy, {}, (), {}, loser.at, loser.at)
    # A sync that was cut short may have made this copy before, and it has been purged since.
    tombstone = None if key in joint.holding.rows else joint.holding.tombstones.get(key)
    joint.set(key, join(key, with_purge(item, tombstone.at), {}) if tombstone else item)


def purge_in_doubt(joint: Joint, key: str, at: float) -> None:
    """Purge a memory of the remote's, and keep its text in the inbox for the person to judge."""
    item = joint.theirs[key]
    text, memory = fields.winner(key, item, joint.remote), fields.memory_of(key, item, joint.remote)
    assert text is not None and memory is not None
    if fields.copy_id(key, text.stamp) not in joint.remote:
        keep(joint, text, memory)
    joint.set(key, with_purge(item, at))


def _keep_losers(joint: Joint) -> None:
    for key, item in list(joint.open.items()):
        if is_memory(key) and len(item["text"].heads) > 1 and (memory := joint.memory(key)):
            losers = {head.value: head for head in fields.contenders(key, item, joint.state)}
            for text in losers.keys() - {None, memory.text}:
                keep(joint, losers[text], memory)


def _archive_twins(joint: Joint) -> None:
    """The same text, migrated or imported on two devices that did not know of each other."""
    rows = joint.holding.rows
    arrivals = filter(is_memory, joint.open.keys() - joint.base.keys() - rows.keys())
    for key in sorted(arrivals) if rows else ():
        arrival = joint.memory(key)
        for local in _twins(joint, arrival) if arrival and _stands(arrival) else ():
            assert arrival is not None
            if (twin := _redundant(joint, arrival, local)) is None:
                continue
            shelf = {"name": "archive", **({"shelvedFrom": twin.shelf} if twin.shelf else {})}
            changes = {
                "shelf": shelf,
                "meta.shelved": dates.timestamp(joint.holding.now),
                "meta.mergedInto": local.id if twin is arrival else arrival.id,
            }
            joint.amend(twin.id, changes)
            if twin is arrival:
                break


def _twins(joint: Joint, arrival: Memory) -> Iterator[Memory]:
    """Local memories with a text that the arrival has, or has had."""
    item, home = joint.item(arrival.id), arrival.home or Home()
    for mark in sorted({stamp[:FINGERPRINT] for stamp in item["text"].stamps}):
        for key in joint.alike.get((mark, home.project, home.day), ()):
            if key in joint.held or occurrence(joint.item(key)) != occurrence(item):
                continue
            local = joint.memory(key)
            if local and _stands(local) and item["text"].has_held(local.text):
                yield local


def _redundant(joint: Joint, arrival: Memory, local: Memory) -> Memory | None:
    """The older text, else the one that is still pending, else the one that nobody else has."""
    if arrival.text != local.text:
        return None if arrival.shelf and not local.shelf else local
    unsent = local.id not in joint.base and local.id not in joint.remote
    ranks = (bool(local.shelf), unsent, local.id), (bool(arrival.shelf), False, arrival.id)
    return arrival if ranks[0] < ranks[1] else local


def _stands(memory: Memory) -> bool:
    return memory.shelf in (None, "inbox") and not memory.meta.revises


def _part_namesakes(joint: Joint) -> None:
    """Two folders cannot share a name, as when one is renamed to what another device creates."""
    if not any(key.startswith("folder:") for key in joint.open):
        return
    keys = sorted(key for key in joint.state.keys() - joint.held if key.startswith("folder:"))
    names = {key: name for key in keys if (name := joint.value(key, "name"))}
    taken = set()
    for key, name in names.items():
        fresh, number = name, 1
        while fresh in taken or (number > 1 and fresh in names.values()):
            fresh = f"{name} ({(number := number + 1)})"
        taken.add(fresh)
        if fresh != name:
            joint.amend(key, {"name": fresh})


def _leave_deleted_folders(joint: Joint) -> None:
    """A memory that was put in a folder which another device deleted is kept in none."""
    private = joint.holding.private_folders
    gone = cache(lambda each: each not in private and not joint.value(folder_key(each), "name"))
    filed = (key for key, row in joint.holding.rows.items() if row.folder and gone(row.folder))
    for key in filter(is_memory, {*filed, *joint.open} - joint.held):
        home = _home(joint, key)
        folder = home.pop("folder", None)
        if folder and gone(folder) and (memory := joint.memory(key)) and not memory.shelf:
            joint.amend(key, {"home": home or None})


def _follow_links(joint: Joint) -> None:
    """A memory that was added under a key which another device linked goes where the others went."""
    links = {
        name_in(key): str(target)
        for key in joint.state
        if key.startswith("project:") and (target := joint.value(key, "linkedTo"))
    }
    ends = {
        project: target
        for project, target in links.items()
        if target not in links and project_key(target) not in joint.held
    }
    if not ends:
        return
    stranded = (key for key, row in joint.holding.rows.items() if row.project in ends)
    for key in filter(is_memory, {*stranded, *joint.open} - joint.held):
        home = _home(joint, key)
        if target := ends.get(home.get("project", "")):
            joint.amend(key, {"home": {**home, "project": target}})


def _home(joint: Joint, key: str) -> dict[str, str]:
    return dict(joint.item(key).get("home", EMPTY).value or {})
