"""The notification `memark/changed`, for clients that display the library and opt in."""

import asyncio
import contextlib

from memark.api.changes import Change, StateWatcher
from memark.lsp.state import Session
from memark.messages import MemarkError

CHANGED = "memark/changed"
POLL_SECONDS = 0.5


def register(session: Session) -> None:
    def tell(*changes: Change) -> None:
        if changes and session.options.get("notifyChanges"):
            session.protocol.notify(CHANGED, {"changes": list(changes)})

    async def records_changed() -> None:
        tell("library")

    async def watch() -> None:
        watcher = StateWatcher()
        while session.options.get("notifyChanges"):
            # The server's own watcher tells the user when the library cannot be found.
            with contextlib.suppress(MemarkError, OSError):
                tell(*await asyncio.to_thread(lambda: watcher.poll(session.library)))
            await asyncio.sleep(POLL_SECONDS / 10)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(session.poll_now.wait(), POLL_SECONDS)

    session.on_library_change.append(records_changed)
    session.on_start.append(watch)
