"""An import: its preview, and writing it."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal

from attrs import evolve, frozen

from memark.library.change import Change
from memark.library.imports import hosts, sources
from memark.library.imports.incoming import MAX_PLACES, Batch, Incoming, Kind, malformed, too_large
from memark.library.imports.matching import LEDGER, Action, Decision, Known, Reason
from memark.library.library import Library
from memark.library.placement import folder_name
from memark.library.proposals import propose_revision
from memark.library.shelving import shelve
from memark.library.views import EXCERPT_CHARS
from memark.messages import MemarkError, tr
from memark.store import files, projects
from memark.text import dates
from memark.text.home import Home, Shelf
from memark.text.ids import digest, new_id
from memark.text.memory import Memory, joined_headings, outline
from memark.text.meta import MAX_META_CHARS, Meta, write_line


@frozen
class ImportItem:
    title: str
    excerpt: str
    action: Action
    reason: Reason | None
    """Why it is skipped."""
    match: str | None
    """The id of the memory that it revises, or that makes it unnecessary."""
    project: str | None
    folder: str | None
    shelf: Shelf | None
    origin: str | None


@frozen
class Destination:
    project: str | None
    project_name: str | None
    shelf: Shelf | None
    count: int


@frozen
class Imported:
    applied: bool
    kind: Kind
    plan: str
    """Give it back with `apply`, and the import is refused if the source has changed since."""
    added: int
    revised: int
    """Changes to memories that the library has. They wait in the inbox."""
    skipped: int
    reasons: dict[str, int]
    """How many are skipped for each reason."""
    destinations: list[Destination]
    """Where the added ones go."""
    items: list[ImportItem]
    """The first `limit`: revisions, then additions, then what is skipped."""
    warnings: list[str]


def import_memories(
    library: Library,
    path: str | None = None,
    text: str | None = None,
    into: Literal["inbox", "live"] | None = None,
    scope: Literal["global", "project"] | None = None,
    folder: str | None = None,
    limit: int = 200,
    apply: bool = False,
    plan: str | None = None,
) -> Imported:
    """Import a file or folder at `path`, or `text`. An export arrives as it was, and other tools'
    files go to the inbox and their own project, unless `into`, `scope` or `folder` say otherwise.
    """
    library.require_anchors()
    batch = _read(library, path, text, scoped=scope is None)
    _redirect(library, batch, into, scope, folder)
    token = digest(repr([(each.text, each.home, each.shelf) for each in batch.records]))[:32]
    if plan not in (None, token):
        raise MemarkError(
            "stale-plan", tr("The source has changed since the preview. Preview it again.")
        )
    return _report(library, batch, bring_in(library, batch, apply), token, limit, apply)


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


def _read(library: Library, path: str | None, text: str | None, *, scoped: bool) -> Batch:
    if text is not None and path is None:
        return sources.read_text(library, text)
    if not path or text is not None or "\0" in path:
        raise MemarkError("bad-request", tr("Give either a path or a text to import."))
    path = library.resolve(path)
    layout = library.layout
    if hosts.is_same(layout.root, path) or not os.path.isabs(layout.name(path)):
        raise MemarkError("own-library", tr("{path} is already part of the library.", path=path))
    return sources.read(library, path, scoped=scoped)


def _redirect(
    library: Library, batch: Batch, into: str | None, scope: str | None, folder: str | None
) -> None:
    """Apply the person's choices, and this library's links between projects."""
    key = library.require_project().key if scope == "project" else None
    name = None if folder is None else folder_name(folder)

    @cache
    def redirected(home: Home | None) -> Home | None:
        if home is None:
            return home
        if scope and (key or not home.journal):
            home = home._replace(project=key)
        if name and not home.journal:
            home = home._replace(folder=None, folder_name=name)
        return home._replace(
            project=home.project and projects.follow_links(library.layout, home.project)
        )

    def placed(record: Incoming) -> Incoming:
        home, shelf = redirected(record.home), record.shelf
        if into == "inbox" and shelf is None and not (home and home.journal):
            shelf = "inbox"
        elif into == "live" and shelf == "inbox" and home and not _is_proposal(record.meta):
            shelf = None
        unmoved = (home, shelf) == (record.home, record.shelf)
        return record if unmoved else evolve(record, home=home, shelf=shelf)

    batch.records = list(map(placed, batch.records))
    if name:
        batch.folders = []
    elif scope:
        batch.folders = [each._replace(scopes=(key,)) for each in batch.folders]


def _is_proposal(meta: Meta) -> bool:
    return bool(meta.revises or meta.plan)


class _Writer:
    def __init__(self, change: Change, batch: Batch, known: Known) -> None:
        self._change = change
        self._batch = batch
        self._known = known
        self._now = dates.stamp(change.now)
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


def _report(
    library: Library,
    batch: Batch,
    decisions: Sequence[Decision],
    plan: str,
    limit: int,
    applied: bool,
) -> Imported:
    actions = Counter(each.action for each in decisions)
    places = Counter(
        (each.record.home and each.record.home.project, each.record.shelf)
        for each in decisions
        if each.action == "add"
    )
    names = {each.key: each.name for each in batch.projects}
    if here := library.project():
        names[here.key] = here.name
    order = sorted(decisions, key=lambda each: ("revise", "add", "skip").index(each.action))
    return Imported(
        applied=applied,
        kind=batch.kind,
        plan=plan,
        added=actions["add"],
        revised=actions["revise"],
        skipped=actions["skip"],
        reasons=dict(Counter(each.reason for each in decisions if each.reason)),
        destinations=[
            Destination(key, key and names.get(key, key), shelf, count)
            for (key, shelf), count in places.items()
        ],
        items=list(map(_item, order[: max(0, limit)])),
        warnings=batch.warnings[:100]
        or ([] if decisions else [tr("The source holds no memories.")]),
    )


def _item(decision: Decision) -> ImportItem:
    record, match = decision.record, decision.match
    shape = outline(record.text)
    home = (match.home if match and decision.action == "revise" else record.home) or Home()
    return ImportItem(
        title=shape.title,
        excerpt=record.text[shape.body_at :][:EXCERPT_CHARS],
        action=decision.action,
        reason=decision.reason,
        match=match.id if match else None,
        project=home.project,
        folder=home.folder_name,
        shelf="inbox" if decision.action == "revise" else record.shelf,
        origin=record.meta.origin,
    )
