"""Expiring the trash and the tombstones, and setting how long they are kept."""

import os
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from attrs import asdict, evolve, frozen

from memark.index import filters, orders, queries
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.library.admin.configuration import require_unlocked
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import inbox
from memark.library.lookup import editable, meta_of
from memark.library.preview import SHOWN_TITLES, Outcome, staged
from memark.messages import MemarkError, tr, trn
from memark.store import clock, files, settings, tombstones
from memark.store.clock import DAY
from memark.store.layout import Layout
from memark.store.settings import Settings
from memark.store.tombstones import Tombstone
from memark.store.writing import backups
from memark.text import dates

_IN_TRASH = filters.having(shelf="trash")


def expire(library: Library) -> None:
    """Purge expired trash and tombstones. The library must just have been refreshed.

    This is cheap when nothing has expired. It does not wait for another writer, and it logs its
    failures instead of raising them. It does nothing for a while after the clock has jumped.
    """
    layout = library.layout
    try:
        now, current = time.time(), library.settings()
        is_paused = clock.is_expiry_paused(
            layout,
            now,
            current.recycle_days,
            lambda: max((file.modified for file in library.index.files()), default=now),
        )
        if is_paused or not (
            _due(library.index, current, now)
            or _expired(layout, current.tombstone_days, tombstones.load(layout), now)
        ):
            return
        with library.change("expire", undoable=False, wait=0) as change:
            for key in _expired(layout, current.tombstone_days, change.tombstones, now):
                del change.tombstones[key]
            purged = purge_entries(change, _due(change.index, change.settings, now), apply=True)
        if purged.count:
            notice = trn(
                "{count} expired memory was purged from the trash.",
                "{count} expired memories were purged from the trash.",
                purged.count,
            )
            layout.errors.record("trash", notice, "notice")
    except (MemarkError, OSError, sqlite3.Error) as error:
        if getattr(error, "code", "") not in ("locked", "read-only"):
            layout.errors.record_once("trash", str(error))


@frozen
class TrashStatus:
    count: int
    chars: int
    days: int
    """The number of days that a memory stays in the trash. 0 means forever."""
    locked_by: str | None
    """The environment variable that sets `days`, if one does."""
    tombstones: int
    tombstone_days: int


def status(library: Library) -> TrashStatus:
    """Show the size of the trash, and how long the trash and the tombstones are kept."""
    count, chars = queries.count_with_chars(library.index, _IN_TRASH & filters.UNSHADOWED)
    current, locking = library.settings(), settings.locking_variable("recycleDays")
    return TrashStatus(
        count,
        chars,
        current.recycle_days,
        locking[0] if locking else None,
        len(tombstones.load(library.layout)),
        current.tombstone_days,
    )


def prune_trash(library: Library, days: int | None = None, apply: bool = False) -> Outcome:
    """Purge the expired memories in the trash, or those that have been there longer than `days`."""
    with staged(library, tr("purge"), apply=apply) as change:
        if days is None:
            due = _due(change.index, change.settings, change.now)
        else:
            due = _older(change.index, "shelved", change.now - _days(days) * DAY)
        return purge_entries(change, due, apply=apply)


@frozen
class Retained(Outcome):
    """The result of changing the period. It lists the memories that are purged at once."""

    days: int


def set_retention(library: Library, days: int, apply: bool = False) -> Retained:
    """Keep the trash for this many days, or forever with 0. Its memories get new purge dates."""
    days = settings.validate("recycleDays", days)
    require_unlocked("recycleDays", settings.locking_variable("recycleDays"))
    with staged(library, tr("change how long the trash is kept"), apply=apply) as change:
        due = _older(change.index, "shelved", change.now - days * DAY) if days else []
        purged = purge_entries(change, due, apply=apply)
        gone = set(purged.ids)
        for entry in _older(change.index, "shelved", float("inf")):
            if entry.id not in gone and not entry.shadowed:
                memory = editable(change.index, entry)
                until = dates.seconds(memory.meta.shelved or "") + days * DAY
                meta = evolve(memory.meta, purge_after=dates.timestamp(until) if days else None)
                change.put(evolve(memory, meta=meta))
    if apply:
        settings.save(library.layout, {"recycleDays": days})
    return Retained(**asdict(purged), days=days)


@frozen
class Pruned:
    applied: bool
    count: int
    remaining: int
    unsent: int
    """The number of tombstones that remain because other devices have not received them yet."""


def prune_tombstones(
    library: Library, days: int | None = None, all: bool = False, apply: bool = False
) -> Pruned:
    """Delete the tombstones older than `days`, or `all` of them, unless sync still needs them."""
    with staged(library, tr("clear tombstones"), apply=apply) as change:
        kept, layout = change.tombstones, library.layout
        days = change.settings.tombstone_days if days is None else _days(days)
        if not all:
            expiring = _expired(layout, days, kept, change.now)
        elif change.settings.sync_backend == "off":
            expiring = set(kept)
        else:
            expiring = tombstones.may_expire(layout, kept)
        for key in expiring:
            del kept[key]
        unsent = len(kept) - len(tombstones.may_expire(layout, kept))
    return Pruned(apply, len(expiring), len(kept), unsent)


def trashed(index: Index) -> list[Entry]:
    """List the anchored records in the trash, including shadowed copies."""
    return index.select(_IN_TRASH & filters.ANCHORED, orders.IN_FILES)


def purge_entries(change: Change, entries: Sequence[Entry], *, apply: bool) -> Outcome:
    """Back up the trash files that hold these records, and stage the records' purge."""
    visible = [entry for entry in entries if not entry.shadowed]
    ids = {entry.id for entry in visible}
    for entry in entries:
        if entry.anchor is None:
            editable(change.index, entry)  # raises an error that says how to give the block an id
        if not (entry.shadowed and entry.id in ids):
            change.purge(entry)
            inbox.release(change, meta_of(entry))
    if apply and entries:
        _back_up(change.index.layout, sorted({entry.path for entry in entries}))
    titles = [entry.title for entry in visible[:SHOWN_TITLES]]
    return Outcome(apply, len(visible), [entry.id for entry in visible], titles)


def _back_up(layout: Layout, paths: list[str]) -> None:
    """Back up the files, unless the last backup is identical.

    Otherwise a purge that keeps failing would push the earlier backups out.
    """
    originals = {path: files.read(layout.absolute(path)) for path in paths}
    with suppress(MemarkError):
        earlier = backups.listing(layout, "pre-purge")
        if earlier and backups.load(earlier[-1])[0] == originals:
            return
    backups.save(layout, "pre-purge", originals, {"label": tr("purge")})


def _due(index: Index, current: Settings, now: float) -> list[Entry]:
    """List the records that are past both their own purge date and this machine's period."""
    if not current.recycle_days:
        return []
    limit = now - current.recycle_days * DAY
    return [
        entry
        for entry in _older(index, "purge_after", now)
        if (shelved := meta_of(entry).shelved) is None or dates.seconds(shelved) <= limit
    ]


def _older(index: Index, column: str, moment: float) -> list[Entry]:
    """The intact records in writable files of the trash whose time in `column` has passed."""
    due = _IN_TRASH & filters.at_most(column, moment) & filters.INTACT & filters.IN_CLEAN_FILE
    entries = index.select(due, orders.IN_FILES)
    paths = {entry.path for entry in entries}
    writable = {path for path in paths if os.access(index.layout.absolute(path), os.W_OK)}
    return [entry for entry in entries if entry.path in writable]


def _expired(layout: Layout, days: int, kept: Mapping[str, Tombstone], now: float) -> set[str]:
    limit = now - days * DAY
    old = {key: tombstone for key, tombstone in kept.items() if tombstone.at <= limit}
    return tombstones.may_expire(layout, old) if old else set()


def _days(days: int) -> int:
    if not 0 <= days <= 3650:
        raise MemarkError("bad-request", tr("days must be a number from 0 to 3650."))
    return days
