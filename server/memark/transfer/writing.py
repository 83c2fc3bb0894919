"""Writing the memories of an import to the library in one change."""

import json
import os
from collections.abc import Sequence

from attrs import evolve

from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import overrides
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
from memark.transfer.matching import IMPORTED_IDS, Decision, Matcher


def write_batch(library: Library, batch: Batch, apply: bool) -> list[Decision]:
    """Decide what to do with each memory of a batch and, with `apply`, write all of them or none."""
    _require_writable(batch)
    if not apply:
        return Matcher(library.index).decide(batch)
    with library.change(tr("import")) as change:
        change.repeatable = True  # and memories in the trash would make a second import skip them
        change.author = "import"
        matcher = Matcher(change.index)
        decisions = matcher.decide(batch)
        Writer(change, batch, matcher).write(decisions)
    return decisions


def _require_writable(batch: Batch) -> None:
    """Refuse a batch that could not be written, so that the preview fails too."""
    homes = {record.home._replace(day=None) for record in batch.records if record.home}
    if max(len(homes), len(batch.folders), len(batch.projects)) > MAX_PLACES:
        raise too_large(tr("{limit} folders or projects", limit=f"{MAX_PLACES:,}"))
    for record in batch.records if batch.exact else ():
        if len(write_line(record.meta, record.home)) > MAX_META_CHARS - 1000:
            raise malformed(tr("the fields of {id} are too long", id=record.id))


class Writer:
    def __init__(self, change: Change, batch: Batch, matcher: Matcher) -> None:
        self._change = change
        self._batch = batch
        self._matcher = matcher
        self._now = dates.timestamp(change.now)
        self._folders: dict[tuple[str | None, str | None], str | None] = {}

    def write(self, decisions: Sequence[Decision]) -> None:
        added = [decision.record for decision in decisions if decision.action == "add"]
        # If nothing is new, a folder that is missing here was deleted by the user.
        if added or not decisions:
            self._make_projects({record.home.project for record in added if record.home})
            self._make_folders(decisions)
        imported_ids = dict(self._matcher.imported_ids)
        for record in added:
            memory = self._change.put(self._memory(record))
            if not self._batch.exact and record.meta.origin:
                imported_ids[self._matcher.part_key(record.meta)] = memory.id
        for decision in decisions:
            if decision.action == "revise":
                self._revise(decision)
        if imported_ids != self._matcher.imported_ids:
            before = files.read(self._change.index.layout.absolute(IMPORTED_IDS), 1 << 40)
            self._change.replace_file(IMPORTED_IDS, before, json.dumps(imported_ids).encode())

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
            origin_paths=origin.origin_paths,
            strength=origin.strength,
        )
        if decision.draft is None:
            propose_revision(change, target, record.text, meta, decision.triggers)
            return
        draft = change.get(decision.draft.id)
        if draft.meta.revises:
            draft = overrides.proposing(draft, decision.triggers)
        else:
            draft = evolve(draft, meta=decision.triggers.applied(draft.meta))
        renewed = evolve(
            draft.meta,
            strength=draft.meta.strength or meta.strength,
            origin_paths=meta.origin_paths,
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
        """Create the source's folders in order, except those whose memories are all skipped."""
        placement = self._change.placement
        names: dict[bool, set[str | None]] = {True: set(), False: set()}
        for decision in decisions:
            names[decision.action == "add"].add(
                decision.record.home and decision.record.home.folder_name
            )
        is_first = not placement.folders
        for facts in sorted(self._batch.folders, key=lambda listed: listed.order):
            if facts.name in names[True] or facts.name not in names[False]:
                folder = self._folder(facts.id, facts.name, facts.order if is_first else None)
                for scope in facts.scopes:
                    if scope:
                        placement.ensure_project(scope)
                    placement.file_for(Home(scope, folder), None)

    def _folder(
        self, given: str | None, name: str | None, order: float | None = None
    ) -> str | None:
        """Return the local folder with this id or name, or else create one with both."""
        if (given, name) not in self._folders:
            placement = self._change.placement
            if given not in placement.folders and name:
                name_here = folder_name(name)
                if given and all(folder.name != name_here for folder in placement.folders.values()):
                    placement.add_folder(given, name_here, order)
                self._folders[given, name] = placement.folder_named(name).id
            else:
                self._folders[given, name] = given
        return self._folders[given, name]
