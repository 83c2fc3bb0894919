"""Performing a history's actions, and checking its invariants.

Each title and each body is a word that is written only once. At the end the devices must agree,
each word must be somewhere unless a user removed it, and a purge must hold unless the memory was
edited or restored without the purging device knowing. `_may_return` states the exceptions.

After every sync, each word and each trigger of a live memory must have been accepted or typed by a
user. An edit of a pending memory stands for a second import, whose text nobody has read.
"""

import random
from collections import Counter, defaultdict
from types import SimpleNamespace
from unittest import mock

from attrs import evolve

from memark.library.lifecycle.shelf_state import is_pending
from memark.messages import MemarkError
from memark.sync.merge.fields import values_of
from memark.sync.protocol import Counts, exchange
from memark.text import dates
from memark.text.ids import folder_id
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.types import Home, When
from tests.sync.simulation.devices import Model, in_main_file
from tests.sync.simulation.remotes import Branch, Files

DAY = 86400
DEVICES = "abc"
NONE = "-"


class ImpossibleActionError(Exception):
    """A script names a memory or an interruption point that the history does not reach."""


class History:
    def __init__(self, devices=None):
        self.devices = dict(zip(DEVICES, devices or [Model(), Model(), Model()], strict=True))
        self.server = Branch(self._interrupt)
        self.time = 1_800_000_000
        self.counts = Counter()
        self.syncing = []
        """The devices whose sync is under way, the innermost last."""
        self._running = []
        self._names = {}
        self._written, self._removed, self._trashed = set(), set(), set()
        # Which device is sure to know of which event. An interrupted sync can pass on more.
        self._knows, self._published = {name: set() for name in DEVICES}, set()
        self._rescues, self._restores = defaultdict(set), set()
        self._purges, self._copied, self._forgotten = {}, set(), set()
        self._unsent_conflicts, self._untrashed_in_crash = set(), set()
        self._lost_purges = set()
        """The memories that an old file brought back, on a device that then forgot their purge."""
        self._reviewed, self._saved_files = set(), {}
        self._typed = {name: set() for name in DEVICES}
        """The ids of the memories that were last changed without Memark on each device."""

    def run(self, actions):
        """Perform the actions, sync until nothing changes, and check the result."""
        # Uploads are read in the order of their random names, which must be the same in each run.
        names = SimpleNamespace(urandom=random.Random(0).randbytes)
        with mock.patch("memark.sync.remotes.webdav.remote.os", names):
            for action in actions:
                self._perform(action)
            for _ in range(4):
                if not sum(self.sync(who) for who in DEVICES):
                    break
            else:
                raise AssertionError("the devices never stop changing")
        self._check()
        return self.counts

    def interruptions(self, action, point):
        """The actions that happen at this point of a sync."""
        return [nested for nested in action.during if nested.point == point]

    def name_of(self, memory):
        return self._names.get(memory.id) or "copy:" + "-".join(words_of(memory.text))

    def has_saved_file(self, who):
        return who in self._saved_files

    # The verbs of a script.

    def remote(self, kind):
        self.server = {"webdav": Files, "git": Branch}[kind](self._interrupt)

    def wait(self, seconds):
        self.time += int(seconds)

    def cut(self):
        raise MemarkError("cut", "The connection was cut, or the process was killed.")

    def sync(self, who):
        """Returns whether anything changed."""
        device, counts = self.devices[who], Counts()
        sent, fetched = set(self._knows[who]), set(self._published)
        self.counts["races"] += bool(self.syncing)
        self.syncing.append(who)
        trashed = _in_trash(device)

        def before_saving():
            try:
                self._interrupt("save-base")
            except MemarkError:
                self._untrashed_in_crash |= trashed - _in_trash(device)
                raise

        try:
            exchange(device.replica(before_saving), self.server.connect(), counts)
        except MemarkError as error:
            assert error.code in ("cut", "remote-busy"), error
            return True
        finally:
            self.syncing.pop()
            self._check_reviewed(who)
        self._knows[who] |= fetched
        self._published |= sent
        self.counts["conflicts received"] += counts.conflicts
        return counts.uploaded or counts.received

    def add(self, who, name, words, shelf=None):
        self._written.update(words.split("-"))
        self.migrate(who, name, words, shelf)

    def migrate(self, who, name, words, shelf=None):
        """Add a text that other devices may add too."""
        key = f"mem_{int(name[1:]):032x}"
        self._names[key] = name
        self._reviewed.update(() if shelf else words.split("-"))
        self._rescues[key].add(self._event(who))
        self.devices[who].put(Memory(key, text_of(*words.split("-")), Meta(), Home(), shelf))

    def edit(self, who, name, words):
        memory = self._find(who, name, None, "inbox", "archive")
        meta = evolve(memory.meta, updated=dates.timestamp(self.devices[who].now))
        self.devices[who].put(evolve(memory, text=self._retype(who, memory, words), meta=meta))

    def edit_by_hand(self, who, name, words):
        memory = self._find(who, name, None)
        self.devices[who].edit_by_hand(memory, self._retype(who, memory, words))
        self._typed[who].add(memory.id)

    def trigger(self, who, name, word):
        memory = self._find(who, name, None, "inbox")
        self._reviewed.update(() if memory.shelf else [word])
        meta = evolve(memory.meta, when=When(commands=(word,)))
        self.devices[who].put(evolve(memory, meta=meta))

    def save_file(self, who):
        """Take a backup of MEMORY.md."""
        if not any(map(in_main_file, self.devices[who].memories().values())):
            raise ImpossibleActionError("MEMORY.md")
        self._saved_files[who] = self.devices[who].read_file()

    def restore_file(self, who):
        """Put the backup back. It may undo only what the user did by hand."""
        if not self.has_saved_file(who):
            raise ImpossibleActionError("MEMORY.md")
        device = self.devices[who]
        before = device.memories()
        device.write_file(self._saved_files[who])
        for key, memory in device.memories().items():
            old = before.get(key)
            if old and (old.text, old.shelf) == (memory.text, memory.shelf):
                continue
            self._rescues[key].add(event := self._event(who))
            if memory.shelf == "trash":
                self._trashed.add(memory.text)
                self._typed[who].add(key)
            elif old is None or old.shelf != memory.shelf:
                self._restores.add(event)
            if memory.shelf is None:
                assert old and key in self._typed[who], f"an old file made text live: {key}"
                self._removed |= set(words_of(old.text)) - set(words_of(memory.text))

    def flag(self, who, name, tags):
        memory = self._find(who, name, None)
        meta = evolve(memory.meta, pinned=not memory.meta.pinned, tags=tuple(tags.strip(NONE)))
        self.devices[who].put(evolve(memory, meta=meta))

    def move(self, who, name, project, folder):
        memory = self._find(who, name, None)
        home = Home(project.strip(NONE) or None, self._folder(who, folder))
        self.devices[who].put(evolve(memory, home=home))

    def trash(self, who, name):
        memory = self._find(who, name, None, "inbox")
        self._trashed.add(memory.text)
        self.devices[who].put(_shelved(memory, "trash"))

    def archive(self, who, name):
        self.devices[who].put(_shelved(self._find(who, name, None, "inbox"), "archive"))

    def restore(self, who, name):
        """Make a memory live: accept it, restore it, or both."""
        memory = self._find(who, name, "inbox", "archive", "trash")
        self._restores.add(event := self._event(who))
        self._rescues[memory.id].add(event)
        self._reviewed |= _needing_review(memory) if is_pending(memory) else set()
        live = evolve(memory, shelf=None, home=Home(memory.home.project))
        self.devices[who].put(_with_extra(live, shelvedFrom=None))

    def purge(self, who, name):
        memory = self._find(who, name, None, "inbox", "archive", "trash")
        self._removed.update(words_of(memory.text))
        self._purge(who, memory)

    def take_back(self, who, name):
        """Accept the version that lost a conflict."""
        device, copy = self.devices[who], self._find(who, name, "inbox")
        if (target := device.memories().get(copy.meta.revises)) is None:
            raise ImpossibleActionError(name)
        self._removed |= set(words_of(target.text)) - set(words_of(copy.text))
        self._restores.add(event := self._event(who))
        self._rescues[target.id].add(event)
        meta = evolve(target.meta, updated=dates.timestamp(device.now))
        live = Memory(target.id, copy.text, meta, Home(target.home.project))
        self._reviewed |= _needing_review(live)
        device.put(_with_extra(live, shelvedFrom=None))
        self._purge(who, copy)

    def name_folder(self, who, folder, name):
        """Rename a folder or, for `-`, create one."""
        if name in self.devices[who].folders().values():
            raise ImpossibleActionError(name)
        self.devices[who].set_folder(self._folder(who, folder) or folder_id(name), name)

    def delete_folder(self, who, folder):
        self.devices[who].delete_folder(self._folder(who, folder))

    def lose_state(self, who):
        self.devices[who].lose_state()
        self._saved_files.pop(who, None)  # without its index, a device cannot know an old file
        self._forgotten |= self._knows[who]
        for event in self._knows[who] - self._published:
            if purge := self._purges.pop(event, None):  # its tombstone may never have been sent
                self._lost_purges |= {purge[0]} & self.devices[who].memories().keys()

    def copy(self, who, other):
        """Retire a device after a last sync. Its successor starts as a copy of another device."""
        self.sync(who)
        sent = self.server.connect().fetch(None).state
        self.devices[who].become(self.devices[other])
        self._saved_files.pop(who, None)
        for key, memory in self.devices[who].memories().items():
            if memory.meta.conflict and key not in sent:  # an interrupted sync made it
                self._unsent_conflicts.add(key)
        self._forgotten |= self._knows[who]
        self._knows[who] = set(self._knows[other])
        self._copied |= self._knows[other] - self._published

    def expire_tombstones(self, who):
        """Tombstones go once a sync has sent them, however long another device stays away."""
        self.sync(who)
        self.devices[who].forget_tombstones()
        self._forgotten |= self._knows[who]

    def _perform(self, action):
        verb, *arguments = action.words
        if verb in self.devices:
            who, (verb, *arguments) = verb, arguments
            arguments.insert(0, who)
            self.time += 1
            for number, device in enumerate(self.devices.values()):
                device.now = self.time + (number - 1) * DAY  # the clocks disagree
        self.counts[verb] += 1
        self._running.append((action if verb == "sync" else None, reached := Counter()))
        try:
            getattr(self, verb)(*arguments)
        finally:
            self._running.pop()
        for nested in action.during:
            point, _, number = nested.point.partition(".")
            if reached[point] < int(number):
                raise ImpossibleActionError(nested.point)

    def _interrupt(self, point):
        action, reached = self._running[-1] if self._running else (None, None)
        if action:
            reached[point] += 1
            for nested in self.interruptions(action, f"{point}.{reached[point]}"):
                self._perform(nested)

    def _find(self, who, name, *shelves):
        for _, memory in sorted(self.devices[who].memories().items()):
            if memory.shelf in shelves and self.name_of(memory) == name:
                return memory
        raise ImpossibleActionError(name)

    def _folder(self, who, name):
        ids = {known.replace(" ", ""): key for key, known in self.devices[who].folders().items()}
        if name != NONE and name not in ids:
            raise ImpossibleActionError(name)
        return ids.get(name)

    def _purge(self, who, memory):
        if memory.meta.conflict and memory.id not in self.server.connect().fetch(None).state:
            self._unsent_conflicts.add(memory.id)
        self._purges[self._event(who)] = memory.id, memory.text, frozenset(self._knows[who])
        self.devices[who].purge(memory.id)

    def _retype(self, who, memory, words):
        old = words_of(memory.text)
        new = [
            kept if word == "_" else word for kept, word in zip(old, words.split("-"), strict=True)
        ]
        self._written |= set(new) - set(old)
        self._reviewed |= set() if is_pending(memory) else set(new) - set(old)
        self._removed |= set(old) - set(new)
        self._rescues[memory.id].add(self._event(who))
        return text_of(*new)

    def _event(self, who):
        self._knows[who].add(event := object())
        return event

    def _check_reviewed(self, who):
        """This covers the archive and the trash too, from where a restore makes a memory live."""
        for memory in self.devices[who].memories().values():
            unseen = set() if is_pending(memory) else _needing_review(memory) - self._reviewed
            assert not unseen, f"unreviewed text is live: {unseen}"

    def _check(self):
        first, *others = self.devices.values()
        memories, folders = first.memories(), first.folders()
        expected = {key: values_of(memory) for key, memory in memories.items()}
        for other in others:
            actual = {key: values_of(memory) for key, memory in other.memories().items()}
            assert actual == expected, "the devices disagree on memories"
            assert other.folders() == folders, "the devices disagree on folders"
        present = {word for memory in memories.values() for word in words_of(memory.text)}
        assert not (lost := self._written - present - self._removed), f"text was lost: {lost}"
        for memory in memories.values():
            assert memory.shelf != "trash" or memory.text in self._trashed, "an edit was trashed"
            assert memory.shelf or memory.home.folder in (None, *folders), "a folder is missing"
        for event, (key, text, known) in self._purges.items():
            if key in memories and not self._rescues[key] - known:
                assert self._may_return(event, text, memories[key]), f"a purge was undone: {key}"
                self.counts["returned after a purge"] += 1
        assert len(set(folders.values())) == len(folders), "two folders have one name"

    def _may_return(self, purge, text, memory):
        """Whether a device cannot tell this history from one in which the memory must return.

        A sync that was killed after it took the memory out of the trash looks like a restore, if
        the new text is trashed too. An unsent change in a library that was copied looks like a new
        change, unless it is an edit and a tombstone still names its text. Only a tombstone records
        the purge of a conflict copy that was never sent.
        """
        if memory.id in self._untrashed_in_crash and memory.text in self._trashed:
            return True
        if memory.id in self._lost_purges and memory.text != text:
            return True
        forgotten = purge in self._forgotten
        if memory.id in self._unsent_conflicts and forgotten:
            return True
        copied = self._rescues[memory.id] & self._copied
        return copied and (memory.text != text or copied & self._restores or forgotten)


def _in_trash(device):
    return {key for key, memory in device.memories().items() if memory.shelf == "trash"}


def _needing_review(memory):
    return {*words_of(memory.text), *memory.meta.when.commands}


def _shelved(memory, shelf):
    return _with_extra(evolve(memory, shelf=shelf), shelvedFrom=memory.shelf)


def _with_extra(memory, **keys):
    extra = {key: value for key, value in {**memory.meta.extra, **keys}.items() if value}
    return evolve(memory, meta=evolve(memory.meta, extra=extra))


def text_of(title, body):
    return f"## {title}\n\n{body}"


def words_of(text):
    return text.split()[1:]
