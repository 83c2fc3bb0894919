"""One sync of a library, from its lock to its stored status."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Literal

from attrs import frozen

from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store.error_log import ErrorLog
from memark.store.layout import Layout
from memark.store.lock import locked
from memark.sync.local.base_store import Store
from memark.sync.local.exclusions import LeftBehind, left_behind
from memark.sync.local.replica import LibrarySide, stamp_of
from memark.sync.protocol import Remote, Tally, exchange
from memark.sync.remotes import credentials
from memark.sync.remotes.address import Address, configured
from memark.sync.remotes.webdav.remote import Uploads
from memark.sync.setup import LOCK
from memark.sync.status import Status, read_status, write_status

WAIT_SECONDS = 120.0

_STEPS = 3


@frozen
class Synced:
    status: Literal["ok", "off", "skipped"]
    """`skipped` when `opening` found `autoPull` off. A failure is a refusal."""
    conflicts: int
    """How many versions that lost a conflict this sync put in the inbox."""
    received: int
    """How many memories were added, changed or purged here."""
    uploaded: bool
    left_behind: LeftBehind


def sync(library: Library, opening: bool = False) -> Synced:
    """Sync now. With `opening`, as when the panel opens, follow the `autoPull` and `autoPush` switches."""
    settings = library.settings()
    status: Literal["ok", "off", "skipped"] = "ok"
    tally = Tally()
    if settings.sync_backend == "off":
        status = "off"
    elif opening and not settings.auto_pull:
        status = "skipped"
    else:
        tally = run(library, push=settings.auto_push or not opening)
    return Synced(
        status, tally.conflicts, tally.received, tally.uploaded, left_behind(library.index)
    )


def run(library: Library, *, push: bool = True, wait: float = WAIT_SECONDS) -> Tally:
    """Sync after any sync that is under way, and store how it went. Raises `MemarkError`."""
    layout, tally = library.layout, Tally()
    with locked(layout, LOCK, wait=wait):
        if library.settings().sync_backend == "off":
            return tally
        last = read_status(layout)._replace(last_attempt=time.time(), running=False)
        write_status(layout, last._replace(running=True))
        try:
            _exchange(library, tally, push=push)
        except Exception as error:
            failure = _as_refusal(error, layout)
            if failure.message != last.error:
                # Through a log of its own, or whoever asked for this sync would be told twice.
                ErrorLog(layout.errors.path).record("sync", failure.message)
            last = last._replace(outcome="error", error=failure.message, error_code=failure.code)
            raise
        else:
            last = Status("ok", last.last_attempt, time.time(), conflicts=last.conflicts)
        finally:
            write_status(layout, last._replace(conflicts=last.conflicts + tally.conflicts))
            library.progress(tr("Syncing"), _STEPS, _STEPS)
    return tally


def has_unsent_changes(library: Library) -> bool:
    """Whether the library has changed since any process last synced it. The index must be current."""
    try:
        address = configured(library.settings())
    except MemarkError:
        return True  # the sync that follows says what is wrong
    return Store(library.layout, address).cursor().stamp != stamp_of(library)


def _exchange(library: Library, tally: Tally, *, push: bool) -> None:
    library.require_anchors()
    address = configured(library.settings())
    with _connected(library.layout, address) as remote:
        exchange(
            LibrarySide(library, address),
            remote,
            tally,
            push=push,
            on_step=lambda step: library.progress(tr("Syncing"), step, _STEPS),
        )
    credentials.forget_others(library.layout, address)


@contextmanager
def _connected(layout: Layout, address: Address) -> Iterator[Remote]:
    """The transports are imported here, since they are slow to and most commands need neither."""
    password = credentials.password_for(layout, address) if address.is_http else None
    if address.backend == "git":
        from memark.sync.remotes.git.remote import Git

        with closing(Git(address, password, os.path.join(layout.state, "sync", "git"))) as git:
            yield git
    else:
        from memark.sync.remotes.webdav.client import WebDav

        with closing(WebDav(address, password)) as folder:
            yield Uploads(folder)


def _as_refusal(error: Exception, layout: Layout) -> MemarkError:
    if isinstance(error, MemarkError):
        return error
    if isinstance(error, OSError):
        return MemarkError("io-error", f"{error.filename or layout.root}: {error.strerror}.")
    return MemarkError("internal", tr("Sync failed with {kind}.", kind=type(error).__name__))
