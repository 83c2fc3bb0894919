"""Recovering files that are gone, empty or cut off. That may be deliberate, so the user decides."""

from functools import partial
from itertools import groupby

from attrs import evolve, frozen

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.truncation import without_torn_end
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import vanished
from memark.library.preview import SHOWN_TITLES, Outcome, outcome, staged
from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import place_of
from memark.text.memory import Memory
from memark.text.parser import parse


@frozen
class MissingFile:
    path: str
    count: int
    titles: list[str]
    """The titles of the first twenty memories."""
    cut_off: bool
    """Whether the file still has its beginning, and ends inside a memory."""


@frozen
class Missing:
    files: list[MissingFile]


def list_missing(library: Library) -> Missing:
    """List the files that are gone, empty or cut off, with the memories that they lost."""
    found, cut = [], {entry.path for entry in library.index.cut_off()}
    for path, entries in groupby(_entries(library.index), lambda entry: entry.path):
        titles = [entry.title for entry in entries]
        found.append(
            MissingFile(
                library.layout.absolute(path), len(titles), titles[:SHOWN_TITLES], path in cut
            )
        )
    return Missing(found)


def restore(library: Library, path: str | None = None, apply: bool = False) -> Outcome:
    """Restore the memories of one missing file, or of all of them, from their last known text."""
    if apply:
        _clear_damage(library, path, remove_cut_blocks=True)
    with staged(library, tr("restore a missing file"), apply=apply) as change:
        cut = {entry.anchor for entry in change.index.cut_off()}
        restored = []
        for entry in _take(library, change, path):
            memory = _last_known(entry)
            if not (entry.anchor or entry.shelf or change.settings.anchors) and memory.home:
                change.append_plain(memory.home, memory.text)
                memory = evolve(memory, id=entry.id)
            elif entry.anchor in cut:
                change.put(memory)
            else:
                memory = change.put(vanished.with_free_id(change, memory))
            restored.append(memory)
    return outcome(restored, applied=apply)


def trash(library: Library, path: str | None = None, apply: bool = False) -> Outcome:
    """Accept the loss in one missing file, or in all of them, and move the lost text to the trash.

    What is left of a memory that was cut off becomes its text.
    """
    if apply:
        _clear_damage(library, path, remove_cut_blocks=False)
    with staged(library, tr("move to the trash"), apply=apply) as change:
        lost = map(_last_known, _take(library, change, path))
        trashed = [vanished.keep_in_trash(change, memory) for memory in lost]
    return outcome(trashed, applied=apply)


def _entries(index: Index) -> list[Entry]:
    """The last version of each lost record. A whole version wins over one that was cut off."""
    versions = sorted(index.vanished(missing=True), key=lambda entry: (bool(entry.text), entry.key))
    latest = {entry.anchor or entry.id: entry for entry in versions}
    return sorted(latest.values(), key=lambda entry: (entry.path, entry.line))


def _chosen(library: Library, path: str | None) -> list[Entry]:
    entries = _entries(library.index)
    if path is not None:
        names = (path, library.layout.name(library.resolve(path)))
        if not (entries := [entry for entry in entries if entry.path in names]):
            raise MemarkError("not-missing", tr("No memories of {path} are missing.", path=path))
    return entries


def _take(library: Library, change: Change, path: str | None) -> list[Entry]:
    entries = _chosen(library, path)
    ids = [entry.anchor or entry.id for entry in entries]
    change.afterwards.append(partial(change.index.forget, ids))
    return entries


def _clear_damage(library: Library, path: str | None, *, remove_cut_blocks: bool) -> None:
    """Remove NUL bytes, half a character, and what is left of a cut legacy block.

    This is a change of its own, since one change cannot both replace a file and put records in it.
    """
    with library.change(tr("repair"), undoable=False) as change:
        cut = {(entry.path, entry.line) for entry in change.index.cut_off() if remove_cut_blocks}
        for name in {entry.path for entry in _chosen(library, path)}:
            before = files.read(library.layout.absolute(name)) or b""
            after = without_torn_end(before) if before.strip(b"\0 \t\r\n") else b""
            place = place_of(name)
            document = parse(after, single=place is not None and place.kind == "reflection")
            for block in reversed(document.legacy):
                if (name, block.anchor_line) in cut:
                    after = after[: block.start] + after[block.end :]
            if after != before:
                change.replace_file(name, before, after)


def _last_known(entry: Entry) -> Memory:
    """The folder's name was stored in the missing file, so the file's name is used instead."""
    memory, place = vanished.last_known(entry), place_of(entry.path)
    if memory.home and place and place.kind == "folder":
        return evolve(
            memory, home=memory.home._replace(folder_name=entry.folder_name or place.stem)
        )
    return memory
