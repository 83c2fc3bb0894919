"""The message of a sync's commit.

It is made from the remote's state before and after the commit, and never from the library. So it
cannot name anything that is excluded from sync. It is in English, like Git's own messages.
"""

from collections import Counter
from typing import NamedTuple

from memark.sync.merge.fields import is_memory, memory_of
from memark.sync.merge.register import EMPTY
from memark.sync.merge.state import State, decode
from memark.text.memory import Memory

MAX_LISTED = 50

_TITLE_CHARS = 60
_VERB_OF_SHELF = {"inbox": "propose", "archive": "archive", "trash": "trash"}
_PLURALS = {"memory": "memories", "log entry": "log entries"}


class _Change(NamedTuple):
    verb: str
    noun: str
    name: str = ""

    def __str__(self) -> str:
        name = "".join(filter(str.isprintable, " ".join(self.name.split())))
        if not name:
            return f"{self.verb} a {self.noun}"
        shown = name if len(name) <= _TITLE_CHARS else name[:_TITLE_CHARS] + "…"
        return (
            f'{self.verb} "{shown}"'
            if self.noun == "memory"
            else f'{self.verb} {self.noun} "{shown}"'
        )


def describe(before: State, after: State) -> str:
    changed = (key for key, line in after.items() if before.get(key) != line)
    changes = sorted(filter(None, (_change(key, before, after) for key in changed)))
    if not changes:
        return "Update the sync state\n"
    if len(changes) == 1:
        return _capitalized(str(changes[0])) + "\n"
    counts = Counter((change.verb, change.noun) for change in changes)
    subject = ", ".join(
        f"{verb} {count} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"
        for (verb, noun), count in counts.items()
    )
    lines = [f"- {_capitalized(str(change))}" for change in changes[:MAX_LISTED]]
    if len(changes) > MAX_LISTED:
        lines.append(f"- And {len(changes) - MAX_LISTED} more")
    if len(counts) > 3:
        subject = f"Make {len(changes)} changes"
    return "\n".join([_capitalized(subject), "", *lines, ""])


def _change(key: str, before: State, after: State) -> _Change | None:
    old_item, new_item = decode(before.get(key)), decode(after.get(key))
    if not is_memory(key):
        was, name = (item.get("name", EMPTY).value for item in (old_item, new_item))
        verb = "delete" if not name else "update" if was else "add"
        return _Change(verb, key.partition(":")[0], str(name or "")) if was or name else None
    old, new = memory_of(key, old_item, before), memory_of(key, new_item, after)
    if old == new:
        return None
    if new is None:
        return _Change("purge", "memory")  # a purged title is not repeated
    noun = "log entry" if new.home and new.home.journal else "memory"
    return _Change(_verb(old, new), noun, new.title)


def _verb(old: Memory | None, new: Memory) -> str:
    if old is None or old.shelf != new.shelf:
        if new.shelf:
            return _VERB_OF_SHELF[new.shelf]
        return "add" if old is None else "accept" if old.shelf == "inbox" else "restore"
    if old.text != new.text:
        return "edit"
    return "update" if old.home == new.home else "move"


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]
