"""The order of one sync: fetch, merge here, upload. It knows neither files nor networks."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from attrs import define

from memark.messages import tr
from memark.sync.merge.model import Plan, SyncBase
from memark.sync.merge.state import MAX_BYTES, State, size, too_large
from memark.sync.remotes import errors

ATTEMPTS = 16
_RERUNS = 2


class Fetched(NamedTuple):
    state: State
    token: str
    """Identifies the remote's content, so that an unchanged remote is not read again."""
    needs_upload: bool = False
    """The remote needs an upload even if this device has nothing new, as after an edit on a website."""


class Remote(Protocol):
    def fetch(self, token: str | None) -> Fetched | None:
        """What the remote holds, or None if that is still what `token` names."""

    def push(self, state: State, token: str) -> str | None:
        """Upload what was merged with `token`. Returns the new token, or None after a lost race."""


class Cursor(NamedTuple):
    """Where the last complete sync ended."""

    token: str | None = None
    change_token: str | None = None
    """The library's change token when it had nothing more to send."""


class Replica(Protocol):
    """This device's library."""

    def change_token(self) -> str:
        """A token that changes with the library. Raises if the library cannot be synced."""

    def cursor(self) -> Cursor: ...

    def remote_at_cursor(self) -> State | None:
        """What the remote held at the cursor, if that is still known."""

    def merge_remote(self, remote: State) -> tuple[SyncBase, Plan, str]:
        """Merge, change the library, and save the sync base. The token predates the change."""

    def finish(self, cursor: Cursor) -> None: ...


@define
class Counts:
    conflicts: int = 0
    received: int = 0
    uploaded: bool = False


def exchange(
    replica: Replica,
    remote: Remote,
    counts: Counts,
    *,
    push: bool = True,
    on_step: Callable[[int], None] = lambda _step: None,
) -> None:
    """Sync, and again for changes made meanwhile. `counts` is filled in on a failure too."""
    races = reruns = 0
    change_token = replica.change_token()
    while races < ATTEMPTS:
        on_step(0)
        cursor = replica.cursor()
        fetched = remote.fetch(cursor.token)
        if fetched is None and cursor.change_token == change_token:
            return
        on_step(1)
        if fetched is None and cursor.token and (known := replica.remote_at_cursor()) is not None:
            fetched = Fetched(known, cursor.token)
        fetched = fetched or remote.fetch(None)
        assert fetched is not None
        merged, noted = _merge_remote(replica, fetched.state, counts)
        token: str | None = fetched.token
        if merged != fetched.state or fetched.needs_upload:
            if not push:
                return
            if size(merged) > MAX_BYTES:
                raise too_large(tr("The library"))  # no device could read it back
            on_step(2)
            token = remote.push(merged, fetched.token)
            counts.uploaded |= token is not None
        if token is not None:
            replica.finish(Cursor(token, noted))
        change_token = replica.change_token()
        if token is None:
            races += 1
        elif change_token == noted or (reruns := reruns + 1) > _RERUNS:
            return
    raise errors.busy()


def _merge_remote(replica: Replica, remote: State, counts: Counts) -> tuple[State, str]:
    """After a change to the library, a second merge confirms it and gives the token to keep."""
    for _ in range(2):
        sync_base, plan, change_token = replica.merge_remote(remote)
        counts.conflicts += plan.conflicts
        counts.received += plan.received
        if not plan:
            break
    return sync_base.merged, change_token
