"""The merge, for both transports. It is pure: values in, values out.

It records what changed on this device since the sync base, joins that with the remote, resolves
conflicts as every other device would, and plans the changes that make the library match.
"""

from collections import ChainMap
from collections.abc import Iterable

from attrs import evolve

from memark.store.clock import LONGEST_GAP
from memark.store.tombstones import Tombstone
from memark.sync.merge import fields, resolve, review
from memark.sync.merge.fields import folder_key, is_memory, memory_of, name_in, values_of
from memark.sync.merge.items import differences, is_purged, join, observe, revised, with_purge
from memark.sync.merge.model import LocalSnapshot, Plan, Row, SyncBase
from memark.sync.merge.register import EMPTY, FINGERPRINT, Register, Version, fingerprint
from memark.sync.merge.state import Item, State, decode, encode, may_have_conflict
from memark.sync.merge.working_state import MergeState, TextKey, occurrence, text_key
from memark.text.memory import Memory


def merge(sync_base: SyncBase, local: LocalSnapshot, remote: State) -> tuple[SyncBase, Plan]:
    """The plan for the library, and the sync base to save once the plan is carried out."""
    work = MergeState(sync_base.items, local, remote)
    merger = _Merge(sync_base, work)
    merger.note_memories()
    merger.note_absences()
    merger.note_places()
    merger.join_remote()
    review.limit_acceptances(work)
    resolve.resolve_all(work)
    plan = merger.plan()
    return merger.sync_base(plan), plan


def join_states(states: list[State]) -> State:
    """Combine the uploads that devices leave when they sync at the same moment."""
    joined, keys = dict(states[0]) if states else {}, ChainMap(*states)
    for state in states[1:]:
        for key, line in state.items():
            if joined.setdefault(key, line) != line:
                one, other = fields.checked(key, joined[key]), fields.checked(key, line)
                both = review.drop_missed(one, other), review.drop_missed(other, one)
                joined[key] = encode(join(key, *both, keys))
    return joined


class _Merge:
    def __init__(self, sync_base: SyncBase, work: MergeState) -> None:
        self._old, self._work = sync_base, work
        self._base, self._theirs, self._remote = work.base, work.theirs, work.remote
        self._touched, self._excluded = work.touched, work.excluded
        self._local, self._rows = work.local, work.local.rows
        self._read = work.read
        self._arrived = set(sync_base.arrived)
        self._restored_folders: set[str | None] = set()
        self._occurrences: dict[TextKey, int] = {}

    def note_memories(self) -> None:
        signatures, local_only = self._old.signatures, self._local.local_only
        for key, row in self._rows.items():
            if row.project in local_only:
                self._excluded.add(key)
            elif signatures.get(key) != row.signature:
                self._note_memory(key, row)

    def note_absences(self) -> None:
        """Only a tombstone deletes. A memory that is absent without one is put back."""
        tombstones = self._local.tombstones
        for key in sorted((self._base.keys() | self._theirs.keys()) - self._rows.keys()):
            if not is_memory(key):
                continue
            item = self._work.item(key) if key in self._base else self._theirs[key]
            memory = memory_of(key, item, self._base if key in self._base else self._remote)
            tombstone = tombstones.get(key)
            if memory is None:
                if tombstone and self._was_sent_by_copy(key, item, tombstone):
                    self._purge(key, item, tombstone)
            elif memory.home and memory.home.project in self._local.local_only:
                self._excluded.add(key)
            elif tombstone and key in self._base:
                self._purge(key, item, tombstone)
            elif tombstone and (
                _heads_of(item["text"], tombstone) or not _has_had(item, tombstone)
            ):
                # Without ancestry, another text of the remote's could be old or an unseen edit.
                resolve.purge_and_keep_copies(self._work, key, tombstone)
            elif key in self._base:
                self._touched[key] = item
                if memory.home and not memory.shelf:
                    self._restored_folders.add(memory.home.folder)

    def note_places(self) -> None:
        local = self._local
        self._excluded.update(map(fields.project_key, local.local_only))
        self._excluded.update(map(folder_key, local.private_folders))
        known = {key for key in self._base if key.startswith("folder:")}
        for key in (known | local.places.keys()) - self._excluded:
            item = self._work.item(key)
            if key in local.places:
                names = ("name", "order" if key.startswith("folder:") else "linkedTo")
                before = {name: item.get(name, EMPTY).value for name in names}
                changes = differences(before, local.places[key])
            elif name_in(key) in self._restored_folders:
                self._touched[key], changes = item, {}
            else:
                changes = {"name": None} if item.get("name", EMPTY).value else {}
            if changes:
                self._work.set(key, revised(item, self._theirs.get(key, {}), changes, local.now))

    def join_remote(self) -> None:
        self._excluded.update(filter(self._expired_too_early, self._theirs))
        # The winner among several texts can change when a conflict copy arrives as another item.
        contested = {key for key, line in self._base.items() if may_have_conflict(line)}
        keys = ChainMap(self._base, self._remote)
        for key in (self._theirs.keys() | self._touched.keys() | contested) - self._excluded:
            ours, theirs = self._work.item(key), self._theirs.get(key, {})
            self._work.set(key, join(key, ours, theirs, keys))
            if key in self._rows and is_purged(theirs):
                review.limit_revival(self._work, key, ours)
        for key in [key for key in self._theirs if key in self._touched and key not in self._rows]:
            memory = self._work.memory(key)
            if memory and memory.home and memory.home.project in self._local.local_only:
                self._excluded.add(key)
                del self._touched[key]

    def plan(self) -> Plan:
        plan = Plan()
        for key in sorted(
            self._touched, key=lambda key: fields.arrival_order(key, self._touched[key])
        ):
            if is_memory(key):
                self._plan_memory(key, plan)
            elif key.startswith(("folder:", "project:")):
                self._plan_place(key, plan)
        plan.excluded = frozenset(self._excluded)
        plan.received = len(plan.puts) + len(plan.purges.keys() & self._rows.keys())
        return plan

    def sync_base(self, plan: Plan) -> SyncBase:
        base, ahead = self._work.state, {}
        for key in self._excluded:
            if (line := self._base.get(key)) != self._remote.get(key):
                ahead[key] = self._remote.get(key)
            if line is None:
                base.pop(key, None)
            else:
                base[key] = line
        unsure = {*self._excluded, *plan.purges, *(memory.id for memory in plan.puts)}
        signatures = {key: row.signature for key, row in self._rows.items() if key not in unsure}
        return SyncBase(base, ahead, signatures, frozenset(self._arrived - plan.purges.keys()))

    def _purge(self, key: str, item: Item, tombstone: Tombstone) -> None:
        texts, theirs = item["text"], self._theirs.get(key, {}).get("text", EMPTY)
        same = _heads_of(theirs, tombstone)  # the remote's edit is the very text that was purged
        if same and (same == theirs.filled or not _has_had(item, tombstone)):
            texts = texts.join(theirs._replace(heads=same))
        self._work.set(key, with_purge({**item, "text": texts}, tombstone.at))

    def _expired_too_early(self, key: str) -> bool:
        """Whether a device whose clock is far ahead has purged a memory that is in the trash here.

        The purge waits, so the memory can be restored until it expires on this device.
        """
        row, theirs = self._rows.get(key), self._theirs[key]
        if not (row and row.shelf == "trash" and is_purged(theirs)):
            return False
        # A purge is dated after the text that it replaces, even if that text's date is wrong.
        ours = self._work.item(key).get("text", EMPTY).heads
        latest = max([self._local.now, *(head.at for head in ours)])
        return all(head.at > latest + LONGEST_GAP for head in theirs["text"].heads)

    def _was_sent_by_copy(self, key: str, purged: Item, tombstone: Tombstone) -> bool:
        """Whether a copy of this library has sent the purged text, without knowing of the purge.

        The digest of a text that was never sent stays here, since it may be that of a secret.
        A text that was sent can only be back because somebody chose it again.
        """
        theirs = self._theirs.get(key, {}).get("text", EMPTY)
        return (
            bool(_heads_of(theirs, tombstone))
            and not _has_had(purged, tombstone)
            and any(head.id not in theirs.past for head in purged["text"].heads)
        )

    def _note_memory(self, key: str, row: Row) -> None:
        memory, changed, excluded = self._read(key)
        if excluded not in (None, "secret"):
            self._excluded.add(key)
            return
        base, theirs = self._work.item(key), self._theirs.get(key, {})
        item = observe(memory, base, self._base, theirs, changed, self._local.now)
        item = self._with_accepted_copy(memory, item, theirs.get("text", EMPTY), changed)
        if item == base:
            return
        if excluded:  # an unchanged memory with a secret can still receive the edit that removes it
            self._excluded.add(key)
            return
        if stale := self._outdated_version(memory, base):
            self._touched[key] = base
            resolve.keep_as_conflict(
                self._work, stale._replace(at=int(changed)), self._work.memory(key) or memory
            )
            return
        item = review.note_review_state(memory, base, item, theirs, self._local.now)
        if "order" not in item and "order" not in theirs:
            firsts = {"order": len(self._work.state) + 1, "occurrence": self._occurrence(key, row)}
            item = revised(item, {}, firsts, 0)
        self._work.set(key, item)
        if item.get("text") != base.get("text"):
            self._arrived.discard(key)

    def _with_accepted_copy(self, memory: Memory, item: Item, theirs: Register, at: float) -> Item:
        """Add a version if the user accepted the text from a conflict that the sync base missed.

        Under its old version id the text could lose again or be purged, and its copy is gone.
        """
        ours, text, prefix = item.get("text", EMPTY), memory.text, fingerprint(memory.text)

        def removed_copies(version_ids: Iterable[str]) -> list[str]:
            keys = (
                fields.copy_id(memory.id, version_id)
                for version_id in version_ids
                if version_id.startswith(prefix)
            )
            found = ((key, self._local.tombstones.get(key)) for key in keys)
            return [
                key for key, gone in found if gone and gone.digest[:FINGERPRINT] in ("", prefix)
            ]

        missed = removed_copies(theirs.ids - ours.ids)
        if all(head.value != text for head in ours.heads) and not all(
            is_purged(decode(self._remote.get(key))) for key in missed
        ):
            ours = ours.rewrite(text, at, theirs, "taken back")
        known = decode(self._base.get(memory.id)).get("text", EMPTY).ids
        while any(
            key not in self._base or head.id not in known
            for head in ours.heads
            for key in removed_copies([head.id])
        ):
            ours = ours.rewrite(text, at, EMPTY, "taken back")
        return {**item, "text": ours} if ours.heads else item

    def _outdated_version(self, memory: Memory, base: Item) -> Version | None:
        """An older text that came back without Memark, as from a stale buffer or an old backup.

        That is not an edit, unless it only reverses by hand what was typed by hand on this device.
        """
        prefix, dated = fingerprint(memory.text), base.get("meta.updated", EMPTY)
        version_ids = sorted(old for old in base.get("text", EMPTY).past if old.startswith(prefix))
        current = fields.winner(memory.id, base, self._base)
        if not (version_ids and current) or current.value == memory.text:
            return None
        if memory.meta.updated and not dated.has_held(memory.meta.updated):
            return None
        if memory.meta.updated == dated.value and memory.id not in self._arrived:
            return None
        return None if self._local.wrote(memory) else Version(version_ids[0], 0, memory.text)

    def _occurrence(self, key: str, row: Row) -> int | None:
        """Number the copies of a text that one device made on purpose, which are not duplicates."""
        kind = text_key(row)
        if key in self._base or len(group := self._work.by_text.get(kind, [])) < 2:
            return None
        if kind not in self._occurrences:
            known = (self._theirs.get(other) or decode(self._base.get(other)) for other in group)
            self._occurrences[kind] = max(map(occurrence, filter(None, known)), default=-1)
        self._occurrences[kind] += 1
        return self._occurrences[kind] or None

    def _plan_memory(self, key: str, plan: Plan) -> None:
        wanted = self._work.memory(key)
        present = self._read(key).memory if key in self._rows else None
        if wanted is None:
            was_known = key in self._base and not memory_of(
                key, decode(self._base[key]), self._base
            )
            if present or not (was_known or key in self._local.tombstones):
                heads = self._work.item(key)["text"].heads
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
        item, is_folder = self._touched[key], key.startswith("folder:")
        names = ("name", "order" if is_folder else "linkedTo")
        wanted = {
            name: value for name in names if (value := item.get(name, EMPTY).value) is not None
        }
        if is_folder and "name" not in wanted:
            wanted = {}
            if name_in(key) in self._local.fixed_folders:
                self._excluded.add(key)
                return
        if wanted != self._local.places.get(key, {}):
            plan.places[key] = wanted


def _heads_of(field: Register, tombstone: Tombstone) -> tuple[Version, ...]:
    prefix = tombstone.digest[:FINGERPRINT]
    return tuple(head for head in field.filled if head.id[:FINGERPRINT] == prefix)


def _has_had(item: Item, tombstone: Tombstone) -> bool:
    """Whether the item ever had the purged text. A tombstone with no digest matches any."""
    return any(
        version_id.startswith(tombstone.digest[:FINGERPRINT]) for version_id in item["text"].ids
    )
