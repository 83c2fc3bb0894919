"""The views of a memory that front ends show: a summary, a card and the full detail."""

import time
from collections.abc import Sequence
from typing import Any, Literal, TypeVar

from attrs import frozen

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.team import tables
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.store import projects
from memark.text import dates
from memark.text.citations import citation_lines
from memark.text.expiry import has_expired
from memark.text.ids import digest
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.triggers.wording import field_lines
from memark.text.types import Citation, Guard, Journal, Shelf, Strength, When

EXCERPT_CHARS = 120

ProposalKind = Literal["revision", "conflict", "file"]
S = TypeVar("S", bound="Summary")
C = TypeVar("C", bound="Card")


@frozen
class TeamOrigin:
    merged: bool
    """False for a version that counts only because the user made or accepted it."""
    author: str | None
    """Who last changed the merged file. It is null where the history does not tell, as is `commit`."""
    commit: str | None


@frozen
class Summary:
    id: str
    title: str
    tags: list[str]
    folder: str | None
    """The folder's name."""
    folder_id: str | None
    project: str | None
    """The project's key, or null for a global memory."""
    project_name: str | None
    team: TeamOrigin | None
    """Set for a team memory, whose `path` is in the working tree."""
    homed: bool
    """False for a shelved memory whose scope cannot be read. Restoring it needs a scope."""
    shelf: Shelf | None
    journal: Journal | None
    strength: Strength
    strength_reason: str | None
    """The words that the strength was inferred from, or null if it was set explicitly."""
    pinned: bool
    enabled: bool
    when: When
    """The patterns of its triggers. In a revision, only those that it changes."""
    guard: Guard | None
    cites: list[Citation]
    expires: str | None
    """The date or the time from which models no longer get it."""
    expired: bool
    source: str
    created: str
    updated: str
    session: str | None
    proposed_by: str | None
    """The name of the host whose agent proposed it."""
    proposed_because: str | None
    """The reason that the agent gave."""
    origin: str | None
    shelved: str | None
    purge_after: str | None
    merged_into: str | None
    source_memory_ids: list[str]
    proposal: ProposalKind | None
    """Set if accepting this memory changes another memory or a file, as `proposals.diff` shows."""
    revises: str | None
    path: str
    line: int
    anchored: bool
    damaged: bool
    """Whether some or all of the text is kept from models until its file is fixed."""
    version: str
    """A token that changes whenever the memory does. An edit passes it back to detect conflicts."""


@frozen
class Card(Summary):
    excerpt: str
    body_chars: int


@frozen
class Detail(Summary):
    body: str
    text: str
    """The title's heading and the body, as Markdown."""


def folder_names(index: Index) -> dict[str, str]:
    return {folder.id: folder.name for folder in index.folders()}


def version(entry: Entry) -> str:
    return digest(f"{entry.shelf} {entry.project} {entry.folder}\n{entry.content}")[:16]


def proposal_kind(meta: Meta) -> ProposalKind | None:
    if meta.plan:
        return "file"
    if meta.revises:
        return "conflict" if meta.conflict else "revision"
    return None


def with_fields(memory: Memory) -> str:
    """Return everything that a revision can change as one text, so that a diff shows all of it."""
    meta = memory.meta
    tags = meta.tags and tr("Tags: {tags}", tags=", ".join(meta.tags))
    strength = meta.strength and tr("Strength: {strength}", strength=meta.strength)
    triggers = "\n".join(
        [*field_lines(meta.when, meta.guard), *citation_lines(meta.cites, digests=True)]
    )
    expiry = meta.expires and tr("Expires: {date}", date=meta.expires)
    return "\n\n".join(part for part in (memory.text, tags, strength, triggers, expiry) if part)


def cards(index: Index, entries: Sequence[Entry]) -> list[Card]:
    viewer = Viewer(index, entries)
    return [viewer.card(Card, entry) for entry in entries]


def detail(index: Index, entry: Entry) -> Detail:
    return Viewer(index, [entry]).summary(
        Detail,
        entry,
        body=entry.body + entry.untrusted_tail,
        text=entry.text + entry.untrusted_tail,
    )


class Viewer:
    """Builds views of these entries. `more` holds the fields that a subclass of `Summary` adds."""

    def __init__(self, index: Index, entries: Sequence[Entry]) -> None:
        self._index = index
        self._origins = _team_origins(index, entries)
        self._folders = folder_names(index)
        keys = {entry.project for entry in entries if entry.project}
        self._projects = {key: projects.describe(index.layout, key).name for key in keys}

    def card(self, kind: type[C], entry: Entry, **more: Any) -> C:
        body = entry.body
        return self.summary(kind, entry, excerpt=body[:EXCERPT_CHARS], body_chars=len(body), **more)

    def summary(self, kind: type[S], entry: Entry, **more: Any) -> S:
        meta = meta_of(entry)
        return kind(
            id=entry.id,
            title=entry.title,
            tags=entry.tags,
            folder=self._folders.get(entry.folder or "", entry.folder_name),
            folder_id=entry.folder,
            project=entry.project,
            project_name=self._projects.get(entry.project or ""),
            team=self._origins.get(entry.path) if entry.team else None,
            homed=bool(entry.has_home),
            shelf=entry.shelf,
            journal=entry.journal,
            strength=entry.strength,
            strength_reason=entry.reason,
            pinned=bool(entry.pinned),
            enabled=bool(entry.enabled),
            when=meta.when,
            guard=meta.guard,
            cites=list(meta.cites),
            expires=meta.expires,
            expired=has_expired(meta, time.time()),
            source=meta.source,
            created=dates.timestamp(entry.created),
            updated=dates.timestamp(entry.changed),
            session=meta.session,
            proposed_by=meta.proposed_by,
            proposed_because=meta.proposed_because,
            origin=meta.origin,
            shelved=meta.shelved,
            purge_after=meta.purge_after,
            merged_into=meta.merged_into,
            source_memory_ids=list(meta.source_memory_ids),
            proposal=proposal_kind(meta),
            revises=meta.revises,
            path=self._index.file_of(entry),
            line=entry.line,
            anchored=bool(entry.anchor or entry.team),
            damaged=bool(entry.invalid or entry.untrusted_tail),
            version=version(entry),
            **more,
        )


def _team_origins(index: Index, entries: Sequence[Entry]) -> dict[str, TeamOrigin]:
    paths = {entry.path for entry in entries if entry.team}
    if not (paths and index.team):
        return {}
    merged = paths - tables.unmerged_paths(index, index.team.id)
    return dict.fromkeys(paths, TeamOrigin(False, None, None)) | {
        path: TeamOrigin(True, file.author, file.commit)
        for path, file in tables.merged_files(index, index.team.id, merged).items()
    }
