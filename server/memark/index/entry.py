"""A record as the index holds it."""

import json
from typing import NamedTuple

from memark.text.types import Home, Journal, Shelf, Strength

LIVE = "shelf IS NULL AND journal IS NULL"
"""SQL for standing memories: on no shelf, and not part of a log or a reflection."""

FOR_MODELS = "enabled AND NOT sealed AND NOT hidden"
"""SQL for what may reach a model, shelf and scope aside."""

IMPORTED = """instr(meta_line, '"import"')"""
"""SQL for what came by an import. The index `records_imported` is built on this very expression."""

RECENCY_IN_FILE = f"CASE WHEN {IMPORTED} THEN -line ELSE line END"
"""SQL that ranks a file's records of one moment, the greatest first.

New records are appended, so the last is the latest. An import is one document, read from its top.
"""


class Entry(NamedTuple):
    key: int
    """The row's number. A record that changes in any way gets a new one."""
    id: str
    """The memory id. A legacy block, or a second live copy of an id, has a `blk_` one instead."""
    anchor: str | None
    path: str
    line: int
    shelf: Shelf | None
    homed: bool
    project: str | None
    folder: str | None
    folder_name: str | None
    """Only on a shelf. `Index.folders` has the names of folders that exist."""
    journal: Journal | None
    day: str | None
    hidden: bool
    """A shelved copy of an id that is also live, or on an earlier shelf."""
    sealed: bool
    """Kept from models: its `meta` line is broken, or all of its text is withheld."""
    pinned: bool
    enabled: bool
    strength: Strength
    reason: str | None
    """The words that the strength was inferred from. None if somebody chose it."""
    created: float
    changed: float
    """When the text last changed. A hand edit is dated by its file's time when first noticed."""
    digest: str
    """Of the record's bytes in its file."""
    text_digest: str
    title: str
    tags_json: str
    body_at: int
    meta_line: str
    text: str
    withheld: str
    """What follows a malformed anchor or a stray `meta` line. Only people may see it."""
    risks: str
    """Empty unless it holds a secret or hidden text. `recall.safety` reads it."""

    @property
    def body(self) -> str:
        return self.text[self.body_at :]

    @property
    def tags(self) -> list[str]:
        return list(json.loads(self.tags_json))

    @property
    def home(self) -> Home | None:
        return (
            Home(self.project, self.folder, self.folder_name, self.journal, self.day)
            if self.homed
            else None
        )

    @property
    def content(self) -> str:
        """All that stands below the anchor."""
        return "\n".join(filter(None, (self.meta_line, self.text + self.withheld)))


class Folder(NamedTuple):
    id: str
    name: str
    order: float
    paths: list[str]
    """Its files, in every scope that uses it."""
