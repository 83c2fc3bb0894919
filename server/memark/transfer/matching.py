"""Deciding whether each incoming memory is new, a change to an existing one, or neither."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from attrs import evolve

from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.library.lifecycle.inbox import same_revision
from memark.library.lookup import meta_of
from memark.store import tombstones
from memark.store.json_file import read_json
from memark.text import applies_to, dates
from memark.text.ids import digest
from memark.text.language.wording import wording
from memark.text.memory import outline
from memark.text.meta import Meta
from memark.text.triggers.changes import NO_CHANGES, TriggerChanges
from memark.text.types import Home, is_document
from memark.transfer.incoming import PORTABLE_KEY, Batch, Incoming
from memark.transfer.known_files import repository_of

IMPORTED_IDS = ".state/imports.json"
"""Maps each part of a source to its memory's id, to recognise one that was edited and then purged."""

Action = Literal["add", "revise", "skip"]
Reason = Literal["unchanged", "duplicate", "older", "archived", "trashed", "purged"]

_REWORDED_OVERLAP = 0.5
_MAX_REWORDED_PAIRS = 100_000
_SHELVED: dict[str | None, Reason] = {"archive": "archived", "trash": "trashed"}


class Decision(NamedTuple):
    record: Incoming
    action: Action
    reason: Reason | None = None
    match: Entry | None = None
    """The existing memory that this one revises or duplicates."""
    draft: Entry | None = None
    """What an earlier import left in the inbox. It gets the new text, so only one version waits."""
    triggers: TriggerChanges = NO_CHANGES
    """What a revision changes besides the text."""


class _Imported(NamedTuple):
    entry: Entry
    meta: Meta


class Matcher:
    """Compares incoming memories with the library, which it reads once, or with a part of it."""

    def __init__(self, index: Index, where: Filter = filters.EVERYTHING) -> None:
        self._index = index
        self._real: Callable[[str], str] = cache(os.path.realpath)
        self._ids: dict[str, Entry] = {}
        self._contents: dict[Hashable, Entry] = {}
        self._origins: dict[str, list[_Imported]] = defaultdict(list)
        imported = set(index.column("key", filters.IMPORTED_PART & where))
        for entry in index.select(filters.UNSHADOWED & where, orders.LIVE_FIRST):
            self._ids[entry.id] = entry
            self._contents.setdefault(
                _content(entry.title, entry.body, entry.home, entry.when.paths), entry
            )
            if entry.key in imported and (meta := meta_of(entry)).origin:
                self._origins[self._source(meta)].append(_Imported(entry, meta))
        self._within_clone = cache(_within_clone)
        self._named: dict[str, list[str]] = defaultdict(list)
        for origin in self._origins:
            self._named[origin.replace("\\", "/").rpartition("/")[2]].append(origin)
        stones = tombstones.load(index.layout)
        self._purged = {key: stone.digest for key, stone in stones.items() if key not in self._ids}
        self._purged_texts = set(self._purged.values())
        try:
            self.imported_ids = read_json(index.layout.absolute(IMPORTED_IDS))
        except ValueError:
            self.imported_ids = {}

    def part_key(self, meta: Meta) -> str:
        """Return the key of a part of a source in `imported_ids`."""
        return digest(f"{self._source(meta)}\0{meta.origin_key}".encode(errors="replace"))[:16]

    def decide(self, batch: Batch) -> list[Decision]:
        earlier = {} if batch.exact else self._earlier(batch.records)
        decisions = []
        ids: dict[str, str] = {}
        contents: set[Hashable] = set()
        for number, record in enumerate(batch.records):
            if record.id in ids:
                if ids[record.id] == record.text or (batch.exact and record.shelf):
                    decisions.append(Decision(record, "skip", "duplicate"))
                    continue
                record = evolve(record, id=None)
            if record.id:
                ids[record.id] = record.text
            decision = self._decide_either_title(record, earlier.get(number, ()), batch.exact)
            # A library may contain the same text twice, and both ids must be imported.
            if decision.action == "add" and not batch.exact:
                if (content := _content_of(record, record.home)) in contents:
                    decision = Decision(record, "skip", "duplicate")
                contents.add(content if record.shelf in (None, "inbox") else None)
            decisions.append(decision)
        return decisions

    def paired_ids(self, batch: Batch) -> set[str]:
        """The ids of the memories that were imported from a part that the source still has."""
        families = self._earlier(batch.records).values()
        ids = {meta.revises or entry.id for family in families for entry, meta in family}
        return ids | {record.id for record in batch.records if record.id}

    def _decide_either_title(
        self, record: Incoming, earlier: Sequence[_Imported], exact: bool
    ) -> Decision:
        """A section that the library has without its package in the title stays that way."""
        decision = self._decide(record, earlier, exact)
        if decision.action == "skip" or not record.package:
            return decision
        plain = self._decide(record.without_package(), earlier, exact)
        is_plain_here = plain.match and not plain.match.title.startswith(record.package)
        return plain if plain.action == "skip" or is_plain_here else decision

    def _decide(self, record: Incoming, earlier: Sequence[_Imported], exact: bool) -> Decision:
        for entry, meta in earlier:
            if _source_version(meta) == _source_version(record.meta):
                return _skip(record, "unchanged", entry)
        target = self._ids.get(record.id or "") or next(
            (entry for entry, meta in earlier if not meta.revises), None
        )
        if target is None:
            target = next(filter(None, (self._ids.get(m.revises or "") for _, m in earlier)), None)
        if target:
            return self._compare(target, record, earlier, exact)
        scopes = [record.home, record.home and record.home._replace(project=None)]
        for home in scopes[:1] if exact else scopes:
            if duplicate := self._contents.get(_content_of(record, home)):
                return _skip(record, "duplicate", duplicate)
        if self._purged and (
            record.id in self._purged
            or (
                not exact and str(self.imported_ids.get(self.part_key(record.meta))) in self._purged
            )
            or (not (exact and record.id) and digest(record.text) in self._purged_texts)
        ):
            return Decision(record, "skip", "purged")
        return Decision(record, "add")

    def _compare(
        self, target: Entry, record: Incoming, earlier: Sequence[_Imported], exact: bool
    ) -> Decision:
        shape = outline(record.text)
        same = _words(target.title, target.body) == _words(
            shape.title, record.text[shape.body_at :]
        )
        triggers = _trigger_changes(meta_of(target), record.meta)
        if (same and not triggers.given) or target.shelf in _SHELVED:
            return _skip(record, "unchanged", target)
        if record.shelf in _SHELVED or (exact and not _is_newer(record.meta, target)):
            return Decision(record, "skip", "older", target)
        if triggers.given:
            duplicate = same_revision(self._index, target.id, record.text, triggers)
        else:
            duplicate = self._contents.get(_content_of(record, target.home))
        if duplicate:
            return _skip(record, "duplicate", duplicate)
        if not same and digest(record.text) in self._purged_texts:
            return Decision(record, "skip", "purged", target)
        drafts = (
            entry
            for entry, meta in earlier
            if entry.shelf == "inbox"
            and entry.text_digest == meta.origin_digest
            and target.id in (entry.id, meta.revises)
        )
        return Decision(record, "revise", None, target, next(drafts, None), triggers)

    def _earlier(self, records: Sequence[Incoming]) -> dict[int, list[_Imported]]:
        """For each record, find the memory and the proposals that earlier imports made from it."""
        by_origin: dict[str, dict[int, Incoming]] = defaultdict(dict)
        for number, record in enumerate(records):
            if record.meta.origin:
                by_origin[self._source(record.meta)][number] = record
        found: dict[int, list[_Imported]] = {}
        for origin, parts in by_origin.items():
            families: dict[str, list[_Imported]] = defaultdict(list)
            home = next(iter(parts.values())).home
            elsewhere = self._in_other_clones(origin, home.project if home else None)
            for imported in (*self._origins.get(origin, ()), *elsewhere):
                families[imported.meta.revises or imported.entry.id].append(imported)
            digests = {meta.origin_digest for family in families.values() for _, meta in family}
            for number, record in parts.items() if digests else ():
                if (plain := record.without_package()).meta.origin_digest in digests:
                    parts[number] = plain
            found |= _pair(parts, families)
        return found

    def _source(self, meta: Meta) -> str:
        if _is_portable(meta):
            return PORTABLE_KEY
        return self._real((meta.origin or "").replace("\0", ""))

    def _in_other_clones(self, path: str, project: str | None) -> Iterator[_Imported]:
        """Find imports of the same file from another clone of this project, or from another device."""
        if project and (inner := self._within_clone(path)):
            for other in self._named[os.path.basename(path)]:
                theirs = self._within_clone(other) if os.path.exists(other) else None
                moved = (
                    theirs is None
                    and other.replace("\\", "/").endswith(f"/{inner}")
                    and not other.startswith(path[: -len(inner)])
                )
                if other != path and (theirs == inner or moved):
                    yield from (
                        imported
                        for imported in self._origins[other]
                        if imported.entry.project == project
                    )


def _within_clone(path: str) -> str | None:
    root = repository_of(os.path.dirname(path))
    return root and os.path.relpath(path, root).replace(os.sep, "/")


def _pair(
    parts: dict[int, Incoming], families: dict[str, list[_Imported]]
) -> dict[int, list[_Imported]]:
    """Match by the whole text, then by the key, then (for a renamed section) by body or heading."""
    found: dict[int, list[_Imported]] = {}
    for clue in range(4):
        waiting: dict[object, list[str]] = defaultdict(list)
        for name, family in reversed(families.items()):
            for entry, meta in family:
                waiting[_clue(clue, entry.text, meta)].append(name)
        for number, record in list(parts.items()) if families else ():
            value = _clue(clue, record.text, record.meta)
            while value and waiting.get(value) and number in parts:
                if (name := waiting[value].pop()) in families:
                    found[number] = families.pop(name)
                    del parts[number]
    return found | _pair_reworded(parts, families)


def _pair_reworded(
    parts: dict[int, Incoming], families: dict[str, list[_Imported]]
) -> dict[int, list[_Imported]]:
    """Match live sections whose heading and body have both changed, but that keep most words."""
    old = {
        name: set(wording(own_text(entry.text)))
        for name, family in (families.items() if parts else ())
        for entry, meta in family
        if entry.shelf is None and is_document(meta.origin or "")
    }
    if not 0 < len(old) * len(parts) <= _MAX_REWORDED_PAIRS:
        return {}
    new = {number: set(wording(own_text(record.text))) for number, record in parts.items()}
    pairs = [
        (overlap, number, name)
        for number, words in new.items()
        for name, others in old.items()
        if (overlap := len(words & others) / (len(words | others) or 1)) >= _REWORDED_OVERLAP
    ]
    found: dict[int, list[_Imported]] = {}
    for _, number, name in sorted(pairs, reverse=True):
        if number not in found and name in families:
            found[number] = families.pop(name)
    return found


def own_text(text: str) -> str:
    """What a section says itself, without the outer headings and conditions that an import adds."""
    title, _, body_at = outline(text)
    return " ".join(f"{_own_heading(title)} {applies_to.without(text[body_at:])}".split())


def _own_heading(title: str) -> str:
    return title.rpartition(" › ")[2]


def _clue(number: int, text: str, meta: Meta) -> str | None:
    if number < 2:
        return (meta.origin_digest, meta.origin_key)[number]
    shape = outline(text)
    part = text[shape.body_at :] if number == 2 else _own_heading(shape.title)
    # Portable keys span many files, so a title or a body alone is not enough to match.
    return f"{meta.created} {part}" if part and _is_portable(meta) else part


def _source_version(meta: Meta) -> tuple[str | None, str | None]:
    return meta.origin_digest, meta.origin_paths


def _trigger_changes(ours: Meta, theirs: Meta) -> TriggerChanges:
    """The triggers to propose. A source removes only the paths that it gave the memory itself."""
    changes = TriggerChanges.between(Meta(), theirs)
    if theirs.origin_paths == ours.origin_paths and theirs.origin_paths:
        changes = changes._replace(paths=None)  # the user may have refined them
    elif ours.origin_paths and theirs.origin:
        changes = changes._replace(paths=theirs.when.paths)
    return TriggerChanges.between(ours, changes.applied(ours))


def _is_portable(meta: Meta) -> bool:
    return (meta.origin_key or "").startswith(PORTABLE_KEY)


def _is_newer(meta: Meta, entry: Entry) -> bool:
    """Whether an exported memory is newer. One that differs with the same dates was edited by hand."""
    time = meta.updated or meta.created
    if time is None or dates.seconds(time) > entry.changed:
        return True
    ours = meta_of(entry).updated
    return dates.seconds(time) == int(entry.changed) and ours in (None, meta.updated)


def _skip(record: Incoming, reason: Reason, entry: Entry) -> Decision:
    shelved = _SHELVED.get(entry.shelf) if entry.shelf != record.shelf else None
    return Decision(record, "skip", shelved or reason, entry)


def _content_of(record: Incoming, home: Home | None) -> Hashable:
    shape = outline(record.text)
    return _content(shape.title, record.text[shape.body_at :], home, record.meta.when.paths)


def _content(title: str, body: str, home: Home | None, paths: tuple[str, ...]) -> Hashable:
    """Return a key that is equal for the same text, scope and paths, as triggers or in words."""
    scope = (home.project, home.journal, home.day) if home else (None, None, None)
    if not paths and (paths := applies_to.paths_in(body)):
        body = applies_to.without_paths(body)
    return _words(title, body), scope, paths


def _words(*parts: str) -> tuple[str, ...]:
    """The same for texts that differ only in how their lines are wrapped."""
    return tuple(unicodedata.normalize("NFC", " ".join(part.split())) for part in parts)
