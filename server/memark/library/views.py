"""Memories as front ends show them."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict, frozen

from memark.index.database import Index
from memark.index.entry import Entry
from memark.library.lookup import meta_of
from memark.text import dates
from memark.text.home import Journal, Shelf, Strength
from memark.text.ids import digest

EXCERPT_CHARS = 120


@frozen
class Summary:
    id: str
    title: str
    tags: list[str]
    folder: str | None
    """The folder's name."""
    folder_id: str | None
    project: str | None
    """The project's key; none for a global memory."""
    shelf: Shelf | None
    journal: Journal | None
    strength: Strength
    strength_reason: str | None
    """The words that the strength was inferred from; none if somebody chose it."""
    pinned: bool
    enabled: bool
    source: str
    created: str
    updated: str
    path: str
    line: int
    anchored: bool
    damaged: bool
    """Some or all of it is kept from models until its file is mended."""
    version: str
    """Differs after any change to the memory, so an edit can say what it was made from."""


@frozen
class Card(Summary):
    excerpt: str
    body_chars: int


@frozen
class Detail(Summary):
    body: str


def folder_names(index: Index) -> dict[str, str]:
    return {folder.id: folder.name for folder in index.folders()}


def version(entry: Entry) -> str:
    return digest(entry.content)[:16]


def cards(index: Index, entries: list[Entry]) -> list[Card]:
    names = folder_names(index)
    return [
        Card(
            **_summary(index, entry, names),
            excerpt=entry.body[:EXCERPT_CHARS],
            body_chars=len(entry.body),
        )
        for entry in entries
    ]


def detail(index: Index, entry: Entry) -> Detail:
    return Detail(**_summary(index, entry, folder_names(index)), body=entry.body + entry.withheld)


def _summary(index: Index, entry: Entry, names: Mapping[str, str]) -> dict[str, Any]:
    summary = Summary(
        id=entry.id,
        title=entry.title,
        tags=entry.tags,
        folder=names.get(entry.folder or "", entry.folder_name),
        folder_id=entry.folder,
        project=entry.project,
        shelf=entry.shelf,
        journal=entry.journal,
        strength=entry.strength,
        strength_reason=entry.reason,
        pinned=bool(entry.pinned),
        enabled=bool(entry.enabled),
        source=meta_of(entry).source,
        created=dates.stamp(entry.created),
        updated=dates.stamp(entry.changed),
        path=index.layout.absolute(entry.path),
        line=entry.line,
        anchored=entry.anchor is not None,
        damaged=bool(entry.sealed or entry.withheld),
        version=version(entry),
    )
    return asdict(summary, recurse=False)
