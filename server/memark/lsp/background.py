"""Running the background jobs for as long as the editor is open."""

import asyncio

from memark.api.background import BackgroundJobs
from memark.lsp.state import Session


def register(session: Session) -> None:
    jobs: BackgroundJobs | None = None

    async def start_or_wake() -> None:
        """A library that cannot be opened at first gets its jobs when the watcher can read it."""
        nonlocal jobs
        if jobs is None:
            jobs = BackgroundJobs(
                session.library, last_request=session.busy_at, locale=session.locale
            )
            jobs.start()
        else:
            jobs.wake()

    async def stop() -> None:
        if jobs:
            await asyncio.to_thread(jobs.stop)

    session.on_start.append(start_or_wake)
    session.on_library_change.append(start_or_wake)
    session.on_shutdown.append(stop)
