"""Rendering memories for a model, and reading the selected ones in order of priority."""

import time
from binascii import crc32
from collections.abc import Mapping, Sequence
from contextvars import copy_context
from functools import cached_property

from memark.citations import results
from memark.index import queries
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import TRIGGERED, Filter
from memark.index.queries import Candidate
from memark.index.redacted import for_model
from memark.injection.stale_paths import stale_paths
from memark.injection.templates import Words
from memark.messages import use_language
from memark.search import topics
from memark.sessions.sent import Extent, SentVersion
from memark.sessions.titles import safe_name
from memark.text.citations import MAX_CITATIONS, MAX_REFERENCE_CHARS, reference
from memark.text.safety.escaping import escape, escape_line
from memark.text.safety.invisible import strip_invisible
from memark.text.triggers.wording import condition
from memark.text.types import Citation, When
from memark.tuples import NamedTuple

TITLE_CHARS = 60
TAG_CHARS = 40
_READ_AHEAD = 24
LEAST_CHARS = 20
"""The fewest characters that a memory's heading and id take."""


class Block(NamedTuple):
    """A memory that is safe to show a model. Only `entry` still has its raw text."""

    entry: Entry
    label: str
    title: str
    tags: str
    filing: str
    """Its folder, scope and tags."""
    name: str
    """Its label, title, short id and filing, which is how an update refers to it too."""
    body: str
    notes: str = ""
    newer: str | None = None
    """The id of the memory that supersedes it."""

    @property
    def text(self) -> str:
        return f"\n## {self.name}\n{self.notes}{self.body}" + ("\n" if self.body else "")

    @property
    def title_line(self) -> str:
        tags = f" ({_cut(self.tags, TAG_CHARS)})" if self.tags else ""
        return f"- {self.label}{_cut(self.title, TITLE_CHARS)}{tags}\n"

    @property
    def legends(self) -> set[str]:
        """The keys of the legends that explain it."""
        strength = self.entry.strength if self.label else "fact"
        return {strength, *(["older"] if self.newer else [])} - {"fact"}

    def as_binding(self) -> "Block":
        """Without the label of a preference, which would tell the model that it can give way."""
        if self.entry.strength != "preference":
            return self
        return self._replace(label="", name=self.name.removeprefix(self.label))

    def sent_version(self, extent: Extent) -> SentVersion:
        entry = self.entry
        return SentVersion(
            extent,
            _cut(self.title, TITLE_CHARS),
            entry.text_digest[:12] + _digest(self.title + self.body),
            entry.strength,
            bool(entry.pinned),
            _digest(self.filing),
            _digest(self.notes) if self.notes else "",
        )

    def shortened(self, limit: int, words: Words) -> "Block":
        """Cut the body to `limit` characters, and tell the model how to read the rest."""
        if len(self.body) <= limit:
            return self
        rest = words.shortened_rule if self.entry.strength == "rule" else words.shortened
        said = rest.format(count=len(self.body) - limit, id=self.entry.id)
        return self._replace(body=self.body[:limit] + said)


class Source:
    """The memories that meet a condition. With `tool_hooks`, those with triggers wait for them."""

    def __init__(
        self,
        index: Index,
        condition: Filter,
        words: Words,
        *,
        tool_hooks: bool = False,
        cwd: str | None = None,
    ) -> None:
        self.index = index
        self.condition = condition
        self.words = words
        self.tool_hooks = tool_hooks
        self._cwd = cwd
        """A folder of the checkout in which paths and citations may be stale."""
        self.standing = condition & ~TRIGGERED if tool_hooks else condition
        """The memories that a snapshot sends in full, as far as they fit."""
        self._keys: list[int] = []
        self._positions: dict[int, int] = {}
        self._entries: dict[int, Entry] = {}

    def waits(self, entry: Entry) -> bool:
        return self.tool_hooks and any(entry.when)

    def waiting_rows(self) -> list[Candidate]:
        return self.rows(-1, self.condition & TRIGGERED) if self.tool_hooks else []

    def rows(self, limit: int = -1, condition: Filter | None = None) -> list[Candidate]:
        """Rules, preferences, pinned facts, other facts; in each the project's, then the newest."""
        rows = queries.by_priority(self.index, condition or self.standing, limit)
        self._positions |= {row.key: at for at, row in enumerate(rows, len(self._keys))}
        self._keys += [row.key for row in rows]
        return rows

    def counts(self) -> tuple[int, int]:
        """How many standing memories there are, and how many of them are rules."""
        total, rules = queries.count_with_rules(self.index, self.condition)
        if not self.tool_hooks:
            return total, rules
        # Counting `standing` would look up every memory among those with triggers.
        waiting = queries.count_with_rules(self.index, self.condition & TRIGGERED)
        return total - waiting[0], rules - waiting[1]

    def load(self, row: Candidate) -> Block:
        """Render one of `rows`. The rows after it are read too, since they are usually wanted next."""
        if row.key not in self._entries:
            at = self._positions[row.key]
            keys = self._keys[at : at + _READ_AHEAD]
            self._entries |= {entry.key: entry for entry in self.index.by_keys(keys)}
        return self.block(self._entries[row.key])

    def block(self, entry: Entry) -> Block:
        """Render a memory without its warnings, which cost a search to find."""
        return block_of(
            entry, self.words, self._folders.get(entry.folder) if entry.folder else None
        )

    def noted(self, blocks: Sequence[Block], *, cache: bool = True) -> list[Block]:
        """Add the warnings that a memory is an older version or that its paths or code are stale.

        For a few memories, a write to the `cache` costs a short-lived process more than it saves.
        """
        entries = [block.entry for block in blocks]
        if not entries:
            return []
        newer = topics.superseded(self.index, entries, cache=cache)
        layout = self.index.layout
        # Finding the checkout takes time, and most memories have nothing to check in it.
        needs_root = stale_paths(layout, entries) or any(map(results.cites_of, entries))
        stale = stale_paths(layout, entries, self._root) if needs_root else {}
        cited = results.of_entries(layout, self._root, entries) if needs_root else {}
        noted = []
        for block in blocks:
            notes = [
                (self.words.renamed_path if found.renamed_to else self.words.stale_path).format(
                    path=escape_line(found.path), renamed=escape_line(found.renamed_to or "")
                )
                for found in stale.get(block.entry.id, ())
            ]
            notes += citation_notes(cited.get(block.entry.id, {}), self.words)
            topic = newer.get(block.entry.id)
            latest = self.index.get(topic.latest_id) if topic else None
            if latest:
                notes.insert(0, older_note(latest, self.words))
            noted.append(block._replace(notes="".join(notes), newer=latest.id if latest else None))
        return noted

    @cached_property
    def _root(self) -> str | None:
        from memark.store.projects import root_at

        return root_at(self.index.layout, self._cwd)

    @cached_property
    def _folders(self) -> dict[str, str]:
        return {folder.id: folder.name for folder in self.index.folders()}


def block_of(entry: Entry, words: Words, folder: str | None = None) -> Block:
    safe = for_model(entry)
    title = escape_line(safe.title)
    tags = ", ".join(map(_escape_detail, safe.tags)) if safe.tags_json != "[]" else ""
    filing = [
        words.project if entry.project else "",
        words.folder.format(name=_escape_detail(safe_name(folder))) if folder else "",
        words.tags.format(tags=_cut(tags, TAG_CHARS)) if tags else "",
    ]
    details = filter(None, [entry.id[:12], words.pinned if entry.pinned else "", *filing])
    label = words.labels[entry.strength]
    # A one-line memory without a heading is its own title.
    body = "" if not safe.body_at and safe.body == safe.title else escape(safe.body)
    if entry.when_json and any(safe.when):
        body = (copy_context().run(_condition_line, safe.when, words) + body).rstrip("\n")
    name = f"{label}{title} ({'; '.join(details)})"
    return Block(entry, label, title, tags, "".join(filing) + tags, name, body)


def older_note(latest: Entry, words: Words) -> str:
    """The line under a memory that `latest` supersedes."""
    return words.older.format(
        date=time.strftime("%Y-%m-%d", time.gmtime(latest.changed)),
        title=_cut(escape_line(for_model(latest).title), TITLE_CHARS),
    )


def citation_notes(found: Mapping[Citation, results.Result], words: Words) -> list[str]:
    """The lines under a memory whose cited code has changed or is gone."""
    return [
        (words.missing_code if result.status == "gone" else words.changed_code).format(
            code=escape_line(strip_invisible(_cut(reference(result.now), MAX_REFERENCE_CHARS)))
        )
        for result in found.values()
        if result.is_stale
    ][:MAX_CITATIONS]


class Legends:
    """The lines that explain labels and notes, each included once, when first needed."""

    def __init__(self, words: Words) -> None:
        self._lines = words.legends
        self._used: set[str] = set()

    def missing(self, block: Block) -> str:
        return "".join(self._lines[key] for key in block.legends - self._used)

    def add(self, block: Block) -> None:
        self._used |= block.legends

    @property
    def text(self) -> str:
        return "".join(line for key, line in self._lines.items() if key in self._used)


def marker_for(*texts: str) -> str:
    """Six digits that follow from the text alone, so that the same library gives the same bytes."""
    return str(100_000 + crc32("\0".join(texts).encode()) % 900_000)


def _condition_line(when: When, words: Words) -> str:
    use_language(words.language)
    return words.applies.format(condition=escape_line(condition(when)))


def _escape_detail(text: str) -> str:
    """Semicolons separate the details in a heading, so a tag with one could add a detail."""
    return escape_line(text.replace(";", ",").replace("；", "，"))


def _digest(text: str) -> str:
    return f"{crc32(text.encode()):08x}"


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
