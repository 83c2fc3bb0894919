"""The notification `memark/changed`, for clients that draw the library and ask to be told."""

import asyncio
import contextlib
import os
from typing import Literal

from memark.index.sqlite_file import SharedFile
from memark.injection import stale_paths
from memark.lsp.state import Session
from memark.messages import MemarkError
from memark.store.layout import PROJECT_FILE, Layout
from memark.store.settings import config_file
from memark.sync.status import status_file

CHANGED = "memark/changed"
POLL_SECONDS = 0.5

Change = Literal["library", "sessions", "settings", "sync", "errors"]


def register(session: Session) -> None:
    def tell(*changes: Change) -> None:
        if changes and session.options.get("notifyChanges"):
            session.protocol.notify(CHANGED, {"changes": list(changes)})

    async def records_changed() -> None:
        tell("library")

    async def watch() -> None:
        seen: dict[Change, object] = {}
        while session.options.get("notifyChanges"):
            # The server's own watcher tells the person when the library cannot be found.
            with contextlib.suppress(MemarkError, OSError):
                now = await asyncio.to_thread(lambda: _stamps(session.library.layout))
                tell(*(kind for kind in now if now[kind] != seen.get(kind)))
                seen = now
            await asyncio.sleep(POLL_SECONDS / 10)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(session.stirred.wait(), POLL_SECONDS)

    session.on_library_change.append(records_changed)
    session.on_start.append(watch)


def _stamps(layout: Layout) -> dict[Change, object]:
    """For each kind, a value that differs after a change that the index does not see."""
    sessions = SharedFile(layout, "sessions").path
    projects = [
        layout.absolute(f"workspaces/{key}/{PROJECT_FILE}") for key in layout.project_keys()
    ]
    return {
        "library": (stale_paths.stamp(layout), *map(_stamp, projects)),
        "sessions": (_stamp(sessions), _stamp(sessions + "-wal")),
        "settings": _stamp(config_file(layout)),
        "sync": _stamp(status_file(layout)),
        "errors": _stamp(layout.errors.path),
    }


def _stamp(path: str) -> tuple[object, ...]:
    """An empty file counts as none: merely reading a database makes an empty log beside it."""
    with contextlib.suppress(OSError):
        if (info := os.stat(path)).st_size:
            return path, info.st_mtime_ns, info.st_size, info.st_ino
    return (path,)
