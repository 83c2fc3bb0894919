"""The state that one merge works on."""

from collections import defaultdict
from functools import cache, cached_property

from memark.sync.merge import fields
from memark.sync.merge.items import revised
from memark.sync.merge.model import LocalSnapshot, Row
from memark.sync.merge.register import EMPTY, FINGERPRINT
from memark.sync.merge.state import Item, State, decode, encode
from memark.text.memory import Memory

TextKey = tuple[str, str | None, str | None]
"""A text's fingerprint, its project, and the day of its daily log."""


class MergeState:
    def __init__(self, base: State, local: LocalSnapshot, remote: State) -> None:
        self.base, self.local, self.remote = base, local, remote
        self.read = cache(local.read)
        self.state = dict(base)
        self.theirs = {
            key: fields.checked(key, line) for key, line in remote.items() if line != base.get(key)
        }
        """The remote's items that differ from the base."""
        self.touched: dict[str, Item] = {}
        """The items that may differ from what the library holds."""
        self.excluded: set[str] = set()
        """Items that are neither sent nor received. Their base stays as it is."""

    def item(self, key: str) -> Item:
        return self.touched[key] if key in self.touched else decode(self.state.get(key))

    def value(self, key: str, name: str) -> object:
        return self.item(key).get(name, EMPTY).value

    def memory(self, key: str) -> Memory | None:
        return fields.memory_of(key, self.item(key), self.state)

    def set(self, key: str, item: Item) -> None:
        self.touched[key], self.state[key] = item, encode(item)

    def amend(self, key: str, changes: fields.Values) -> None:
        """Write an automatic change. It gets no time of its own, so a user's edit beats it."""
        self.set(key, revised(self.item(key), {}, changes, 0))

    @cached_property
    def by_text(self) -> dict[TextKey, list[str]]:
        """The ids of the library's live and pending memories, grouped by equal text."""
        groups = defaultdict(list)
        for key, row in self.local.rows.items():
            if row.shelf in (None, "inbox"):
                groups[text_key(row)].append(key)
        return groups


def text_key(row: Row) -> TextKey:
    return row.text_digest[:FINGERPRINT], row.project, row.day


def occurrence(item: Item) -> int:
    return item.get("occurrence", EMPTY).value or 0
