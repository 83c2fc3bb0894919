"""Random histories. Each is recorded as a script, so a failure can be replayed without its seed."""

import random
from itertools import count

from tests.sync.simulation.devices import in_main_file
from tests.sync.simulation.history import DAY, DEVICES, NONE, History, text_of
from tests.sync.simulation.script import Action

STEPS = 60
WEIGHTS = {
    "sync": 30, "add": 4, "edit": 12, "edit_by_hand": 7, "flag": 5, "move": 5, "shelve": 7,
    "restore": 4, "purge": 6, "take_back": 5, "folder": 4, "migrate": 2, "lose_state": 1,
    "copy": 1, "go_away": 1, "edit_pending": 6, "accept": 4, "trigger": 2, "old_file": 5,
}  # fmt: skip
MIGRATED = ("Migrated-first", "Also-second")


class RandomHistory(History):
    def __init__(self, seed, devices=None):
        super().__init__(devices)
        self.script = []
        self._seed, self._random = seed, random.Random(seed)
        self._words = (f"w{number:03}" for number in count(1))  # none is the start of another
        self._new_names = (f"m{number}" for number in self._random.sample(range(1, 200), 199))
        self._away_until, self._has_migrated = {}, set()

    def play(self):
        return self.run(self._recorded(self._actions(), self.script))

    def interruptions(self, action, point):
        return self._recorded(self._interruption(point), action.during, point)

    def _recorded(self, generated, script, point=""):
        for words in generated:
            script.append(Action(words, point))
            yield script[-1]

    def _actions(self):
        yield "remote", "webdav" if self._seed % 2 else "git"
        if self._seed % 8 > 1:  # devices that share memories from the start conflict much sooner
            yield "a", *self._new_memory()
            yield "a", *self._new_memory(), "inbox"
            yield from ((who, "sync") for who in DEVICES)
        for verb in self._random.choices([*WEIGHTS], WEIGHTS.values(), k=STEPS):
            who = self._random.choice(DEVICES)
            yield from self._step(who, verb)
            if verb == "sync" and self._is_here(who) and self._random.random() < 0.1:
                yield who, "expire_tombstones"
            if verb == "sync" and not self.has_saved_file(who):
                yield from self._step(who, "old_file")

    def _interruption(self, point):
        if self._random.random() < 0.04:
            yield ("cut",)
        elif not point.startswith("save-base") and self._random.random() < 0.12:
            who = self._random.choice(DEVICES)
            verbs = ["edit", "edit_by_hand", "purge"] if who in self.syncing else ["sync"]
            yield from self._step(who, self._random.choice(verbs))

    def _step(self, who, verb):
        if seconds := self._random.choice([0, 60, 20 * DAY]):
            yield "wait", str(seconds)
        for words in getattr(self, f"_choose_{verb}")(who):
            yield who, *words

    def _choose_sync(self, who):
        if self._is_here(who):
            yield ("sync",)

    def _choose_add(self, _who):
        shelf = ["inbox"] if self._random.random() < 0.35 else []
        yield *self._new_memory(), *shelf

    def _choose_migrate(self, who):
        if who not in self._has_migrated:
            self._has_migrated.add(who)
            known = {memory.text for memory in self.devices[who].memories().values()}
            for words in MIGRATED:
                if text_of(*words.split("-")) not in known:
                    yield "migrate", next(self._new_names), words

    def _choose_edit(self, who):
        if memory := self._pick(who, None, "inbox", "archive"):
            yield "edit", self.name_of(memory), self._new_words()

    def _choose_edit_by_hand(self, who):
        if memory := self._pick(who, None):
            yield "edit_by_hand", self.name_of(memory), self._new_words()

    def _choose_edit_pending(self, who):
        if memory := self._pick(who, "inbox"):
            yield "edit", self.name_of(memory), self._new_words()

    def _choose_accept(self, who):
        if (memory := self._pick(who, "inbox")) and not memory.meta.conflict:
            yield "restore", self.name_of(memory)

    def _choose_trigger(self, who):
        if memory := self._pick(who, "inbox") or self._pick(who, None):
            yield "trigger", self.name_of(memory), next(self._words)

    def _choose_old_file(self, who):
        if self.has_saved_file(who) and self._random.random() < 0.8:
            yield ("restore_file",)
        elif any(map(in_main_file, self.devices[who].memories().values())):
            yield ("save_file",)

    def _choose_flag(self, who):
        if memory := self._pick(who, None):
            tags = "".join(self._random.sample("xyz", self._random.randrange(3)))
            yield "flag", self.name_of(memory), tags or NONE

    def _choose_move(self, who):
        if memory := self._pick(who, None):
            project = self._random.choice([NONE, "shop"])
            yield "move", self.name_of(memory), project, self._pick_folder(who)

    def _choose_shelve(self, who):
        if memory := self._pick(who, None, "inbox"):
            yield self._random.choice(["trash", "trash", "archive"]), self.name_of(memory)

    def _choose_restore(self, who):
        memory = self._pick(who, "inbox", "archive", "trash")
        if memory and not memory.meta.conflict:
            yield "restore", self.name_of(memory)

    def _choose_purge(self, who):
        if memory := self._pick(who, "trash", "archive") or self._pick(who, None, "inbox"):
            yield "purge", self.name_of(memory)

    def _choose_take_back(self, who):
        memories = self.devices[who].memories().values()
        copies = [memory for memory in memories if memory.shelf == "inbox" and memory.meta.conflict]
        if names := sorted(map(self.name_of, copies)):
            name = self._random.choice(names)  # two copies can have one text, and so one name
            if self._find(who, name, "inbox").meta.revises in self.devices[who].memories():
                yield "take_back", name

    def _choose_folder(self, who):
        folder, name = self._pick_folder(who), self._random.choice(["Work", "家", "Misc"])
        if folder != NONE and self._random.random() < 0.5:
            yield "delete_folder", folder
        elif name not in self.devices[who].folders().values():
            yield "name_folder", folder, name

    def _choose_lose_state(self, _who):
        yield ("lose_state",)

    def _choose_copy(self, who):
        yield "copy", self._random.choice(DEVICES.replace(who, ""))

    def _choose_go_away(self, who):
        self._away_until[who] = self.time + 200 * DAY
        return ()

    def _is_here(self, who):
        return self._away_until.get(who, 0) < self.time

    def _pick(self, who, *shelves):
        """One of only three memories, so that devices often change the same one."""
        memories = self.devices[who].memories()
        keys = [key for key, memory in memories.items() if memory.shelf in shelves]
        keys.sort(key=lambda key: key[::-1])  # by the last digits, which mixes copies with the rest
        return memories[self._random.choice(keys[:3])] if keys else None

    def _pick_folder(self, who):
        names = sorted(self.devices[who].folders().values())
        return self._random.choice([NONE, *names]).replace(" ", "")

    def _new_memory(self):
        return "add", next(self._new_names), f"{next(self._words)}-{next(self._words)}"

    def _new_words(self):
        pattern = self._random.choice(["{}-_", "_-{}", "{}-{}"])
        return pattern.format(*(next(self._words) for _ in range(pattern.count("{"))))
