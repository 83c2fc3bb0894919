"""Syncing while the editor is open, and once more when it closes."""

import asyncio

from memark.lsp.state import Session
from memark.sync.scheduler import Scheduler


def register(session: Session) -> None:
    running: list[Scheduler] = []

    async def start() -> None:
        running.append(Scheduler(session.library, session.locale))
        running[0].start()

    async def stop() -> None:
        for scheduler in running:
            await asyncio.to_thread(scheduler.stop)

    session.on_start.append(start)
    session.on_shutdown.append(stop)
