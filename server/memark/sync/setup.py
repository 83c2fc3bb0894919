"""Setting sync up, and showing its status."""

from typing import Literal

from attrs import frozen

from memark.index import filters
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import settings
from memark.store.writing.lock import locked
from memark.sync.local.exclusions import (
    LeftBehind,
    ProjectCount,
    left_behind,
    local_only_keys,
    project_counts,
    project_keys,
)
from memark.sync.remotes import credentials
from memark.sync.remotes.address import Address, Backend, configured, parse
from memark.sync.remotes.credentials import Source
from memark.sync.status import Status, read_status, write_status
from memark.text import dates

LOCK = "sync.lock"
"""The lock that a sync holds throughout. It is separate from the write lock."""


@frozen
class SyncSetup:
    applied: bool
    backend: Backend
    url: str
    user: str
    branch: str
    password_set: bool
    unencrypted: bool
    """The address is plain http, so others on the network can read what is sent."""
    global_memories: int
    projects: list[ProjectCount]
    """The projects that will be uploaded."""
    left_behind: LeftBehind


@frozen
class SyncStatus:
    status: Literal["off", "never", "syncing", "ok", "error"]
    backend: Backend
    url: str
    user: str
    branch: str
    password_set: bool
    password_source: Source | None
    auto_pull: bool
    auto_push: bool
    last_attempt_at: str | None
    last_sync_at: str | None
    """The last success."""
    last_error: str | None
    last_error_code: str | None
    conflicts: int
    """How many versions have lost a conflict and been kept, in all."""
    open_conflicts: list[str]
    """The ids of the conflict copies that still wait in the inbox."""
    left_behind: LeftBehind


def set_up(
    library: Library,
    backend: Backend,
    url: str = "",
    user: str | None = None,
    password: str = "",
    branch: str | None = None,
    auto_pull: bool | None = None,
    auto_push: bool | None = None,
    apply: bool = False,
) -> SyncSetup:
    """Choose what to sync through, and see what will be uploaded. Nothing is sent.

    An empty `password` keeps the stored one. While the address stays, so do a `user` and a `branch`
    that are left out.
    """
    layout, address = library.layout, Address("off", "")
    if backend != "off":
        library.require_anchors()
        address, in_url = parse(backend, url, (user or "").strip(), branch or "main", library.cwd)
        if (saved := _saved_address(library))[:2] == address[:2]:
            address = address._replace(
                user=address.user or (saved.user if user is None else ""),
                branch=saved.branch if branch is None else address.branch,
            )
        password = password or in_url or ""
    if password and not address.is_http:
        raise MemarkError(
            "bad-request", tr("A password is for http and https only. ssh uses your ssh agent.")
        )
    if apply:
        _save(library, address, password, {"autoPull": auto_pull, "autoPush": auto_push})
    index = library.index
    shelved = set(index.column("project", filters.with_any("project")))
    uploaded = (shelved | project_keys(layout)) - local_only_keys(layout)
    return SyncSetup(
        apply,
        *address,
        bool(password or credentials.source_of(layout, address)),
        address.unencrypted,
        index.count(filters.GLOBAL & filters.ANCHORED & filters.UNSHADOWED),
        [] if backend == "off" else project_counts(index, uploaded),
        left_behind(index),
    )


def show_status(library: Library) -> SyncStatus:
    """How sync is set up, how it last went, and what it leaves behind. Nothing is sent."""
    layout, saved = library.layout, library.settings()
    address, last = _saved_address(library), read_status(layout)
    source = credentials.source_of(layout, address)
    conflicts = library.index.column(
        "id", filters.having(shelf="inbox", conflict=True) & filters.UNSHADOWED
    )
    running = last.running and _is_locked(library)
    return SyncStatus(
        "off" if saved.sync_backend == "off" else "syncing" if running else last.outcome,
        *address,
        source is not None,
        source,
        saved.auto_pull,
        saved.auto_push,
        dates.timestamp(last.last_attempt) if last.last_attempt else None,
        dates.timestamp(last.last_success) if last.last_success else None,
        last.error,
        last.error_code,
        last.conflicts,
        conflicts,
        left_behind(library.index),
    )


def _save(
    library: Library, address: Address, password: str, switches: dict[str, bool | None]
) -> None:
    layout = library.layout
    with locked(layout, LOCK):
        if address != _saved_address(library):
            write_status(layout, Status())
        elif password and (last := read_status(layout)).outcome == "error":
            outcome: Literal["ok", "never"] = "ok" if last.last_success else "never"
            write_status(layout, last._replace(outcome=outcome, error=None, error_code=None))
        if address.backend == "off":
            credentials.forget_others(layout, address)
        elif password:
            credentials.store(layout, address, password)
        keys = ("syncBackend", "syncUrl", "syncUser", "syncBranch")
        chosen = {key: value for key, value in switches.items() if value is not None}
        settings.save(layout, {**dict(zip(keys, address, strict=True)), **chosen})


def _saved_address(library: Library) -> Address:
    """An address that a hand edit broke counts as none, so that it can be set again."""
    try:
        return configured(library.settings())
    except MemarkError:
        return Address("off", "")


def _is_locked(library: Library) -> bool:
    try:
        with locked(library.layout, LOCK, wait=0):
            return False
    except MemarkError as error:
        return error.code == "locked"
