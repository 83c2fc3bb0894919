"""The merge, for both transports. It is pure: values in, values out.

It notes what was done on this device since the ledger's base, joins that with the remote, settles
what is left open in a way that every device would, and plans what the library must do to match.
"""

from collections.abc import Iterable
from functools import cache

from attrs import evolve

from memark.store.tombstones import Tombstone
from memark.sync.merge import fields, resolve
from memark.sync.merge.fields import folder_key, is_memory, memory_of, name_in, values_of
from memark.sync.merge.items import differences, is_purged, join, observe, revised, with_purge
from memark.sync.merge.model import Holding, Ledger, Plan, Row
from memark.sync.merge.register import EMPTY, FINGERPRINT, Register, Version, fingerprint
from memark.sync.merge.state import Item, State, decode, encode, may_have_rivals
from memark.sync.merge.working_state import Joint, Likeness, likeness, occurrence
from memark.text.ids import digest
from memark.text.memory import Memory


def merge(ledger: Ledger, holding: Holding, remote: State) -> tuple[Ledger, Plan]:
    """The plan for the library, and the ledger that holds once it has been carried out."""
    joint = Joint(ledger.base, holding, remote)
    work = _Merge(ledger, joint)
    work.note_memories()
    work.note_absences()
    work.note_places()
    work.join_remote()
    resolve.settle(joint)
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
    def __init__(self, ledger: Ledger, joint: Joint) -> None:
        self._old, self._joint = ledger, joint
        self._base, self._theirs, self._remote = joint.base, joint.theirs, joint.remote
        self._open, self._held = joint.open, joint.held
        self._holding, self._rows = joint.holding, joint.holding.rows
        self._read = cache(joint.holding.read)
        self._arrived = set(ledger.arrived)
        self._restored_folders: set[str | None] = set()
        self._occurrences: dict[Likeness, int] = {}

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
            item = self._joint.item(key) if key in self._base else self._theirs[key]
            memory = memory_of(key, item, self._base if key in self._base else self._remote)
            tombstone = tombstones.get(key)
            if memory is None:
                if tombstone and self._is_back(key, item, tombstone):
                    self._purge(key, item, tombstone)
            elif memory.home and memory.home.project in self._holding.local_only:
                self._held.add(key)
            elif tombstone and (key in self._base or tombstone.digest == digest(memory.text)):
                self._purge(key, item, tombstone)
            elif tombstone and not _has_had(item, tombstone):
                # Without ancestry, the remote's text could be an older one or an unseen edit.
                resolve.purge_in_doubt(self._joint, key, tombstone.at)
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
            item = self._joint.item(key)
            if key in holding.places:
                names = ("name", "order" if key.startswith("folder:") else "linkedTo")
                before = {name: item.get(name, EMPTY).value for name in names}
                changes = differences(before, holding.places[key])
            elif name_in(key) in self._restored_folders:
                self._open[key], changes = item, {}
            else:
                changes = {"name": None} if item.get("name", EMPTY).value else {}
            if changes:
                self._joint.set(key, revised(item, self._theirs.get(key, {}), changes, holding.now))

    def join_remote(self) -> None:
        # Which of several texts counts can change with no change to their item, as a copy arrives.
        contested = {key for key, line in self._base.items() if may_have_rivals(line)}
        for key in (self._theirs.keys() | self._open.keys() | contested) - self._held:
            self._joint.set(key, join(key, self._joint.item(key), self._theirs.get(key, {})))
        for key in [key for key in self._theirs if key in self._open and key not in self._rows]:
            memory = self._joint.memory(key)
            if memory and memory.home and memory.home.project in self._holding.local_only:
                self._held.add(key)
                del self._open[key]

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
        base, ahead = self._joint.state, {}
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

    def _purge(self, key: str, item: Item, tombstone: Tombstone) -> None:
        texts, theirs = item["text"], self._theirs.get(key, {}).get("text", EMPTY)
        same = _heads_of(theirs, tombstone)  # the remote's edit is the very text that was purged
        if same and (same == theirs.filled or not _has_had(item, tombstone)):
            texts = texts.join(theirs._replace(heads=same))
        self._joint.set(key, with_purge({**item, "text": texts}, tombstone.at))

    def _is_back(self, key: str, purged: Item, tombstone: Tombstone) -> bool:
        """Whether a copy of this library has sent the purged text, without knowing of the purge.

        The digest of a text that was never sent stays here, since it may be that of a secret.
        A text that was sent can only be back because somebody chose it again.
        """
        theirs = self._theirs.get(key, {}).get("text", EMPTY)
        return (
            bool(_heads_of(theirs, tombstone))
            and not _has_had(purged, tombstone)
            and any(head.stamp not in theirs.past for head in purged["text"].heads)
        )

    def _note_memory(self, key: str, row: Row) -> None:
        memory, changed, withheld = self._read(key)
        if withheld not in (None, "secret"):
            self._held.add(key)
            return
        base, theirs = self._joint.item(key), self._theirs.get(key, {})
        item = observe(memory, base, self._base, theirs, changed, self._holding.now)
        item = self._with_taking_back(memory, item, theirs.get("text", EMPTY), changed)
        if item == base:
            return
        if withheld:  # one that came with its secret can still receive the edit that removes it
            self._held.add(key)
            return
        if stale := self._setback(memory, base):
            self._open[key] = base
            resolve.keep(
                self._joint, stale._replace(at=int(changed)), self._joint.memory(key) or memory
            )
            return
        if "order" not in item and "order" not in theirs:
            firsts = {"order": len(self._joint.state) + 1, "occurrence": self._occurrence(key, row)}
            item = revised(item, {}, firsts, 0)
        self._joint.set(key, item)
        if item.get("text") != base.get("text"):
            self._arrived.discard(key)

    def _with_taking_back(self, memory: Memory, item: Item, theirs: Register, at: float) -> Item:
        """With a new version, if its text lost a conflict that the ledger missed, and was accepted.

        Under its old stamp the text could lose again or be purged, and its copy is gone.
        """
        ours, text, mark = item.get("text", EMPTY), memory.text, fingerprint(memory.text)

        def removed_copies(stamps: Iterable[str]) -> list[str]:
            keys = (fields.copy_id(memory.id, each) for each in stamps if each.startswith(mark))
            return [key for key in keys if key in self._holding.tombstones]

        missed = removed_copies(theirs.stamps - ours.stamps)
        if all(head.value != text for head in ours.heads) and not all(
            is_purged(decode(self._remote.get(key))) for key in missed
        ):
            ours = ours.rewrite(text, at, theirs, "taken back")
        while any(key not in self._base for key in removed_copies(h.stamp for h in ours.heads)):
            ours = ours.rewrite(text, at, EMPTY, "taken back")
        return {**item, "text": ours} if ours.heads else item

    def _setback(self, memory: Memory, base: Item) -> Version | None:
        """An older text that came back without Memark, as from a stale buffer or an old backup.

        It is no edit, unless it only reverses by hand what was typed by hand on this device.
        """
        mark, dated = fingerprint(memory.text), base.get("meta.updated", EMPTY)
        stamps = sorted(each for each in base.get("text", EMPTY).past if each.startswith(mark))
        current = fields.winner(memory.id, base, self._base)
        if not (stamps and current) or current.value == memory.text:
            return None
        if memory.meta.updated and not dated.has_held(memory.meta.updated):
            return None
        if memory.meta.updated == dated.value and memory.id not in self._arrived:
            return None
        return None if self._holding.wrote(memory) else Version(stamps[0], 0, memory.text)

    def _occurrence(self, key: str, row: Row) -> int | None:
        """Counts the copies of a text that one device has made on purpose, which are no twins."""
        kind = likeness(row)
        if key in self._base or len(group := self._joint.alike.get(kind, [])) < 2:
            return None
        if kind not in self._occurrences:
            known = (self._theirs.get(each) or decode(self._base.get(each)) for each in group)
            self._occurrences[kind] = max(map(occurrence, filter(None, known)), default=-1)
        self._occurrences[kind] += 1
        return self._occurrences[kind] or None

    def _plan_memory(self, key: str, plan: Plan) -> None:
        wanted = self._joint.memory(key)
        present = self._read(key).memory if key in self._rows else None
        if wanted is None:
            was_known = key in self._base and not memory_of(
                key, decode(self._base[key]), self._base
            )
            if present or not (was_known or key in self._holding.tombstones):
                heads = self._joint.item(key)["text"].heads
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


def _heads_of(field: Register, tombstone: Tombstone) -> tuple[Version, ...]:
    mark = tombstone.digest[:FINGERPRINT]
    return tuple(head for head in field.filled if head.stamp[:FINGERPRINT] == mark)


def _has_had(item: Item, tombstone: Tombstone) -> bool:
    """Also true of a tombstone that came by sync, which has no digest."""
    return any(stamp.startswith(tombstone.digest[:FINGERPRINT]) for stamp in item["text"].stamps)
