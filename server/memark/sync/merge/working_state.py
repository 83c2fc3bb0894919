"""The state while one merge works on it."""

from collections import defaultdict
from functools import cached_property

from memark.sync.merge import fields
from memark.sync.merge.items import revised
from memark.sync.merge.model import Holding, Row
from memark.sync.merge.register import EMPTY, FINGERPRINT
from memark.sync.merge.state import Item, State, decode, encode
from memark.text.memory import Memory

Likeness = tuple[str, str | None, str | None]
"""A text's fingerprint, its project, and the day of its journal."""


class Joint:
    def __init__(self, base: State, holding: Holding, remote: State) -> None:
        self.base, self.holding, self.remote = base, holding, remote
        self.state = dict(base)
        self.theirs = {
            key: fields.checked(key, line) for key, line in remote.items() if line != base.get(key)
        }
        """The remote's items that differ from the base."""
        self.open: dict[str, Item] = {}
        """The items that may differ from what the library holds."""
        self.held: set[str] = set()
        """Items that are neither sent nor received. Their base stays as it is."""

    def item(self, key: str) -> Item:
        return self.open[key] if key in self.open else decode(self.state.get(key))

    def value(self, key: str, name: str) -> object:
        return self.item(key).get(name, EMPTY).value

    def memory(self, key: str) -> Memory | None:
        return fields.memory_of(key, self.item(key), self.state)

    def set(self, key: str, item: Item) -> None:
        self.open[key], self.state[key] = item, encode(item)

    def amend(self, key: str, changes: fields.Values) -> None:
        """Write what no person chose. It has no time of its own, so a person's edit beats it."""
        self.set(key, revised(self.item(key), {}, changes, 0))

    @cached_property
    def alike(self) -> dict[Likeness, list[str]]:
        """The library's live and pending memories."""
        groups = defaultdict(list)
        for key, row in self.holding.rows.items():
            if row.shelf in (None, "inbox"):
                groups[likeness(row)].append(key)
        return groups


def likeness(row: Row) -> Likeness:
    return row.text_digest[:FINGERPRINT], row.project, row.day


def occurrence(item: Item) -> int:
    return item.get("occurrence", EMPTY).value or 0
