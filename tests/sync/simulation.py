"""Seeded histories of three devices. To run many: python -m tests.sync.simulation 10000

Each title and each body that somebody writes is a word that is used once. At the end the devices
must agree, each word must be somewhere or have been knowingly removed, and a purge must hold
unless the memory was edited or restored without the purger knowing. `_may_return` has the limit.
"""

import contextlib
import random
import sys
import time
from collections import Counter, defaultdict
from types import SimpleNamespace
from unittest import mock

from attrs import evolve

from memark.messages import MemarkError
from memark.sync.merge.fields import values_of
from memark.sync.protocol import Fetched, Tally, exchange
from memark.sync.remotes.webdav.remote import Listed, Uploads
from memark.text import dates
from memark.text.ids import folder_id
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.types import Home
from tests.sync.devices import Model

DAY = 86400
MIGRATED = ("## Migrated\n\nfirst", "## Migrated too\n\nsecond")
ACTIONS = {
    "sync": 30, "add": 7, "edit": 12, "edit_by_hand": 7, "flag": 5, "move": 5, "shelve": 7,
    "restore": 4, "purge": 6, "take_back": 3, "folder": 5, "migrate": 2, "lose_state": 1,
    "copy": 1, "go_away": 1,
}  # fmt: skip


class Files:
    """A WebDAV folder, where anything can happen between two requests."""

    def __init__(self, meanwhile):
        self.files, self._meanwhile, self._missed = {}, meanwhile, False

    def connect(self):
        return Uploads(self)

    def listing(self):
        """It need not be of one moment, though two in a row do not both miss an upload."""
        names, whole = list(self.files), self._missed
        self._meanwhile()
        names = [name for name in self.files if whole or name in names]
        self._missed = len(names) < len(self.files)
        return [Listed(name, len(self.files[name]), 0) for name in names]

    def get(self, name):
        self._meanwhile()
        return self.files.get(name)

    def put(self, name, data):
        self.files[name] = data[: len(data) // 2]
        self._meanwhile()
        self.files[name] = data

    def move(self, name, to):
        self._meanwhile()
        self.files[to] = self.files.pop(name)
        self._meanwhile()

    def delete(self, name):
        self.files.pop(name, None)
        self._meanwhile()


class Branch:
    """A Git branch, which takes only a fast-forward."""

    def __init__(self, meanwhile):
        self._commits, self._meanwhile = [{}], meanwhile

    def connect(self):
        return self

    def fetch(self, token):
        self._meanwhile()
        tip = str(len(self._commits))
        return None if tip == token else Fetched(self._commits[-1], tip)

    def push(self, state, token):
        self._meanwhile()
        if token != str(len(self._commits)):
            return None
        self._commits.append(state)
        tip = str(len(self._commits))
        self._meanwhile()
        return tip


class History:
    def __init__(self, seed, devices=None):
        self.chance = random.Random(seed)
        self.upload_names = random.Random(seed)
        self.devices = devices or [Model(), Model(), Model()]
        self.remote = (Files if seed % 2 else Branch)(self._meanwhile)
        self.time, self.words, self.calm = 1_800_000_000, 0, False
        self.counts, self.log = Counter(), []
        self.written, self.removed, self.trashed = set(), set(), set()
        self.syncing, self.away, self.migrated = [], {}, set()
        # Who surely knows of which event. A sync that is cut short passes on more than this says.
        self.knows, self.published = [set(), set(), set()], set()
        self.rescues, self.restores = defaultdict(set), set()
        self.purges, self.copied, self.forgotten = {}, set(), set()
        self.copied_conflicts = set()

    def run(self, steps=60):
        # Uploads are read in the order of their random names, so those follow the seed too.
        with mock.patch(
            "memark.sync.remotes.webdav.remote.os",
            SimpleNamespace(urandom=self.upload_names.randbytes),
        ):
            return self._run(steps)

    def _run(self, steps):
        for _ in range(steps):
            self._act(self.chance.randrange(3), *self.chance.choices([*ACTIONS], ACTIONS.values()))
        self.calm = True
        for _ in range(4):
            if not sum(self.sync(who) for who in range(3)):
                break
        else:
            raise AssertionError("the devices never fall quiet")
        self._check()
        return self.counts

    def sync(self, who):
        """Returns whether anything changed."""
        device, tally = self.devices[who], Tally()
        sent, fetched = set(self.knows[who]), set(self.published)
        self.syncing.append(who)
        try:
            exchange(device.side(self._cut), self.remote.connect(), tally)
        except MemarkError as error:
            assert error.code in ("cut", "remote-busy"), error
            return True
        finally:
            self.syncing.pop()
        self.knows[who] |= fetched
        self.published |= sent
        self.counts["conflicts received"] += tally.conflicts
        if not self.calm and not self.syncing and self.chance.random() < 0.1:
            self._expire(who)
        return tally.uploaded or tally.received

    def add(self, who):
        self._add(
            who, f"## {self._word()}\n\n{self._word()}", self.chance.choice([None] * 4 + ["inbox"])
        )

    def migrate(self, who):
        if who not in self.migrated:
            self.migrated.add(who)
            known = {memory.text for memory in self.devices[who].memories().values()}
            for text in sorted(set(MIGRATED) - known):
                self._add(who, text, None)

    def edit(self, who):
        if memory := self._pick(who, None, "inbox", "archive"):
            meta = evolve(memory.meta, updated=dates.timestamp(self.devices[who].now))
            self.devices[who].put(evolve(memory, text=self._retype(who, memory), meta=meta))

    def edit_by_hand(self, who):
        if memory := self._pick(who, None):
            self.devices[who].edit_by_hand(memory, self._retype(who, memory))

    def flag(self, who):
        if memory := self._pick(who, None):
            tags = tuple(self.chance.sample("abc", self.chance.randrange(3)))
            meta = evolve(memory.meta, pinned=not memory.meta.pinned, tags=tags)
            self.devices[who].put(evolve(memory, meta=meta))

    def move(self, who):
        if memory := self._pick(who, None):
            folder = self.chance.choice([None, *sorted(self.devices[who].folders())])
            home = Home(self.chance.choice([None, "shop"]), folder)
            self.devices[who].put(evolve(memory, home=home))

    def shelve(self, who):
        if memory := self._pick(who, None, "inbox"):
            shelf = self.chance.choice(["trash", "trash", "archive"])
            self.trashed |= {memory.text} if shelf == "trash" else set()
            self.devices[who].put(evolve(memory, shelf=shelf))

    def restore(self, who):
        memory = self._pick(who, "inbox", "archive", "trash")
        if memory and not memory.meta.conflict:
            self.restores.add(event := self._event(who))
            self.rescues[memory.id].add(event)
            self.devices[who].put(evolve(memory, shelf=None, home=Home(memory.home.project)))

    def purge(self, who):
        if memory := self._pick(who, "trash", "archive") or self._pick(who, None, "inbox"):
            self.removed |= set(memory.text.split())
            self._purge(who, memory.id)

    def take_back(self, who):
        device, copy = self.devices[who], self._pick(who, "inbox")
        if copy and copy.meta.conflict and (target := device.memories().get(copy.meta.revises)):
            self.removed |= set(target.text.split()) - set(copy.text.split())
            self.rescues[target.id].add(self._event(who))
            meta = evolve(target.meta, updated=dates.timestamp(device.now))
            device.put(Memory(target.id, copy.text, meta, Home(target.home.project)))
            self._purge(who, copy.id)

    def folder(self, who):
        device, name = self.devices[who], self.chance.choice(["Work", "家", "Misc"])
        folders = device.folders()
        known = self.chance.choice([None, *sorted(folders)])
        if known and self.chance.random() < 0.5:
            device.delete_folder(known)
        elif name not in folders.values():
            device.set_folder(known or folder_id(name), name)

    def lose_state(self, who):
        self.devices[who].lose_state()
        self.forgotten |= self.knows[who]
        for event in self.knows[who] - self.published:
            self.purges.pop(event, None)  # its tombstone is gone, and may never have been sent

    def copy(self, who):
        """A device is retired after a last sync, and its successor starts as a copy of another."""
        other = (who + 1) % 3
        with self._undisturbed():
            self.sync(who)
            sent = self.remote.connect().fetch(None).state
        self.devices[who].become(self.devices[other])
        for key, memory in self.devices[who].memories().items():
            if memory.meta.conflict and key not in sent:  # made by a sync that was cut short
                self.copied_conflicts.add(key)
        self.forgotten |= self.knows[who]
        self.knows[who] = set(self.knows[other])
        self.copied |= self.knows[other] - self.published

    def go_away(self, who):
        self.away[who] = self.time + 200 * DAY

    def _act(self, who, action):
        self.time += self.chance.choice([1, 60, 20 * DAY])
        for number, device in enumerate(self.devices):
            device.now = self.time + (number - 1) * DAY
        if action != "sync" or self.away.get(who, 0) < self.time:
            self.counts[action] += 1
            self.log.append((who, action, len(self.syncing)))
            getattr(self, action)(who)

    def _meanwhile(self):
        self._cut()
        if self.calm or self.chance.random() > 0.12:
            return
        who = self.chance.randrange(3)
        if who in self.syncing:
            self._act(who, self.chance.choice(["edit", "edit_by_hand", "purge"]))
        else:
            self.counts["races"] += 1
            self._act(who, "sync")

    def _cut(self):
        if not self.calm and self.chance.random() < 0.04:
            self.counts["cuts"] += 1
            self.log.append("cut")
            raise MemarkError("cut", "The connection was cut, or the process was killed.")

    def _expire(self, who):
        """Tombstones go once a sync has sent them, however long another device stays away."""
        with self._undisturbed():
            self.sync(who)
        self.devices[who].forget_tombstones()
        self.forgotten |= self.knows[who]

    @contextlib.contextmanager
    def _undisturbed(self):
        self.calm = True
        yield
        self.calm = False

    def _add(self, who, text, shelf):
        key = f"mem_{self.chance.getrandbits(128):032x}"
        self.rescues[key].add(self._event(who))
        self.devices[who].put(Memory(key, text, Meta(), Home(), shelf))

    def _purge(self, who, key):
        text = self.devices[who].memories()[key].text
        self.purges[self._event(who)] = key, text, frozenset(self.knows[who])
        self.devices[who].purge(key)

    def _pick(self, who, *shelves):
        memories = self.devices[who].memories()
        keys = sorted(key for key, memory in memories.items() if memory.shelf in shelves)
        return memories[self.chance.choice(keys[:3])] if keys else None

    def _retype(self, who, memory):
        title, body = memory.text.split("\n\n")
        part = self.chance.choice(["title", "body", "both"])
        title = title if part == "body" else f"## {self._word()}"
        text = f"{title}\n\n{body if part == 'title' else self._word()}"
        self.removed |= set(memory.text.split()) - set(text.split())
        self.rescues[memory.id].add(self._event(who))
        return text

    def _word(self):
        self.words += 1
        self.written.add(word := f"w{self.words}w")
        return word

    def _event(self, who):
        self.knows[who].add(event := object())
        return event

    def _check(self):
        first, *others = self.devices
        memories, folders = first.memories(), first.folders()
        expected = {key: values_of(memory) for key, memory in memories.items()}
        for other in others:
            assert {key: values_of(each) for key, each in other.memories().items()} == expected
            assert other.folders() == folders
        present = {word for memory in memories.values() for word in memory.text.split()}
        assert not (lost := self.written - present - self.removed), f"{lost} was lost"
        for memory in memories.values():
            assert memory.shelf != "trash" or memory.text in self.trashed, "an edit was trashed"
            assert memory.shelf or memory.home.folder in (None, *folders)
        for event, (key, text, known) in self.purges.items():
            if key in memories and not self.rescues[key] - known:
                assert self._may_return(event, text, memories[key]), f"{key} came back"
                self.counts["returned from a copy"] += 1
        assert len(set(folders.values())) == len(folders)

    def _may_return(self, purge, text, memory):
        """An unsent change that was copied with a library is each copy's own.

        The other copy's looks like a new one, unless a tombstone that is still kept names its text.
        """
        if memory.id in self.copied_conflicts and purge in self.forgotten:
            return True
        copied = self.rescues[memory.id] & self.copied
        return copied and (memory.text != text or copied & self.restores or purge in self.forgotten)


def main(count, first=0):
    totals, began = Counter(), time.process_time()
    for seed in range(first, first + count):
        try:
            totals += History(seed).run()
        except Exception as error:
            totals["FAILED"] += 1
            print(f"seed {seed}: {error!r}"[:300], flush=True)
    print(f"{count} histories in {time.process_time() - began:.0f} s of CPU time: {dict(totals)}")
    return totals["FAILED"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:] or ["10000"])))
