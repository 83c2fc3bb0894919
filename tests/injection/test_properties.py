"""For any library, budget and host: the text fits, and a model that reads it all is never wrong."""

import random
import re

import pytest

from memark.store import settings
from tests.support.world import record

CAPS = {"claude-code": ("utf-16-le", 20_000), "codex": ("utf-8", 10_000), "gemini": None}
BUDGETS = [
    (1000, 0.1),
    (1000, 0.8),
    (4000, 0.3),
    (4000, 1),
    (12_000, 0.3),
    (12_000, 0.8),
    (12_000, 1),
    (200_000, 0.8),
]
FOLDERS = ("MEMORY.md", "folders/a.md", "folders/b.md")
HEAD = r"(?:\[(rule|preference)\] )?(T\d+v\d+) \(mem_\w{8}(; pinned)?[^\n]*?\)"


class Model:
    """Knows only what the texts told it: by memory, a title, and perhaps a body and its state."""

    def __init__(self):
        self.knows = {}

    def read(self, text):
        if text.startswith("[Memory snapshot"):
            self.knows = {}
        for section in re.split(r"(?m)^(?=\[Memory )", text):
            if section.startswith("[Memory removed"):
                for title in re.findall(r"(?m)^- (T\d+v\d+)", section):
                    assert self.knows.pop(number_of(title))["title"] == title
            elif section.startswith("[Memory titles"):
                for title in re.findall(r"(?m)^- (?:\[\w+\] )?(T\d+v\d+)", section):
                    self.knows[number_of(title)] = {"title": title}
            else:
                for strength, title, pinned in re.findall(rf"(?m)^- {HEAD}: ", section):
                    self.knows[number_of(title)] |= state(strength, pinned)
                bodies = re.findall(rf"(?m)^## {HEAD}\n(?:\[Older.*\n)?(.*)", section)
                for strength, title, pinned, body in bodies:
                    known = {"title": title, "body": body, **state(strength, pinned)}
                    self.knows[number_of(title)] = known


def number_of(title):
    return int(title[1:].partition("v")[0])


def state(strength, pinned):
    return {"strength": strength or "fact", "pinned": bool(pinned)}


class User:
    def __init__(self, world, chance):
        self.world, self.chance = world, chance
        self.memories, self.versions = {}, 0
        self.folders = None
        for _ in range(chance.choice([0, 3, 12, 60])):
            self.add()

    def add(self):
        number = self.versions + 1
        self.memories[number] = {"file": self.chance.choice(FOLDERS), "enabled": True}
        self.reword(number)
        self.restate(number)
        return number

    def reword(self, number):
        self.versions += 1
        size = self.chance.choice([1, 20, 20, 150, 150, 500, 3000, 4500, 11_000])
        title = self.memories[number].get("title")
        self.memories[number] |= {
            "title": title
            if title and self.chance.random() < 0.5
            else f"T{number}v{self.versions}",
            "body": f"B{self.versions} {self.chance.choice('x记😀') * size} E",
        }

    def restate(self, number):
        self.memories[number] |= {
            "strength": self.chance.choice(["rule", "preference", "fact", "fact", "fact"]),
            "pinned": self.chance.random() < 0.2,
        }

    def act(self):
        action = self.chance.choice(
            ["add", "reword", "restate", "toggle", "move", "drop", "choose"]
        )
        if action == "choose":
            self.folders = self.chance.choice([None, ["a"], ["b"], ["a", "b"]])
        elif action == "add" or not self.memories:
            self.add()
        else:
            number = self.chance.choice(list(self.memories))
            if action == "drop":
                del self.memories[number]
            elif action == "toggle":
                self.memories[number]["enabled"] ^= True
            elif action == "move":
                self.memories[number]["file"] = self.chance.choice(FOLDERS)
            else:
                getattr(self, action)(number)

    def save(self):
        for file in FOLDERS:
            records = [
                record(
                    number << 96,
                    f"## {memory['title']}\n{memory['body']}",
                    **{key: memory[key] for key in ("strength", "pinned", "enabled")},
                    created="2025-01-01",
                    updated="2025-01-01",
                )
                for number, memory in self.memories.items()
                if memory["file"] == file
            ]
            self.world.write(file, "---\norder: 0\n---\n", *records)
        choice = {"mode": "custom", "folders": self.folders} if self.folders else {"mode": "all"}
        self.world.op("sessions.set", session="s", **choice)

    def selected(self):
        files = [f"folders/{name}.md" for name in self.folders] if self.folders else FOLDERS
        return {
            number: dict(memory)
            for number, memory in self.memories.items()
            if memory["enabled"] and memory["file"] in files
        }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_the_text_fits_and_leaves_the_model_knowing_every_change(world, seed):
    chance = random.Random(seed)
    most, ratio = BUDGETS[seed % len(BUDGETS)]
    settings.save(world.library.layout, {"maxChars": most, "injectRatio": ratio})
    host = list(CAPS)[seed % len(CAPS)]
    user, model, before = User(world, chance), Model(), {}
    for _ in range(10):
        user.save()
        truth = user.selected()
        prompt = chance.choice(["", *(memory["title"] for memory in user.memories.values())])
        request = {"session": "s", "host": host, "prompt": prompt}
        preview = world.op("inject", **request)
        sent = world.op("inject", **request, deliver=True)
        assert sent == preview
        text = sent["text"]
        assert len(text) <= most * ratio
        assert not CAPS[host] or len(text.encode(CAPS[host][0])) <= CAPS[host][1]

        model.read(text)
        assert model.knows.keys() <= truth.keys()
        for number, known in model.knows.items():
            check(known, truth[number], may_be_short=sent["kind"] != "full")
        if sent["kind"] == "full":
            whole = sum("body" in version for version in model.knows.values())
            assert f"] {whole} of {len(truth)} in full" in text
            assert len(re.findall(r"B\d+ ", text)) == whole
            assert whole == len(truth) or "memory_search" in text
        else:
            news = {number for number, memory in truth.items() if memory != before.get(number)}
            assert news <= model.knows.keys()
        before = truth
        for _ in range(chance.randrange(4)):
            user.act()


def check(known, true, *, may_be_short):
    start, short, rest = known.get("body", "").partition("… (")
    if short:
        assert may_be_short
        assert true["body"].startswith(start)
        assert int(rest.split()[0]) == len(true["body"]) - len(start)
        assert true["strength"] != "rule" or "Do not act" in rest
        known = known | {"body": true["body"]}
    assert known.items() <= true.items()
