"""Proposing, reviewing and accepting changes that wait in the inbox.

A proposal is a revision of a memory, the losing side of a sync conflict, or a whole file's new text.
"""

import os
from functools import partial

from attrs import evolve, frozen

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.redacted import has_secret
from memark.library import views
from memark.library.change import Change
from memark.library.destination import Destination, moved_to, rehomed
from memark.library.files import replacement, served
from memark.library.files.served import Source
from memark.library.library import Library
from memark.library.lifecycle import overrides
from memark.library.lifecycle.shelf_state import earlier_shelf, unshelve
from memark.library.lookup import editable, find, meta_of
from memark.library.views import ProposalKind, proposal_kind, with_fields
from memark.messages import MemarkError, tr, trn
from memark.search import topics
from memark.search.nearest import nearest
from memark.store import plans, projects
from memark.store.layout import Layout
from memark.text import dates
from memark.text.diff import unified
from memark.text.ids import digest, new_id
from memark.text.memory import Memory, clean_tags, compose, escape_reserved
from memark.text.meta import Meta
from memark.text.parser import Document
from memark.text.triggers.changes import NO_CHANGES, TriggerChanges
from memark.text.types import Home


def propose_revision(
    change: Change, target: Memory, text: str, meta: Meta, triggers: TriggerChanges = NO_CHANGES
) -> Memory:
    """Stage a revision of a memory. Any tags and strength in `meta` are proposed with the text."""
    meta = evolve(meta, revises=target.id, revises_digest=digest(target.text))
    revision = overrides.proposing(Memory("", text, meta), triggers)
    return _stage(change, text, revision.meta, target.home)


def same_revision(
    index: Index, target_id: str, text: str, triggers: TriggerChanges, meta: Meta | None = None
) -> Entry | None:
    """A revision with this text, triggers, citations and day of expiry that is pending or was rejected."""
    meta = meta or Meta()
    same = filters.having(revises=target_id, text_digest=digest(text))
    for shelf in ("inbox", "trash"):
        for entry in index.select(same & filters.having(shelf=shelf)):
            revision = Memory(entry.id, text, meta_of(entry))
            same_day = (revision.meta.expires or "")[:10] == (meta.expires or "")[:10]
            same_fields = same_day and revision.meta.cites == meta.cites
            if same_fields and overrides.proposed_triggers(revision) == triggers:
                return entry
    return None


def propose_file(change: Change, library: Library, path: str, text: str, meta: Meta) -> Memory:
    """Stage a proposal to rewrite a whole file. Repeating a pending proposal returns that one."""
    source = served.read_source(library, path)
    if source.role is None or (source.place and source.place.shelf):
        raise MemarkError(
            "not-a-memory-file", tr("{path} is not a file of live memories.", path=source.name)
        )
    plan, document = replacement.plan(library.index, source, text.encode(), tr("the new text"))
    if document.data == source.document.data:
        raise MemarkError("no-change", tr("{path} already contains this text.", path=source.name))
    stored = plans.load(library.layout, plan.plan_id)
    plans.save(library.layout, plan.plan_id, {**stored, "held": True, "name": source.name})
    for entry in change.index.select(filters.having(shelf="inbox", plan=plan.plan_id)):
        return change.get(entry.id)
    summary = compose(
        tr("Rewrite {name}", name=escape_reserved(os.path.basename(source.path))[:150]),
        trn(
            "The rewrite keeps {count} memory, adds {added} and removes {removed}.",
            "The rewrite keeps {count} memories, adds {added} and removes {removed}.",
            len(plan.kept),
            added=len(plan.added) + len(plan.foreign),
            removed=len(plan.removed),
        ),
    )
    here = library.project()
    home = Home(source.place.project if source.place else here and here.key)
    return _stage(change, summary, evolve(meta, plan=plan.plan_id), home)


@frozen
class Diff:
    id: str
    kind: ProposalKind
    target: str | None
    """The id of the memory, or the path of the file, that the proposal changes."""
    before: str
    after: str
    diff: str
    stale: str | None
    """The reason why the proposal can no longer be accepted, or null if it can."""


def diff(library: Library, id: str) -> Diff:
    """Show what accepting a proposal would change in the current memory or file."""
    proposal = editable(library.index, find(library.index, id))
    kind = proposal_kind(proposal.meta)
    if kind is None:
        raise MemarkError("not-a-proposal", tr("{id} is not a proposal.", id=proposal.id))
    if kind == "file":
        return _file_diff(library, proposal)
    return _revision_diff(kind, library, proposal)


@frozen
class Review:
    memory: views.Detail
    changes: Diff | None
    """For a proposal, what accepting it would change."""
    resembles: views.Detail | None
    """A similar live memory, which this one may be meant to replace. See `replaces` in `accept`."""
    logs: int
    """The number of log entries that are archived when the memory is accepted."""
    secret: bool
    nearest: list[views.Detail]
    """The three live memories that are closest to this one, any of which it can replace."""


def review(library: Library, id: str) -> Review:
    """Show a memory in the inbox, with what it would change and the nearest live memories."""
    index = library.index
    entry = find(index, id)
    if entry.shelf != "inbox":
        raise MemarkError("wrong-shelf", tr('"{title}" is not in the inbox.', title=entry.title))
    memory = views.detail(index, entry)
    is_proposal = memory.proposal is not None and not memory.damaged
    similar = [] if is_proposal else topics.resembling(index, entry)
    old = next((other for other in similar if other.anchor and other.shelf is None), None)
    project = entry.project or (here.key if (here := library.project()) else None)
    others = (
        filters.in_scope(project)
        & filters.WITH_TEAM
        & filters.without_ids([memory.revises or entry.id])
    )
    near = [] if memory.proposal == "file" else nearest(index, entry, others, first=old)
    sources = filter(None, map(index.get, memory.source_memory_ids))
    return Review(
        memory,
        diff(library, entry.id) if is_proposal else None,
        views.detail(index, old) if old else None,
        sum(source.journal == "log" and source.shelf is None for source in sources),
        has_secret(entry),
        [views.detail(index, other) for other in near],
    )


def accept_revision(change: Change, proposal: Memory, to: Destination) -> Memory:
    """Stage a revision under its target's id, and return the revised target."""
    entry = _target_of(change.index, proposal)
    target = entry and change.editable(entry)
    _require_current(proposal, target)
    if target is None:
        return change.put(rehomed(change, unshelve(change, standalone(proposal)), to))
    revised = _revised(target, proposal)
    if target.shelf == "trash":  # Accepting the losing side of a conflict also restores the memory.
        revised = unshelve(change, revised, earlier_shelf(target))
    if revised.text != target.text:
        revised = evolve(revised, meta=evolve(revised.meta, updated=dates.timestamp(change.now)))
    # Starting from the old home lets the target's other revisions follow it to another scope.
    home = to.home_for(revised.home)
    revised = change.put(moved_to(change, evolve(revised, home=target.home), home))
    change.purge(find(change.index, proposal.id))
    return revised


def accept_file(change: Change, library: Library, proposal: Memory) -> None:
    """Stage a file's proposed text. The change must not contain anything else."""
    source, document = _planned(library, proposal)
    replacement.stage(change, source, document)
    change.purge(find(change.index, proposal.id))
    release(change, proposal.meta)


def standalone(proposal: Memory) -> Memory:
    """Turn a revision into a separate memory that revises nothing."""
    meta = evolve(proposal.meta, revises=None, revises_digest=None, conflict=False)
    return overrides.cleared(evolve(proposal, meta=meta))


def release(change: Change, meta: Meta) -> None:
    """Let a proposal's stored plan expire like any other. Until it does, undo can use it."""
    if meta.plan:
        change.afterwards.append(partial(_release, change.index.layout, meta.plan))


def _release(layout: Layout, plan: str) -> None:
    if stored := plans.load(layout, plan):
        plans.save(layout, plan, {**stored, "held": False})


def _stage(change: Change, text: str, meta: Meta, home: Home | None) -> Memory:
    meta = evolve(meta, created=meta.created or dates.timestamp(change.now))
    return change.put(change.shelved(Memory(new_id(), "", meta, home).with_text(text), "inbox"))


def _target_of(index: Index, proposal: Memory) -> Entry | None:
    """A model revises the version that it was sent. A sync conflict is about the user's own copy."""
    target_id = proposal.meta.revises or ""
    return index.get(target_id) if proposal.meta.conflict else index.in_effect(target_id)


def _revised(target: Memory, proposal: Memory) -> Memory:
    meta, new = target.meta, proposal.meta
    if not new.conflict:  # In a conflict, sync has already merged the other fields one by one.
        meta = evolve(
            meta, tags=clean_tags(new.tags) or meta.tags, strength=new.strength or meta.strength
        )
    if new.origin:
        meta = evolve(
            meta,
            origin=new.origin,
            origin_key=new.origin_key,
            origin_digest=new.origin_digest,
            origin_paths=new.origin_paths,
        )
    return overrides.applied(evolve(target, meta=meta), proposal).with_text(proposal.text)


def _require_current(proposal: Memory, target: Memory | None) -> None:
    if proposal.meta.conflict:
        return
    if target is None or target.shelf in ("archive", "trash"):
        message = tr(
            '"{title}" revises a memory that is no longer live. Reject it, or accept it separately.',
            title=proposal.title,
        )
    elif digest(target.text) != proposal.meta.revises_digest:
        message = tr(
            '"{title}" revises a memory that has changed since. Reject it, or accept it separately.',
            title=proposal.title,
        )
    else:
        return
    raise MemarkError("stale", message)


def _revision_diff(kind: ProposalKind, library: Library, proposal: Memory) -> Diff:
    entry = _target_of(library.index, proposal)
    target = entry and Memory(entry.id, entry.text, meta_of(entry), entry.home, entry.shelf)
    stale = None
    try:
        _require_current(proposal, entry and editable(library.index, entry))
    except MemarkError as error:
        stale = error.message
    before, after = "", with_fields(proposal)
    if target:
        revised = _revised(target, proposal)
        old, new = _placement(library, target), _placement(library, revised)
        before = "\n\n".join([with_fields(target), *(line for line in old if line not in new)])
        after = "\n\n".join([with_fields(revised), *(line for line in new if line not in old)])
    changes = unified(before, after, (target or proposal).title)
    return Diff(proposal.id, kind, proposal.meta.revises, before, after, changes, stale)


def _placement(library: Library, memory: Memory) -> list[str]:
    """Describe a memory's scope, folder and flags, so that a diff can show those that change."""
    home = memory.home or Home()
    folder = views.folder_names(library.index).get(home.folder or "", home.folder_name)
    project = home.project and projects.describe(library.layout, home.project).name
    lines = (
        tr("Project: {name}", name=project) if project else tr("Global"),
        folder and tr("Folder: {name}", name=folder),
        memory.meta.pinned and tr("Pinned"),
        not memory.meta.enabled and tr("Disabled"),
    )
    return [line for line in lines if line]


def _planned(library: Library, proposal: Memory) -> tuple[Source, Document]:
    plan = plans.load(library.layout, proposal.meta.plan or "")
    if not all(isinstance(plan.get(key), str) for key in ("name", "text")):
        raise MemarkError(
            "stale",
            tr(
                "The plan for this rewrite is not stored on this machine, so it can only be rejected."
            ),
        )
    path = library.layout.absolute(plan["name"])
    source = served.read_source(library, path) if os.path.isfile(path) else None
    if source is None or digest(source.document.data) != plan.get("expectedFileDigest"):
        raise MemarkError(
            "stale",
            tr(
                "{path} has changed since this rewrite was proposed, so it can only be rejected.",
                path=path,
            ),
        )
    served.require_changeable(library.layout, source)
    document = served.source(library.layout, path, plan["text"].encode()).document
    replacement.require_free_ids(library.index, source, document)
    return source, document


def _file_diff(library: Library, proposal: Memory) -> Diff:
    try:
        source, document = _planned(library, proposal)
    except MemarkError as error:
        return Diff(proposal.id, "file", None, "", "", "", error.message)
    before, after = source.document.data.decode(), document.data.decode()
    return Diff(
        proposal.id, "file", source.path, before, after, unified(before, after, source.name), None
    )
