"""What a running server does by itself: expiry, stale paths, topics, and asking about missing files."""

import asyncio
import contextlib
import time
from functools import partial

from memark.diagnostics import per_memory
from memark.library.lifecycle import missing_files, retention
from memark.lsp.state import Session, quoted
from memark.messages import MemarkError, tr
from memark.search import topics

EVERY_SECONDS = 60

_GRACE_SECONDS = 2
"""An editor or Git may remove a file for a moment while it writes a new one."""


def register(session: Session) -> None:
    asked: set[str] = set()
    changed, unswept = asyncio.Event(), asyncio.Event()

    async def notice() -> None:
        changed.set()
        unswept.set()

    async def keep_up() -> None:
        while True:
            with contextlib.suppress(MemarkError):  # the watcher tells of an unreadable library
                await session.work(partial(_chores, session), "background")
                gone = (
                    await session.work(
                        lambda: missing_files.list_missing(session.library), "background"
                    )
                ).files
                for file in gone:
                    if file.path not in asked:
                        session.spawn(_ask(session, file))
                asked.clear()
                asked.update(file.path for file in gone)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), EVERY_SECONDS)
            await asyncio.sleep(_GRACE_SECONDS)
            changed.clear()

    session.on_library_change.append(notice)
    session.on_start += [keep_up, partial(_sweep, session, unswept)]


async def _sweep(session: Session, wanted: asyncio.Event) -> None:
    while True:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(wanted.wait(), EVERY_SECONDS)
        wanted.clear()
        while time.monotonic() - session.asked_at < topics.QUIET_SECONDS:
            await asyncio.sleep(topics.QUIET_SECONDS)
        with contextlib.suppress(MemarkError):
            if await session.work(lambda: topics.sweep(session.library.index), "sweep"):
                wanted.set()


def _chores(session: Session) -> None:
    retention.expire(session.library)
    per_memory.refresh(session.library)


async def _ask(session: Session, file: missing_files.MissingFile) -> None:
    session.speak()
    answers = {
        tr("Restore them"): missing_files.restore,
        tr("Move them to the trash"): missing_files.trash,
    }
    question = tr(
        "{path} is missing or empty. Memories that it held: {count}, such as {title}.",
        path=file.path,
        count=file.count,
        title=quoted(file.titles[0]),
    )
    if decide := answers.get(await session.ask(question, *answers) or ""):
        await session.work(lambda: decide(session.library, file.path, apply=True), "commands")
        session.stirred.set()
