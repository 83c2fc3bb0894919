"""Devices for the simulation: one that keeps its library in memory, and one with real files."""

import os
import shutil
from dataclasses import dataclass, field

from attrs import evolve

from memark.index import filters
from memark.library.library import Library
from memark.library.lifecycle.old_versions import for_review
from memark.library.lifecycle.vanished import last_known
from memark.store.tombstones import Tombstone
from memark.sync.local.replica import LibraryReplica
from memark.sync.merge.fields import folder_key, name_in
from memark.sync.merge.merge import merge
from memark.sync.merge.model import LocalMemory, LocalSnapshot, Row, SyncBase
from memark.sync.protocol import Cursor
from memark.sync.remotes.address import Address
from memark.text.ids import digest
from memark.text.types import Home

ADDRESS = Address("webdav", "simulated")


@dataclass
class Model:
    """A library as values, under the product's own merge and order of steps."""

    now: float = 0
    records: dict = field(default_factory=dict)
    places: dict = field(default_factory=dict)
    tombstones: dict = field(default_factory=dict)
    sync_base: SyncBase = field(default_factory=SyncBase)
    ended: tuple = (Cursor(), None)
    revision: int = 0
    versions: dict = field(default_factory=dict)
    """By id, the earlier live versions, each with whether Memark has changed the memory since."""

    def memories(self):
        return {key: local.memory for key, (local, _) in self.records.items()}

    def folders(self):
        return {name_in(key): values["name"] for key, values in self.places.items()}

    def put(self, memory, *, by_hand=False):
        self.revision += 1
        self._note_version(memory.id, by_hand)
        old = self.records.get(memory.id, [None])[0]
        changed = old.changed if old and old.memory.text == memory.text else self.now
        home = memory.home
        row = Row(
            str(self.revision), digest(memory.text), memory.shelf, home.project, home.folder, None
        )
        self.records[memory.id] = LocalMemory(memory, changed), row

    def edit_by_hand(self, memory, text):
        self.put(evolve(memory, text=text), by_hand=True)

    def read_file(self):
        """What stands in MEMORY.md."""
        return {key: memory for key, memory in self.memories().items() if in_main_file(memory)}

    def write_file(self, saved):
        """Put an earlier MEMORY.md back. This follows `index.old_versions`, which `Real` uses."""
        present = self.memories()
        changed = [old for key, old in saved.items() if present.get(key) != old]
        is_old_file = any(self._shows_old_file(old, present.get(old.id)) for old in changed)
        for old in changed:
            current = present.get(old.id)
            if is_old_file and (self._was_replaced(old) or (current and in_main_file(current))):
                proposal_id = "mem_" + digest(f"{old.id} {self.now}")[:32]
                for memory in filter(None, for_review(old, current, self.now, proposal_id)):
                    self.put(memory)
            else:
                self.put(old, by_hand=True)
        for key, memory in present.items():
            if in_main_file(memory) and key not in saved:
                self.put(evolve(memory, shelf="trash"), by_hand=True)

    def _shows_old_file(self, old, current):
        differs = not (current and in_main_file(current)) or current.text != old.text
        return self._was_replaced(old) and (differs or current.meta.when != old.meta.when)

    def _was_replaced(self, old):
        return self.versions.get(old.id, {}).get(_content(old), False)

    def _note_version(self, key, by_hand):
        if key in self.records:
            old, known = self.records[key][0].memory, self.versions.get(key, {})
            known = {**known, _content(old): False} if in_main_file(old) else known
            self.versions[key] = known if by_hand else dict.fromkeys(known, True)

    def purge(self, key):
        self.revision += 1
        self._note_version(key, by_hand=False)
        self.tombstones[key] = Tombstone(self.now, self.records.pop(key)[1].text_digest)

    def set_folder(self, folder, name):
        self.revision += 1
        self.places[folder_key(folder)] = {"name": name, "order": 1}

    def delete_folder(self, folder):
        self.revision += 1
        del self.places[folder_key(folder)]
        for memory in self.memories().values():
            if memory.home.folder == folder and not memory.shelf:
                self.put(evolve(memory, home=Home(memory.home.project)))

    def forget_tombstones(self):
        self.tombstones = {}

    def lose_state(self):
        self.tombstones, self.sync_base, self.ended = {}, SyncBase(), (Cursor(), None)

    def become(self, other):
        vars(self).update(vars(other))
        self.records, self.places = dict(other.records), dict(other.places)
        self.tombstones, self.versions = dict(other.tombstones), dict(other.versions)

    def replica(self, before_saving):
        self._before_saving = before_saving
        return self

    def change_token(self):
        return str(self.revision)

    def cursor(self):
        return self.ended[0]

    def remote_at_cursor(self):
        return self.sync_base.merged if self.ended[1] is self.sync_base else None

    def merge_remote(self, remote):
        token, records = self.change_token(), dict(self.records)
        rows = {key: row for key, (_, row) in records.items()}
        snapshot = LocalSnapshot(
            self.now, rows, lambda key: records[key][0], self.tombstones, self.places
        )
        sync_base, plan = merge(self.sync_base, snapshot, remote)
        for key, values in plan.places.items():
            if values:
                self.set_folder(name_in(key), values["name"])
            else:
                self.delete_folder(name_in(key))
        for memory in plan.puts:
            self.put(memory)
            self.tombstones.pop(memory.id, None)
        for key in plan.purges.keys() & self.records.keys():
            self.purge(key)
        self._before_saving()
        self.sync_base = sync_base
        return sync_base, plan, token

    def finish(self, cursor):
        self.ended = cursor, self.sync_base


def _content(memory):
    meta = memory.meta
    return memory.text, meta.updated, meta.pinned, meta.tags, meta.when


def in_main_file(memory):
    return memory.shelf is None and memory.home == Home()


class Real:
    def __init__(self, root):
        self.root, self.now = root, 0
        self.library = Library(str(root))

    def memories(self):
        self.library.refresh()
        return {
            entry.id: last_known(entry) for entry in self.library.index.select(filters.UNSHADOWED)
        }

    def folders(self):
        self.library.refresh()
        return {folder.id: folder.name for folder in self.library.index.folders()}

    def put(self, memory):
        with self.library.change("test") as change:
            change.put(memory)

    def edit_by_hand(self, memory, text):
        file = self.root / self.library.index.get(memory.id).path
        above, anchor, below = file.read_text().partition(f"memory:{memory.id}")
        file.write_text(above + anchor + below.replace(memory.text, text, 1))
        os.utime(file, (self.now, self.now))

    def read_file(self):
        return (self.root / "MEMORY.md").read_bytes()

    def write_file(self, saved):
        self.library.refresh()
        (self.root / "MEMORY.md").write_bytes(saved)

    def purge(self, key):
        with self.library.change("test") as change:
            change.purge(change.index.get(key))

    def set_folder(self, folder, name):
        with self.library.change("test") as change:
            known = change.placement.folders.get(folder)
            change.placement.add_folder(folder, name, 1)
            for path in known.paths if known else ():
                change.set_header(path, {"name": name})
            if not known:
                change.placement.file_for(Home(folder=folder), None)

    def delete_folder(self, folder):
        with self.library.change("test") as change:
            for entry in change.index.select(filters.having(folder=folder, shelf=None)):
                change.put(evolve(last_known(entry), home=Home(entry.project)))
            change.direct.vacated += change.placement.folders[folder].paths

    def forget_tombstones(self):
        with self.library.change("test") as change:
            change.tombstones.clear()

    def lose_state(self):
        self.library.index.close()
        shutil.rmtree(self.root / ".state", ignore_errors=True)

    def become(self, other):
        for device in (self, other):
            device.library.layout.create()
            device.library.index.close()
        shutil.rmtree(self.root)
        shutil.copytree(other.root, self.root)

    def replica(self, before_saving):
        replica = LibraryReplica(self.library, ADDRESS)
        save = replica._store.save
        replica._store.save = lambda sync_base: (before_saving(), save(sync_base))
        return replica
