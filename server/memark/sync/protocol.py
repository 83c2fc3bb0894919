"""The order of one sync: fetch, merge here, upload. It knows neither files nor protocols."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from attrs import define

from memark.messages import tr
from memark.sync.merge.model import Ledger, Plan
from memark.sync.merge.state import MAX_BYTES, State, size, too_large
from memark.sync.remotes import errors

ATTEMPTS = 16
_RERUNS = 2


class Fetched(NamedTuple):
    state: State
    token: str
    """Names what the remote holds, so that an unchanged one is not read again."""
    untidy: bool = False
    """It needs an upload even if this device has nothing new, as after an edit on a website."""


class Remote(Protocol):
    def fetch(self, token: str | None) -> Fetched | None:
        """What the remote holds, or None if that is still what `token` names."""

    def push(self, state: State, token: str) -> str | None:
        """Upload what was merged with `token`. Returns the new token, or None after a lost race."""


class Cursor(NamedTuple):
    """The end of the last whole sync."""

    token: str | None = None
    stamp: str | None = None
    """The library's, when it had nothing more to send."""


class Side(Protocol):
    """This device."""

    def stamp(self) -> str:
        """Differs whenever the library does. Refuses a library that cannot be synced as it is."""

    def cursor(self) -> Cursor: ...

    def remote_at_cursor(self) -> State | None:
        """What the remote held at the cursor, if that is still known."""

    def take_in(self, remote: State) -> tuple[Ledger, Plan, str]:
        """Merge, change the library, and save the ledger. The stamp is from before the change."""

    def finish(self, cursor: Cursor) -> None: ...


@define
class Tally:
    conflicts: int = 0
    received: int = 0
    uploaded: bool = False


def exchange(
    side: Side,
    remote: Remote,
    tally: Tally,
    *,
    push: bool = True,
    on_step: Callable[[int], None] = lambda _step: None,
) -> None:
    """Sync, and again for changes made meanwhile. `tally` counts what was done, also on a failure."""
    races = reruns = 0
    stamp = side.stamp()
    while races < ATTEMPTS:
        on_step(0)
        cursor = side.cursor()
        fetched = remote.fetch(cursor.token)
        if fetched is None and cursor.stamp == stamp:
            return
        on_step(1)
        if fetched is None and cursor.token and (known := side.remote_at_cursor()) is not None:
            fetched = Fetched(known, cursor.token)
        fetched = fetched or remote.fetch(None)
        assert fetched is not None
        merged, noted = _take_in(side, fetched.state, tally)
        token: str | None = fetched.token
        if merged != fetched.state or fetched.untidy:
            if not push:
                return
            if size(merged) > MAX_BYTES:
                raise too_large(tr("The library"))  # no device could read it back
            on_step(2)
            token = remote.push(merged, fetched.token)
            tally.uploaded |= token is not None
        if token is not None:
            side.finish(Cursor(token, noted))
        stamp = side.stamp()
        if token is None:
            races += 1
        elif stamp == noted or (reruns := reruns + 1) > _RERUNS:
            return
    raise errors.busy()


def _take_in(side: Side, remote: State, tally: Tally) -> tuple[State, str]:
    """After a change to the library, a second look confirms it and gives the stamp to keep."""
    for _ in range(2):
        ledger, plan, stamp = side.take_in(remote)
        tally.conflicts += plan.conflicts
        tally.received += plan.received
        if not plan:
            break
    return ledger.merged, stamp
