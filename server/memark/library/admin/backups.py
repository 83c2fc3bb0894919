"""Listing, recovering from and deleting the backups that Memark makes automatically."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import Literal, get_args

from attrs import evolve, frozen

from memark.library.library import Library
from memark.library.lifecycle.shelf_state import shelve
from memark.library.preview import Outcome, outcome, staged
from memark.messages import MemarkError, tr
from memark.store.layout import implied_home, place_of
from memark.store.writing import backups
from memark.store.writing.lock import locked
from memark.text import dates, front_matter
from memark.text.memory import Memory, escape_reserved, split
from memark.text.meta import Meta, read_line
from memark.text.parser import parse

Kind = Literal["corrupt", "pre-switch", "pre-purge", "conflict", "migration", "undo", "write"]

_CLEARED_BY_DEFAULT: tuple[Kind, ...] = ("corrupt", "pre-switch", "pre-purge")


@frozen
class Backup:
    kind: Kind
    path: str
    at: str
    bytes: int


@frozen
class Backups:
    backups: list[Backup]


def list_backups(library: Library, kind: Kind | None = None) -> Backups:
    """List the backups, newest first. Each is a folder with plain copies of the original files."""
    found = [
        backup
        for listed_kind in ([kind] if kind else get_args(Kind))
        for backup in _of_kind(library, listed_kind)
    ]
    return Backups(sorted(found, key=lambda backup: (backup.at, backup.path), reverse=True))


def recover(library: Library, path: str, apply: bool = False) -> Outcome:
    """Recover the memories in a backup that the library no longer has, and put them in the trash."""
    folder = library.resolve(path)
    with staged(library, tr("recover from a backup"), apply=apply) as change:
        found = {
            memory.id: memory
            for name, data in backups.load(folder)[0].items()
            for memory in _memories(name, data or b"")
            if change.index.get(memory.id) is None
        }
        for memory in found.values():
            change.put(change.shelved(shelve(change, memory, "trash"), "trash"))
            change.tombstones.pop(memory.id, None)
    return outcome(list(found.values()), applied=apply)


@frozen
class Removed:
    applied: bool
    count: int
    backups: list[Backup]


def prune(
    library: Library, kind: Kind | None = None, keep: int = 5, apply: bool = False
) -> Removed:
    """Delete all but the newest backups of a kind, by default corrupt, pre-switch and pre-purge."""
    if keep < 0:
        raise MemarkError("bad-request", tr("keep cannot be negative."))
    removed = []
    with locked(library.layout):
        for pruned_kind in [kind] if kind else _CLEARED_BY_DEFAULT:
            removed += _of_kind(library, pruned_kind)[: -keep or None]
            if apply:
                backups.prune(library.layout, pruned_kind, keep)
    return Removed(apply, len(removed), removed)


def clear(library: Library, kind: Kind | None = None, apply: bool = False) -> Removed:
    """Delete every backup of a kind, by default corrupt, pre-switch and pre-purge."""
    return prune(library, kind, 0, apply)


def _memories(path: str, data: bytes) -> Iterator[Memory]:
    """Read the memories in a backed-up library file. Folders are matched by name.

    A record that was kept from models because it was damaged is disabled.
    """
    if os.path.isabs(path) or not (place := place_of(path)):
        return
    implied, document = implied_home(place), parse(data)
    if implied and place.kind == "folder":
        name = front_matter.read(data).get("name") or place.stem
        implied = implied._replace(folder_name=str(name))
    for key, record in document.anchored.items():
        line, text = split(content := document.content(record))
        try:
            meta, home = read_line(line)
        except MemarkError:
            meta, home, text = Meta(enabled=False), None, content
        if record.trusted_end < record.end:
            meta = evolve(meta, enabled=False)
        home = home or implied if place.shelf else implied
        yield Memory(key, escape_reserved(text or content), meta, home, place.shelf)


def _of_kind(library: Library, kind: Kind) -> list[Backup]:
    found = []
    for folder in backups.listing(library.layout, kind):
        try:
            size = sum(
                os.lstat(os.path.join(parent, name)).st_size
                for parent, _, names in os.walk(folder)
                for name in names
            )
            found.append(Backup(kind, folder, dates.timestamp(_made_at(folder)), size))
        except FileNotFoundError:  # another process has just pruned it
            continue
    return found


def _made_at(folder: str) -> float:
    """The earlier of the time in a backup's name and its folder's time.

    Copying the library makes the folder's time later, and reclassifying a backup its name's.
    """
    modified = os.path.getmtime(folder)
    try:
        return min(modified, datetime.fromisoformat(folder.rpartition("-")[2]).timestamp())
    except ValueError:
        return modified
