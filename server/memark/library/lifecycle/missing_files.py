"""Recovering files that were deleted or emptied. That may be deliberate, so the user decides."""

from functools import partial
from itertools import groupby

from attrs import evolve, frozen

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import vanished
from memark.library.preview import SHOWN_TITLES, Outcome, outcome, staged
from memark.messages import MemarkError, tr
from memark.store.layout import place_of
from memark.text.memory import Memory


@frozen
class MissingFile:
    path: str
    count: int
    titles: list[str]
    """The titles of the first twenty memories."""


@frozen
class Missing:
    files: list[MissingFile]


def list_missing(library: Library) -> Missing:
    """List the files that were deleted or emptied, with the memories that they last held."""
    found = []
    for path, entries in groupby(_entries(library.index), lambda entry: entry.path):
        titles = [entry.title for entry in entries]
        found.append(MissingFile(library.layout.absolute(path), len(titles), titles[:SHOWN_TITLES]))
    return Missing(found)


def restore(library: Library, path: str | None = None, apply: bool = False) -> Outcome:
    """Restore the memories of one missing file, or of all of them, from their last known text."""
    with staged(library, tr("restore a missing file"), apply=apply) as change:
        lost = map(_last_known, _take(library, change, path))
        restored = [change.put(vanished.with_free_id(change, memory)) for memory in lost]
    return outcome(restored, applied=apply)


def trash(library: Library, path: str | None = None, apply: bool = False) -> Outcome:
    """Confirm that one missing file, or all of them, was deleted, and move its memories to the
    trash.
    """
    with staged(library, tr("move to the trash"), apply=apply) as change:
        lost = map(_last_known, _take(library, change, path))
        trashed = [vanished.keep_in_trash(change, memory) for memory in lost]
    return outcome(trashed, applied=apply)


def _entries(index: Index) -> list[Entry]:
    latest = {entry.anchor: entry for entry in sorted(index.vanished(missing=True))}
    return sorted(latest.values(), key=lambda entry: (entry.path, entry.line))


def _take(library: Library, change: Change, path: str | None) -> list[Entry]:
    entries = _entries(change.index)
    if path is not None:
        names = (path, library.layout.name(library.resolve(path)))
        if not (entries := [entry for entry in entries if entry.path in names]):
            raise MemarkError("not-missing", tr("No memories of {path} are missing.", path=path))
    change.afterwards.append(
        partial(change.index.forget, [entry.anchor or "" for entry in entries])
    )
    return entries


def _last_known(entry: Entry) -> Memory:
    """The folder's name was stored in the missing file, so the file's name is used instead."""
    memory, place = vanished.last_known(entry), place_of(entry.path)
    if memory.home and place and place.kind == "folder":
        return evolve(
            memory, home=memory.home._replace(folder_name=entry.folder_name or place.stem)
        )
    return memory
