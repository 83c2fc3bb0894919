"""The rows of the index: records, files and folders."""

import json
from typing import Any

from memark.store.layout import Kind
from memark.text.types import Guard, Home, Journal, Shelf, Strength, When
from memark.tuples import NamedTuple


class Entry(NamedTuple):
    """One record. Each field is also a column of the `records` table."""

    key: int
    """The row's number. A record that changes in any way gets a new, higher key."""
    id: str
    """The memory id. A legacy block, or a second live copy of an id, has a `blk_` id instead."""
    anchor: str | None
    path: str
    line: int
    shelf: Shelf | None
    has_home: bool
    """False for a shelved record whose `home` cannot be read."""
    project: str | None
    team: str | None
    """For a team memory, its clone's id. It then has no `anchor`, and `path` is within the checkout."""
    folder: str | None
    folder_name: str | None
    """Set only on a shelf. `Index.folders` has the names of the folders that exist."""
    journal: Journal | None
    day: str | None
    shadowed: bool
    """True for a shelved copy of an id that is also live, or on an earlier shelf."""
    invalid: bool
    """True if the `meta` line is broken or all of the text is untrusted. No model sees it then."""
    pinned: bool
    enabled: bool
    strength: Strength
    reason: str | None
    """The words that the strength was inferred from. None if the strength was chosen."""
    guard: Guard | None
    created: float
    changed: float
    """When the text last changed. A hand edit gets its file's time when it is first noticed."""
    digest: str
    """The digest of the record's bytes in its file."""
    text_digest: str
    title: str
    tags_json: str
    when_json: str | None
    """The valid patterns among the record's triggers, or None if there are none."""
    body_at: int
    meta_line: str
    text: str
    untrusted_tail: str
    """The text after a malformed anchor or a stray `meta` line. Only the user may see it."""
    risks: str
    """Empty unless the record holds a secret or invisible characters. See `index.redacted`."""

    @property
    def body(self) -> str:
        return self.text[self.body_at :]

    @property
    def tags(self) -> list[str]:
        return list(json.loads(self.tags_json))

    @property
    def when(self) -> When:
        return read_when(self.when_json)

    @property
    def home(self) -> Home | None:
        return (
            Home(self.project, self.folder, self.folder_name, self.journal, self.day)
            if self.has_home
            else None
        )

    @property
    def content(self) -> str:
        """Everything below the anchor."""
        return "\n".join(filter(None, (self.meta_line, self.text + self.untrusted_tail)))

    def meta_value(self, key: str) -> Any:
        """The JSON value of a key of the `meta` line, or None.

        This is for the hook, which cannot afford to import `text.meta`. The indexer has already
        validated the line.
        """
        line = self.meta_line
        if self.invalid or not line:
            return None
        return json.loads(line[line.index("{") : line.rindex("}") + 1]).get(key)


def read_when(when_json: str | None) -> When:
    return When(*map(tuple, json.loads(when_json))) if when_json else When()


class File(NamedTuple):
    """One Markdown file of the library. Each field is also a column of the `files` table."""

    path: str
    signature: str
    """Changes whenever the file's `stat` does. Empty while the file is too new to trust that."""
    digest: str
    size: int
    modified: float
    status: str
    has_problems: bool
    """True if the parser found a problem, which could be hiding a record."""
    kind: Kind
    project: str | None
    stem: str
    part: int
    folder: str | None
    folder_name: str | None
    folder_order: float | None


class Folder(NamedTuple):
    id: str
    name: str
    order: float
    paths: list[str]
    """The folder's files, in every scope that uses it."""
