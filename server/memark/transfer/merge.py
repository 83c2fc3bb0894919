"""Merging the library into another one that has changed independently.

An import only adds. A move must also carry what the user decided about the memories that both
libraries have, or a memory that was trashed or disabled here would be live again there.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from memark.index import filters
from memark.index.connection import Index
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle.shelf_state import shelve, unshelve
from memark.library.lifecycle.vanished import last_known
from memark.library.lookup import editable
from memark.library.preview import staged
from memark.library.views import folder_names
from memark.messages import tr
from memark.store import projects, settings, tombstones
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.text.memory import Memory
from memark.transfer import mirror
from memark.transfer.matching import IMPORTED_IDS

_DISCARDED = ("archive", "trash")


class Carried(NamedTuple):
    removed: int = 0
    """The number of the other library's memories that are archived, trashed or purged."""
    for_review: int = 0
    """The number of memories that are live here but discarded there, and so go to the inbox."""


def carry_decisions(ours: Index, target: Library, *, apply: bool) -> Carried:
    """Apply this library's shelves, flags, folders, purges and project settings to `target`."""
    removed = for_review = 0
    with staged(target, tr("move the library"), apply=apply, undoable=False) as change:
        _carry_projects(ours.layout, change)
        for before, after in _changed_memories(ours, change):
            change.put(after)
            removed += before.shelf not in _DISCARDED and after.shelf in _DISCARDED
            for_review += before.shelf in _DISCARDED and after.shelf == "inbox"
        removed += _carry_purges(ours, change)
    return Carried(removed, for_review)


def has_own_memories(target: Index, ours: Index) -> bool:
    """Whether `target` has a memory that this library has never had."""
    known = {*ours.column("id"), *tombstones.load(ours.layout)}
    return not known.issuperset(target.column("id"))


def carry_settings(old: Layout, new: Layout, *, keep_sync: bool) -> None:
    """Replace the settings and the sessions of `new` with those of `old`."""
    saved = settings.saved(old) | ({} if keep_sync else {"syncBackend": "off"})
    write_json(settings.config_file(new), saved, durable=True, indent=2)
    names = (".state/sessions", *([".state/sync/credentials.json"] if keep_sync else []))
    mirror.copy_files(old, new, lambda path: path.startswith(names))
    for path in (".state/checkouts.json", IMPORTED_IDS):
        with suppress(ValueError):  # both files are rebuilt by use
            both = read_json(new.absolute(path)) | read_json(old.absolute(path))
            write_json(new.absolute(path), both)


def _carry_projects(ours: Layout, change: Change) -> None:
    """Carry links and local-only flags. A project that is local only in either library stays so."""
    theirs = change.index.layout
    for key in ours.project_keys():
        project, link = projects.describe(ours, key), projects.follow_links(ours, key)
        fields: dict[str, object] = {"localOnly": True} if project.local_only else {}
        if link != key and all(projects.follow_links(theirs, end) == end for end in (key, link)):
            fields["linkedTo"] = link
        if fields:
            change.placement.ensure_project(key, project.name)
            change.set_header(projects.project_file(key), fields)


def _changed_memories(ours: Index, change: Change) -> Iterator[tuple[Memory, Memory]]:
    """Yield each of the other library's memories that changes, before and after."""
    theirs = {entry.id: entry for entry in change.index.select(filters.UNSHADOWED)}
    names = folder_names(ours)
    for entry in ours.select(filters.FIRST_OF_ITS_ID & filters.UNSHADOWED & filters.INTACT):
        other = theirs.get(entry.id)
        if not other or (other.content, other.home, other.shelf) == (
            entry.content,
            entry.home,
            entry.shelf,
        ):
            continue
        mine, before = last_known(entry), editable(change.index, other)
        if mine.home and mine.home.folder in names:
            mine = evolve(mine, home=mine.home._replace(folder_name=names[mine.home.folder]))
        is_current = entry.text == other.text or entry.changed >= other.changed
        after = _combined(change, mine, before, is_current)
        if other.project and projects.describe(change.index.layout, other.project).local_only:
            after = evolve(after, home=before.home)
        yield before, after


def _combined(change: Change, ours: Memory, theirs: Memory, is_current: bool) -> Memory:
    """Choose the state of a memory that both libraries have, without reviving it unreviewed.

    `is_current` means that their text is no newer than ours.
    """
    if ours.shelf in _DISCARDED:
        return ours if is_current and theirs.shelf != "trash" else theirs
    if ours.shelf == "inbox":
        return theirs
    if theirs.shelf in _DISCARDED:  # restored here, or discarded there: only the user knows
        return unshelve(change, ours if is_current else theirs, "inbox")
    if theirs.shelf == "inbox":
        return ours if is_current else theirs
    # Both are live. Their text stays, and the import proposes ours if it is newer.
    meta = evolve(
        ours.meta,
        enabled=ours.meta.enabled and theirs.meta.enabled,
        updated=theirs.meta.updated,
        sections=theirs.meta.sections,
    )
    return evolve(ours, text=theirs.text, meta=meta)


def _carry_purges(ours: Index, change: Change) -> int:
    """Purge what was purged here. Text that has changed there since goes to the trash instead."""
    removed = 0
    for key, tombstone in tombstones.load(ours.layout).items():
        if ours.get(key):
            continue
        if (entry := change.index.get(key)) is None:
            change.tombstones.setdefault(key, tombstone)
            continue
        removed += entry.shelf not in _DISCARDED
        if entry.text_digest == tombstone.digest:
            change.purge(entry)
        else:
            change.put(shelve(change, editable(change.index, entry), "trash"))
    return removed
