"""Random operations, hand edits and deletions of the index, against a dictionary."""

import random
import re
from collections import Counter

import pytest
from attrs import define, evolve

from memark.messages import MemarkError
from tests.support.world import anchor, mem

FOLDERS = ["a/b", "CON", "..", "Work", "work", "记忆"]
TAGS = ["x", "y", "标签", "-->"]
BODIES = ["plain", "two\n\nparagraphs", "```\nunclosed", "# heading\ninside", "---\n🙂"]


@define
class Expected:
    title: str
    body: str
    tags: tuple = ()
    folder: str | None = None
    project: bool = False
    shelf: str | None = None
    came_from: str | None = None


class Run:
    def __init__(self, world, seed):
        self.world, self.chance = world, random.Random(seed)
        self.model, self.purged, self.serial = {}, set(), 0

    def step(self):
        steps = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        step = self.chance.choice([*steps, self.do_add, self.do_write_by_hand])
        step()
        return step.__name__

    def pick(self, *shelves, most=3):
        ids = [key for key, memory in self.model.items() if not shelves or memory.shelf in shelves]
        return self.chance.sample(ids, min(len(ids), self.chance.randint(1, most)))

    def title(self):
        self.serial += 1
        return f"Note {self.serial}."

    def change(self, ids, **fields):
        self.model |= {key: evolve(self.model[key], **fields) for key in ids}

    def shelve(self, ids, shelf):
        for key in ids:
            memory = self.model[key]
            if memory.shelf != shelf:
                came_from = "inbox" if "inbox" in (memory.shelf, memory.came_from) else memory.shelf
                self.change([key], shelf=shelf, came_from=came_from)

    def file_of(self, key):
        return self.world.root / self.world.op("show", id=key)["path"]

    def do_add(self):
        title, body = self.title(), self.chance.choice(BODIES)
        folder, project = self.chance.choice([None, *FOLDERS]), self.chance.random() < 0.4
        key = self.world.op("add", title=title, body=body, folder=folder, project=project)["id"]
        assert key not in self.model and key not in self.purged
        self.model[key] = Expected(title, body, (), folder, project)

    def do_edit(self):
        for key in self.pick(most=1):
            fields = {"title": self.title(), "body": self.chance.choice(BODIES)}
            self.world.op("edit", id=key, **fields)
            self.change([key], **fields)

    def do_duplicate(self):
        for key in self.pick(most=1):
            copy = self.world.op("duplicate", id=key)["id"]
            self.model[copy] = evolve(self.model[key], title=f"{self.model[key].title} (copy)")

    def do_move(self):
        if ids := self.pick():
            folder, project = self.chance.choice(["", *FOLDERS]), self.chance.random() < 0.5
            self.world.op("move", ids=ids, folder=folder, scope="project" if project else "global")
            self.change(ids, folder=folder or None, project=project)

    def do_tag(self):
        if ids := self.pick():
            self.world.op("tags.add", ids=ids, tags=[tag := self.chance.choice(TAGS)])
            for key in ids:
                self.change([key], tags=tuple(dict.fromkeys([*self.model[key].tags, tag])))

    def do_rename_tag(self):
        old, new = self.chance.sample(TAGS, 2)
        if any(old in memory.tags for memory in self.model.values()):
            self.world.op("tags.rename", tag=old, name=new, apply=True)
            for key, memory in list(self.model.items()):
                tags = (new if tag == old else tag for tag in memory.tags)
                self.change([key], tags=tuple(dict.fromkeys(tags)))

    def do_rename_or_delete_folder(self):
        if names := [row["name"] for row in self.world.op("folders.list")["folders"]]:
            old = self.chance.choice(names)
            inside = [key for key, memory in self.model.items() if memory.folder == old]
            if (choice := self.chance.randrange(3)) == 0:
                self.world.op("folders.rename", folder=old, name=(new := self.title()))
                self.change(inside, folder=new)
            elif choice == 1:
                self.world.op("folders.delete", folder=old, apply=True)
                self.change(inside, folder=None)
            else:
                self.world.op("folders.delete", folder=old, contents="trash", apply=True)
                self.shelve([key for key in inside if self.model[key].shelf != "archive"], "trash")

    def do_shelve(self):
        if ids := self.pick():
            self.world.op(shelf := self.chance.choice(["archive", "trash"]), ids=ids, apply=True)
            self.shelve(ids, shelf)

    def do_accept(self):
        if ids := self.pick("inbox"):
            self.world.op("accept", ids=ids, apply=True)
            self.change(ids, shelf=None, came_from=None)

    def do_restore(self):
        if ids := self.pick("archive", "trash"):
            self.world.op("restore", ids=ids, apply=True)
            for key in ids:
                memory = self.model[key]
                stays_shelved = memory.came_from == "inbox" or (memory.came_from, memory.shelf) == (
                    "archive",
                    "trash",
                )
                self.change(
                    [key], shelf=memory.came_from if stays_shelved else None, came_from=None
                )

    def do_purge(self):
        for key in self.pick("trash", most=1):
            self.world.op("purge", ids=[key], apply=True)
            del self.model[key]
            self.purged.add(key)

    def do_merge(self):
        if len(ids := self.pick(None)) > 1:
            fields = {"title": self.title(), "body": "merged", "tags": []}
            key = self.world.op("merge", ids=ids, scope="global", apply=True, **fields)["id"]
            self.model[key] = Expected(fields["title"], "merged", folder=self.model[ids[0]].folder)
            self.shelve(ids, "archive")

    def do_something_and_undo_it(self):
        before, purged = dict(self.model), set(self.purged)
        self.chance.choice(
            [self.do_add, self.do_edit, self.do_shelve, self.do_purge, self.do_merge]
        )()
        if self.model != before:
            self.world.op("undo", apply=True)
            added = {key: memory for key, memory in self.model.items() if key not in before}
            self.model, self.purged = before | added, purged
            self.shelve(added, "trash")

    def do_something_refused(self):
        operation = self.chance.choice(["trash", "archive", "accept", "restore", "purge"])
        with pytest.raises(MemarkError):
            self.world.op(operation, ids=[*self.pick(), mem(0)], apply=True)

    def do_write_by_hand(self):
        title, shelf = self.title(), self.chance.choice([None, "inbox"])
        meta = '<!-- meta: {"home":{}} -->\n' if shelf else ""
        file = self.world.root / ("inbox.md" if shelf else "MEMORY.md")
        before = file.read_bytes() if file.exists() else b""
        self.world.write(file, before, f"{anchor(self.serial)}\n{meta}# {title}\nby hand\n")
        self.model[mem(self.serial)] = Expected(title, "by hand", shelf=shelf)

    def do_retitle_by_hand(self):
        for key in self.pick(most=1):
            file, title = self.file_of(key), self.title()
            head, tail = file.read_bytes().decode().split(f"<!-- memory:{key} -->")
            tail = tail.replace(f"# {self.model[key].title}", f"# {title}", 1)
            self.world.write(file, f"{head}<!-- memory:{key} -->{tail}")
            self.change([key], title=title)

    def do_delete_by_hand(self):
        for key in self.pick(None, "inbox", "archive", most=1):
            file = self.file_of(key)
            block = f"<!-- memory:{key} -->.*?(?=<!-- memory:|\\Z)"
            rest = re.sub(block, "", file.read_bytes().decode(), flags=re.S)
            self.world.write(file, rest)
            if not rest.strip():
                assert self.world.op("missing.trash", apply=True)["ids"] == [key]
            self.shelve([key], "trash")

    def do_lose_a_file_and_restore_it(self):
        for key in self.pick(None, "inbox", "archive", most=1):
            if (file := self.file_of(key)).parent.name != "folders":
                file.unlink()
                assert key in self.world.op("missing.restore", apply=True)["ids"]

    def do_switch_line_ends(self):
        for key in self.pick(most=1):
            file = self.file_of(key)
            data = file.read_bytes().replace(b"\r\n", b"\n")
            file.write_bytes(data.replace(b"\n", self.chance.choice([b"\n", b"\r\n"])))

    def do_delete_the_index(self):
        for file in self.world.root.glob(".state/index-*"):
            file.unlink()

    def observed(self):
        found = {}
        for shelf in ("live", "inbox", "archive", "trash"):
            for card in self.world.op("list", shelf=shelf, limit=1000)["items"]:
                assert card["id"] not in found and not card["damaged"]
                found[card["id"]] = Expected(
                    card["title"], card["excerpt"], tuple(card["tags"]), card["folder"],
                    bool(card["project"]), card["shelf"],
                )  # fmt: skip
        return found

    def anchors_on_disk(self):
        files = (file for file in self.world.root.rglob("*.md") if ".state" not in file.parts)
        text = "".join(file.read_text("utf-8") for file in files)
        return Counter(re.findall("<!-- memory:(mem_.{32}) -->", text))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_no_memory_is_lost_or_doubled_and_no_id_changes(world, seed):
    run, history = Run(world, seed), []
    for _ in range(120):
        history.append(run.step())
        expected = {key: evolve(memory, came_from=None) for key, memory in run.model.items()}
        assert run.observed() == expected, history[-5:]
        assert run.anchors_on_disk() == Counter(list(run.model)), history[-5:]
    assert len(run.model) > 10
