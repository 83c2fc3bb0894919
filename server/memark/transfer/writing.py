"""Writing what an import has read, all of it or none."""

import json
import os
from collections.abc import Sequence

from attrs import evolve

from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle.inbox import propose_revision
from memark.library.lifecycle.shelf_state import shelve
from memark.library.placement import folder_name
from memark.messages import tr
from memark.store import files, projects
from memark.text import dates
from memark.text.ids import digest, new_id
from memark.text.memory import Memory, joined_headings
from memark.text.meta import MAX_META_CHARS, Meta, write_line
from memark.text.types import Home
from memark.transfer.incoming import MAX_PLACES, Batch, Incoming, malformed, too_large
from memark.transfer.matching import LEDGER, Decision, Known


def bring_in(library: Library, batch: Batch, apply: bool) -> list[Decision]:
    """Decide what becomes of each memory of a batch and, with `apply`, write all of it or none."""
    _require_writable(batch)
    if not apply:
        return Known(library.index).decide(batch)
    with library.change(tr("import")) as change:
        known = Known(change.index)
        decisions = known.decide(batch)
        _Writer(change, batch, known).write(decisions)
    return decisions


def _require_writable(batch: Batch) -> None:
    """Refuse in the preview what could not be written."""
    homes = {each.home._replace(day=None) for each in batch.records if each.home}
    if max(len(homes), len(batch.folders), len(batch.projects)) > MAX_PLACES:
        raise too_large(tr("{limit} folders or projects", limit=f"{MAX_PLACES:,}"))
    for each in batch.records if batch.exact else ():
        if len(write_line(each.meta, each.home)) > MAX_META_CHARS - 1000:
            raise malformed(tr("the fields of {id} are too long", id=each.id))


class _Writer:
    def __init__(self, change: Change, batch: Batch, known: Known) -> None:
        self._change = change
        self._batch = batch
        self._known = known
        self._now = dates.timestamp(change.now)
        self._folders: dict[tuple[str | None, str | None], str | None] = {}

    def write(self, decisions: Sequence[Decision]) -> None:
        added = [each.record for each in decisions if each.action == "add"]
        # With nothing new, a folder that is missing here is one that the person has deleted.
        if added or not decisions:
            self._make_projects({each.home.project for each in added if each.home})
            self._make_folders(decisions)
        ledger = dict(self._known.ledger)
        for record in added:
            memory = self._change.put(self._memory(record))
            if not self._batch.exact and record.meta.origin:
                ledger[self._known.slot(record.meta)] = memory.id
        for each in decisions:
            if each.action == "revise":
                self._revise(each)
        if ledger != self._known.ledger:
            before = files.read(self._change.index.layout.absolute(LEDGER), 1 << 40)
            self._change.replace_file(LEDGER, before, json.dumps(ledger).encode())

    def _memory(self, record: Incoming) -> Memory:
        change, home = self._change, record.home
        if home and (home.folder or home.folder_name):
            home = home._replace(folder=self._folder(home.folder, home.folder_name))
        meta, is_whole = record.meta, self._batch.exact and record.id
        if not is_whole:
            sections = len(joined_headings(record.text.encode()))
            meta = evolve(meta, created=meta.created or self._now, sections=sections)
        memory = Memory(record.id or new_id(), record.text, meta, home, record.shelf)
        if record.shelf is None:
            return change.live(memory) if meta.shelved else memory
        if not record.reviewed and record.shelf != "inbox":
            return shelve(change, evolve(memory, shelf="inbox"), record.shelf)
        return memory if is_whole and meta.shelved else change.shelved(memory, record.shelf)

    def _revise(self, decision: Decision) -> None:
        change, record = self._change, decision.record
        target = change.get(decision.match.id if decision.match else "")
        origin = Meta() if self._batch.exact else record.meta
        meta = Meta(
            source="import",
            origin=origin.origin,
            origin_key=origin.origin_key,
            origin_digest=origin.origin_digest,
        )
        if decision.draft is None:
            propose_revision(change, target, record.text, meta)
            return
        draft = change.get(decision.draft.id)
        renewed = evolve(
            draft.meta,
            created=self._now,
            origin_key=meta.origin_key,
            origin_digest=meta.origin_digest,
            revises_digest=digest(target.text) if draft.meta.revises else None,
        )
        change.put(evolve(draft, meta=renewed).with_text(record.text))

    def _make_projects(self, used: set[str | None]) -> None:
        change, layout = self._change, self._change.index.layout
        for project in self._batch.projects:
            path = projects.project_file(project.key)
            is_new = not os.path.isdir(os.path.dirname(layout.absolute(path)))
            if project.key in used or (self._batch.exact and is_new):
                change.placement.ensure_project(project.key, project.name)
                if project.local_only:
                    change.set_header(path, {"localOnly": True})
                if project.linked_to and is_new:
                    change.set_header(path, {"linkedTo": project.linked_to})

    def _make_folders(self, decisions: Sequence[Decision]) -> None:
        """In the source's order, empty ones too, but none whose memories are all skipped."""
        placement = self._change.placement
        names: dict[bool, set[str | None]] = {True: set(), False: set()}
        for each in decisions:
            names[each.action == "add"].add(each.record.home and each.record.home.folder_name)
        is_first = not placement.folders
        for facts in sorted(self._batch.folders, key=lambda each: each.order):
            if facts.name in names[True] or facts.name not in names[False]:
                folder = self._folder(facts.id, facts.name, facts.order if is_first else None)
                for scope in facts.scopes:
                    if scope:
                        placement.ensure_project(scope)
                    placement.file_for(Home(scope, folder), None)

    def _folder(
        self, given: str | None, name: str | None, order: float | None = None
    ) -> str | None:
        """The folder here that has this id or this name, or else a new one with both."""
        if (given, name) not in self._folders:
            placement = self._change.placement
            if given not in placement.folders and name:
                name_here = folder_name(name)
                if given and all(each.name != name_here for each in placement.folders.values()):
                    placement.add_folder(given, name_here, order)
                self._folders[given, name] = placement.folder_named(name).id
            else:
                self._folders[given, name] = given
        return self._folders[given, name]
