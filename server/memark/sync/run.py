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
from memark.store.writing.lock import locked
from memark.sync.local.base_store import BaseStore
from memark.sync.local.exclusions import LeftBehind, left_behind
from memark.sync.local.replica import LibraryReplica, change_token_of
from memark.sync.protocol import Counts, Remote, exchange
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
    """`skipped` when `opening` found `autoPull` off. A failure raises an error."""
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
    counts = Counts()
    if settings.sync_backend == "off":
        status = "off"
    elif opening and not settings.auto_pull:
        status = "skipped"
    else:
        counts = run(library, push=settings.auto_push or not opening)
    return Synced(
        status, counts.conflicts, counts.received, counts.uploaded, left_behind(library.index)
    )


def run(library: Library, *, push: bool = True, wait: float = WAIT_SECONDS) -> Counts:
    """Sync after any sync that is under way, and store how it went. Raises `MemarkError`."""
    layout, counts = library.layout, Counts()
    with locked(layout, LOCK, wait=wait):
        if library.settings().sync_backend == "off":
            return counts
        last = read_status(layout)._replace(last_attempt=time.time(), running=False)
        write_status(layout, last._replace(running=True))
        try:
            _exchange(library, counts, push=push)
        except Exception as error:
            failure = _as_error(error, layout)
            if failure.message != last.error:
                # A separate log object keeps the caller from being told of the error twice.
                ErrorLog(layout.errors.path).record("sync", failure.message)
            last = last._replace(outcome="error", error=failure.message, error_code=failure.code)
            raise
        else:
            last = Status("ok", last.last_attempt, time.time(), conflicts=last.conflicts)
        finally:
            write_status(layout, last._replace(conflicts=last.conflicts + counts.conflicts))
            library.progress(tr("Syncing"), _STEPS, _STEPS)
    return counts


def has_unsent_changes(library: Library) -> bool:
    """Whether the library has changed since any process last synced it. The index must be current."""
    try:
        address = configured(library.settings())
    except MemarkError:
        return True  # the sync that follows says what is wrong
    return BaseStore(library.layout, address).cursor().change_token != change_token_of(library)


def _exchange(library: Library, counts: Counts, *, push: bool) -> None:
    library.require_anchors()
    address = configured(library.settings())
    with _connected(library.layout, address) as remote:
        exchange(
            LibraryReplica(library, address),
            remote,
            counts,
            push=push,
            on_step=lambda step: library.progress(tr("Syncing"), step, _STEPS),
        )
    credentials.forget_others(library.layout, address)


@contextmanager
def _connected(layout: Layout, address: Address) -> Iterator[Remote]:
    """The transports are imported here, because they load slowly and most commands need neither."""
    password = credentials.password_for(layout, address) if address.is_http else None
    if address.backend == "git":
        from memark.sync.remotes.git.remote import Git

        with closing(Git(address, password, os.path.join(layout.state, "sync", "git"))) as git:
            yield git
    else:
        from memark.sync.remotes.webdav.client import WebDav

        with closing(WebDav(address, password)) as folder:
            yield Uploads(folder)


def _as_error(error: Exception, layout: Layout) -> MemarkError:
    if isinstance(error, MemarkError):
        return error
    if isinstance(error, OSError):
        return MemarkError("io-error", f"{error.filename or layout.root}: {error.strerror}.")
    return MemarkError("internal", tr("Sync failed with {kind}.", kind=type(error).__name__))
