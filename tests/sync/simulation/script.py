"""A history as text: one action on each line.

    remote webdav
    a add m1 w1-w2            device a adds the memory m1, with the title w1 and the body w2
    a edit m1 w3-_            it changes the title and keeps the body
    wait 60
    a sync
        put.1: b sync         b syncs during the first upload of that sync
        save-base.1: cut      a is killed just before it saves its sync base
    b take_back copy:w3-w2    b accepts the conflict copy that has this text

Each verb is a method of `History`. The points at which a sync can be interrupted are named in
`remotes.py`.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

_INDENT = "    "


@dataclass
class Action:
    words: tuple
    point: str = ""
    """When it happens within the sync that it interrupts."""
    during: list = field(default_factory=list)
    """The actions that interrupt it."""


def regressions():
    """The stored histories, by name."""
    text = Path(__file__).with_name("regressions.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^\[(.+)\]$", text)
    return dict(zip(parts[::2], map(parse, parts[1::2]), strict=True))


def parse(text):
    levels = [[]]
    for line in text.splitlines():
        if not (words := line.split()):
            continue
        depth = (len(line) - len(line.lstrip())) // len(_INDENT)
        action = Action(tuple(words[1:]), words[0][:-1]) if depth else Action(tuple(words))
        levels[depth].append(action)
        levels[depth + 1 :] = [action.during]
    return levels[0]


def render(actions, depth=0):
    return "".join(
        f"{_INDENT * depth}{action.point and action.point + ': '}{' '.join(action.words)}\n"
        + render(action.during, depth + 1)
        for action in actions
    )


def shrink(actions, still_fails):
    """Remove actions for as long as `still_fails(actions)` holds."""

    def thin(siblings):
        removed = False
        for position in reversed(range(len(siblings))):
            action = siblings.pop(position)
            if still_fails(actions):
                removed = True
            else:
                siblings.insert(position, action)
                removed |= thin(action.during)
        return removed

    while thin(actions):
        pass
    return actions
