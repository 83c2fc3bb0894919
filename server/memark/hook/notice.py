"""The parts of the one line that the user sees, outside the model's context."""

import time
from collections.abc import Iterator

from memark.citations import results
from memark.hosts.base import Host
from memark.index import filters
from memark.index.connection import Index
from memark.injection.delivery import Delivery
from memark.injection.source_state import gone_from_source
from memark.messages import MemarkError, tr, trn
from memark.store.layout import Layout
from memark.store.settings import Settings


def line(parts: list[str]) -> str:
    return f"Memark: {'; '.join(parts)}" if parts else ""


def about_delivery(delivery: Delivery, write_error: MemarkError | None) -> Iterator[str]:
    if write_error and delivery.text:
        yield (
            tr("the library is read-only, so each prompt brings all memory again")
            if write_error.code == "read-only"
            else tr("the disk is full, so each prompt brings all memory again")
        )
    if delivery.kind == "ask":
        yield tr("no memory is loaded (memark session set all)")
    if count := _rules_left_out(delivery):
        yield trn(
            "{count} rule does not fit (memark capacity)",
            "{count} rules do not fit (memark capacity)",
            count,
        )


def log_rules_left_out(layout: Layout, where: str, delivery: Delivery) -> None:
    """For a host that shows no line. The panel shows the log, so the command is kept apart."""
    if count := _rules_left_out(delivery):
        message = trn(
            "{count} rule does not fit in an agent's context.",
            "{count} rules do not fit in an agent's context.",
            count,
        )
        layout.errors.record_once(where, message, command="memark capacity")


def _rules_left_out(delivery: Delivery) -> int:
    return delivery.stats.rules_left_out if delivery.kind == "full" else 0


def about_project(layout: Layout, cwd: str | None) -> Iterator[str]:
    from memark.store.projects import probable_origin, project_at

    project = project_at(layout, cwd)
    if project and (old := probable_origin(layout, project)):
        yield tr(
            "this folder may be the project {name} after a move ({command})",
            name=old.name,
            command=f"memark projects link {project.key} {old.key}",
        )


def about_stale(index: Index, cwd: str | None) -> Iterator[str]:
    """Count the memories of this checkout that `memark review --stale` lists."""
    from memark.store.projects import project_at

    project = project_at(index.layout, cwd)
    key, root = (project.key, project.root) if project else (None, None)
    citing = index.select(filters.CITING & filters.visible(key, time.time()))
    ids = {
        memory_id
        for memory_id, found in results.of_entries(index.layout, root, citing).items()
        if any(result.is_stale for result in found.values())
    }
    mine = filters.ACTIVE & filters.in_scope(key) & filters.WITH_TEAM
    ids.update(index.column("id", mine & filters.expired(time.time())))
    ids.update(entry.id for entry in gone_from_source(index, filters.in_scope(key)))
    if ids:
        yield trn(
            "{count} memory may be out of date (memark review --stale)",
            "{count} memories may be out of date (memark review --stale)",
            len(ids),
        )


def at_start(index: Index, settings: Settings, configured: Host) -> Iterator[str]:
    """`configured` is the host for which the running hook was installed."""
    from memark.sync.status import read_status

    if count := index.count(filters.having(shelf="inbox") & filters.UNSHADOWED):
        yield trn(
            "{count} memory waits for review (memark review)",
            "{count} memories wait for review (memark review)",
            count,
        )
    if count := len(index.conflicted_files()):
        yield trn(
            "{count} file has a problem (memark check)",
            "{count} files have a problem (memark check)",
            count,
        )
    damaged = {entry.path for entry in index.vanished(missing=True)}
    cut_off = {entry.path for entry in index.cut_off()} if damaged else set()
    if cut_off:
        yield trn(
            "{count} file seems to be cut off (memark missing)",
            "{count} files seem to be cut off (memark missing)",
            len(cut_off),
        )
    if count := len(damaged - cut_off):
        yield trn(
            "{count} file is gone or empty (memark missing)",
            "{count} files are gone or empty (memark missing)",
            count,
        )
    if settings.sync_backend != "off" and read_status(index.layout).outcome == "error":
        yield tr("sync is failing (memark sync status)")
    if any(event.optional for event in configured.subscriptions):
        from memark.connect.upgrades import should_announce

        if should_announce(index.layout, configured):
            yield tr("newer hooks can be added (memark connect {host})", host=configured.id)
