"""The merge, for both transports. It is pure: values in, values out.

It notes what was done on this device since the ledger's base, joins that with the remote, settles
what is left open in a way that every device would, and plans what the library must do to match.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from attrs import evolve

from memark.sync import fields
from memark.sync.fields import folder_key, is_memory, memory_of, name_in, values_of
from memark.sync.holding import Holding, Ledger, Plan, Row
from memark.sync.register import EMPTY, FINGERPRINT, Version, fingerprint
from memark.sync.state import Item, State, decode, encode
from memark.sync.versions import differences, join, observe, revised
from memark.text import dates
from memark.text.home import Home
from memark.text.ids import digest
from memark.text.memory import Memory
from memark.text.meta import Meta

_Likeness = tuple[str, str | None, str | None]


def merge(ledger: Ledger, holding: Holding, remote: State) -> tuple[Ledger, Plan]:
    """The plan for the library, and the ledger that holds once it has been carried out."""
    work = _Merge(ledger, holding, remote)
    work.note_memories()
    work.note_absences()
    work.note_places()
    work.join_remote()
    work.keep_losers()
    work.archive_twins()
    work.part_namesakes()
    work.leave_deleted_folders()
    plan = work.plan()
    return work.ledger(plan), plan


def join_states(states: list[State]) -> State:
    """Several uploads as one, as devices that sync at the same moment leave them."""
    joined = dict(states[0]) if states else {}
    for state in states[1:]:
        for key, line in state.items():
            if joined.setdefault(key, line) != line:
                both = fields.checked(key, joined[key]), fields.checked(key, line)
                joined[key] = encode(join(key, *both))
    return joined


class _Merge:
    def __init__(self, ledger: Ledger, holding: Holding, remote: State) -> None:
        self._old, self._base, self._remote = ledger, ledger.base, remote
        self._holding, self._rows = holding, holding.rows
        self._read = cache(holding.read)
        self._state = dict(ledger.base)
        self._theirs = {
            key: fields.checked(key, line)
            for key, line in remote.items()
            if line != ledger.base.get(key)
        }
        self._open: dict[str, Item] = {}
        """The items that may differ from what the library holds."""
        self._held: set[str] = set()
        """Items that are neither sent nor received. Their base stays as it is."""
        self._arrived = set(ledger.arrived)
        self._restored_folders: set[str | None] = set()
        self._occurrences: dict[_Likeness, int] = {}

    def note_memories(self) -> None:
        marks, local_only = self._old.marks, self._holding.local_only
        for key, row in self._rows.items():
            if row.project in local_only:
                self._held.add(key)
            elif marks.get(key) != row.mark:
                self._note_memory(key, row)

    def note_absences(self) -> None:
        """Only a tombstone deletes. Without one, what the base has is put back."""
        tombstones = self._holding.tombstones
        for key in sorted((self._base.keys() | self._theirs.keys()) - self._rows.keys()):
            if not is_memory(key):
                continue
            item = self._item(key) if key in self._base else self._theirs[key]
            memory = memory_of(key, item, self._base if key in self._base else self._remote)
            if memory is None:
                continue
            if memory.home and memory.home.project in self._holding.local_only:
                self._held.add(key)
            elif (tombstone := tombstones.get(key)) and (
                key in self._base or tombstone.digest == digest(memory.text)
            ):
                texts, theirs = item["text"], self._theirs.get(key, {}).get("text", EMPTY)
                if all(
                    tombstone.digest[:FINGERPRINT] == each.stamp[:FINGERPRINT]
                    for each in theirs.heads
                ):
                    texts = texts.join(theirs)  # the remote's edit is the very text that was purged
                self._set(key, {**item, "text": texts.write(None, tombstone.at)})
            elif key in self._base:
                self._open[key] = item
                if memory.home and not memory.shelf:
                    self._restored_folders.add(memory.home.folder)

    def note_places(self) -> None:
        holding = self._holding
        self._held.update(map(fields.project_key, holding.local_only))
        self._held.update(map(folder_key, holding.private_folders))
        known = {key for key in self._base if key.startswith("folder:")}
        for key in (known | holding.places.keys()) - self._held:
            item = self._item(key)
            if key in holding.places:
                names = ("name", "order" if key.startswith("folder:") else "linkedTo")
                before = {name: item.get(name, EMPTY).value for name in names}
                changes = differences(before, holding.places[key])
            elif name_in(key) in self._restored_folders:
                self._open[key], changes = item, {}
            else:
                changes = {"name": None} if item.get("name", EMPTY).value else {}
            if changes:
                self._set(key, revised(item, self._theirs.get(key, {}), changes, holding.now))

    def join_remote(self) -> None:
        for key in (self._theirs.keys() | self._open.keys()) - self._held:
            self._set(key, join(key, self._item(key), self._theirs.get(key, {})))
        for key in [key for key in self._theirs if key in self._open and key not in self._rows]:
            memory = self._memory(key)
            if memory and memory.home and memory.home.project in self._holding.local_only:
                self._held.add(key)
                del self._open[key]

    def keep_losers(self) -> None:
        for key, item in list(self._open.items()):
            if len(item.get("text", EMPTY).heads) > 1 and (memory := self._memory(key)):
                heads = fields.contenders(key, item, self._state)
                losers = {head.value: head for head in heads}
                for text in losers.keys() - {None, memory.text}:
                    self._keep(losers[text], memory)

    def archive_twins(self) -> None:
        """The same text, migrated or imported on two devices that did not know of each other."""
        arrivals = [key for key in self._open if key not in self._base and key not in self._rows]
        for key in sorted(arrivals) if self._rows else ():
            if (memory := self._memory(key)) and memory.home and _stands(memory):
                for other in self._twins(memory, memory.home):
                    if self._archive_one(self._memory(key), self._memory(other)):
                        break

    def part_namesakes(self) -> None:
        """Two folders cannot share a name, as when one is renamed to what another device creates."""
        if not any(key.startswith("folder:") for key in self._open):
            return
        keys = sorted(key for key in self._state.keys() - self._held if key.startswith("folder:"))
        names = {key: name for key in keys if (name := self._item(key).get("name", EMPTY).value)}
        taken: set[str] = set()
        for key, name in names.items():
            fresh, number = name, 1
            while fresh in taken or (number > 1 and fresh in names.values()):
                fresh = f"{name} ({(number := number + 1)})"
            taken.add(fresh)
            if fresh != name:
                self._set(key, revised(self._item(key), {}, {"name": fresh}, 0))

    def leave_deleted_folders(self) -> None:
        """A memory that was put in a folder which another device deleted is kept in none."""
        gone = cache(lambda folder: not self._item(folder_key(folder)).get("name", EMPTY).value)
        filed = [key for key, row in self._rows.items() if row.folder and gone(row.folder)]
        for key in {*filed, *self._open} - self._held:
            folder = (self._item(key).get("home", EMPTY).value or {}).get("folder")
            if not folder or folder in self._holding.private_folders or not gone(folder):
                continue
            if (memory := self._memory(key)) and memory.home and not memory.shelf:
                home = values_of(evolve(memory, home=memory.home._replace(folder=None))).get("home")
                self._set(key, revised(self._item(key), {}, {"home": home}, 0))

    def plan(self) -> Plan:
        plan = Plan()
        for key in sorted(self._open, key=lambda key: fields.arrival_order(key, self._open[key])):
            if is_memory(key):
                self._plan_memory(key, plan)
            elif key.startswith(("folder:", "project:")):
                self._plan_place(key, plan)
        plan.withheld = frozenset(self._held)
        plan.received = len(plan.puts) + len(plan.purges.keys() & self._rows.keys())
        return plan

    def ledger(self, plan: Plan) -> Ledger:
        base, ahead = self._state, {}
        for key in self._held:
            if (line := self._base.get(key)) != self._remote.get(key):
                ahead[key] = self._remote.get(key)
            if line is None:
                base.pop(key, None)
            else:
                base[key] = line
        unsure = {*self._held, *plan.purges, *(memory.id for memory in plan.puts)}
        marks = {key: row.mark for key, row in self._rows.items() if key not in unsure}
        return Ledger(base, ahead, marks, frozenset(self._arrived - plan.purges.keys()))

    def _note_memory(self, key: str, row: Row) -> None:
        memory, changed, withheld = self._read(key)
        if withheld not in (None, "secret"):
            self._held.add(key)
            return
        base, theirs = self._item(key), self._theirs.get(key, {})
        item = observe(memory, base, self._base, theirs, changed, self._holding.now)
        if item == base:
            return
        if withheld:  # one that came with its secret can still receive the edit that removes it
            self._held.add(key)
            return
        if "order" not in item and "order" not in theirs:
            firsts = {"order": len(self._state) + 1, "occurrence": self._occurrence(key, row)}
            item = revised(item, {}, firsts, 0)
        self._set(key, item)
        if item.get("text") != base.get("text") and key in self._arrived:
            self._arrived.remove(key)
            if _is_setback(memory, base) and (lost := fields.winner(key, base, self._base)):
                self._keep(lost, memory)

    def _occurrence(self, key: str, row: Row) -> int | None:
        """Counts the copies of a text that one device has made on purpose, which are no twins."""
        likeness = _likeness(row)
        if key in self._base or len(group := self._alike.get(likeness, [])) < 2:
            return None
        if likeness not in self._occurrences:
            known = (self._theirs.get(each) or decode(self._base.get(each)) for each in group)
            self._occurrences[likeness] = max(map(_occurrence, filter(None, known)), default=-1)
        self._occurrences[likeness] += 1
        return self._occurrences[likeness] or None

    @cached_property
    def _alike(self) -> dict[_Likeness, list[str]]:
        groups = defaultdict(list)
        for key, row in self._rows.items():
            if row.shelf in (None, "inbox"):
                groups[_likeness(row)].append(key)
        return groups

    def _twins(self, arrival: Memory, home: Home) -> Iterator[str]:
        """Local memories with a text that the arrival has, or has had."""
        item = self._item(arrival.id)
        for mark in sorted({stamp[:FINGERPRINT] for stamp in item["text"].stamps}):
            for key in self._alike.get((mark, home.project, home.day), ()):
                if key not in self._held and _occurrence(self._item(key)) == _occurrence(item):
                    yield key

    def _archive_one(self, arrival: Memory | None, local: Memory | None) -> bool:
        """Returns whether the arrival was the one."""
        if not (arrival and local and _stands(local)):
            return False
        if not self._item(arrival.id)["text"].has_held(local.text):
            return False
        unsent = local.id not in self._base and local.id not in self._remote
        if arrival.text != local.text and not (arrival.shelf and not local.shelf):
            kept, twin = arrival, local
        elif arrival.text != local.text:
            return False
        elif (bool(local.shelf), unsent, local.id) < (bool(arrival.shelf), False, arrival.id):
            kept, twin = local, arrival
        else:
            kept, twin = arrival, local
        shelf = {"name": "archive", **({"shelvedFrom": twin.shelf} if twin.shelf else {})}
        changes = {
            "shelf": shelf,
            "meta.shelved": dates.stamp(self._holding.now),
            "meta.mergedInto": kept.id,
        }
        self._set(twin.id, revised(self._item(twin.id), {}, changes, 0))
        return twin is arrival

    def _keep(self, loser: Version, memory: Memory) -> None:
        """Put a text in the inbox, as a proposal for the memory that no longer has it."""
        key = fields.copy_id(memory.id, loser)
        if key in self._state:
            return
        when = dates.stamp(loser.at)
        meta = Meta(
            dismissed=memory.meta.dismissed,
            created=when,
            shelved=when,
            revises=memory.id,
            revises_digest=digest(memory.text),
            conflict=True,
        )
        home = memory.home and memory.home._replace(folder_name=None)
        copy = Memory(key, "", meta, home, "inbox").with_text(loser.value)
        self._set(key, observe(copy, {}, (), {}, loser.at, loser.at))

    def _plan_memory(self, key: str, plan: Plan) -> None:
        wanted = self._memory(key)
        present = self._read(key).memory if key in self._rows else None
        if wanted is None:
            was_known = key in self._base and not memory_of(
                key, decode(self._base[key]), self._base
            )
            if present or not (was_known or key in self._holding.tombstones):
                heads = self._item(key)["text"].heads
                plan.purges[key] = max(head.at for head in heads if head.value is None)
        elif present is None:
            plan.puts.append(wanted)
            plan.conflicts += wanted.meta.conflict and wanted.shelf == "inbox"
        elif values_of(wanted) != values_of(present):
            old = present.meta
            meta = evolve(
                wanted.meta,
                origin=old.origin,
                origin_key=old.origin_key,
                origin_digest=old.origin_digest,
            )
            plan.puts.append(evolve(wanted, meta=meta))
            if wanted.text != present.text:
                self._arrived.add(key)

    def _plan_place(self, key: str, plan: Plan) -> None:
        item, is_folder = self._open[key], key.startswith("folder:")
        names = ("name", "order" if is_folder else "linkedTo")
        wanted = {
            name: value for name in names if (value := item.get(name, EMPTY).value) is not None
        }
        if is_folder and "name" not in wanted:
            wanted = {}
            if name_in(key) in self._holding.fixed_folders:
                self._held.add(key)
                return
        if wanted != self._holding.places.get(key, {}):
            plan.places[key] = wanted

    def _item(self, key: str) -> Item:
        return self._open[key] if key in self._open else decode(self._state.get(key))

    def _memory(self, key: str) -> Memory | None:
        return memory_of(key, self._item(key), self._state)

    def _set(self, key: str, item: Item) -> None:
        self._open[key], self._state[key] = item, encode(item)


def _is_setback(memory: Memory, base: Item) -> bool:
    """Whether an older text came back without Memark, as from an editor's stale buffer."""
    mark, updated = fingerprint(memory.text), memory.meta.updated
    return any(stamp.startswith(mark) for stamp in base["text"].past) and (
        updated is None or base.get("meta.updated", EMPTY).has_held(updated)
    )


def _stands(memory: Memory) -> bool:
    return memory.shelf in (None, "inbox") and not memory.meta.revises


def _likeness(row: Row) -> _Likeness:
    return row.text_digest[:FINGERPRINT], row.project, row.day


def _occurrence(item: Item) -> int:
    return item.get("occurrence", EMPTY).value or 0
