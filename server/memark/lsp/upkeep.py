"""What a running server does by itself: expiry, stale paths, and asking about missing files."""

import asyncio
import contextlib
from functools import partial

from memark.library import missing, retention, stale_paths
from memark.lsp.session import Session, quoted
from memark.messages import MemarkError, tr

EVERY_SECONDS = 60

_GRACE_SECONDS = 2
"""An editor or Git may remove a file for a moment while it writes a new one."""


def register(session: Session) -> None:
    asked: set[str] = set()
    changed = asyncio.Event()

    async def notice() -> None:
        changed.set()

    async def keep_up() -> None:
        while True:
            with contextlib.suppress(MemarkError):  # the watcher tells of an unreadable library
                await session.work(partial(_chores, session), "background")
                gone = (
                    await session.work(lambda: missing.list_missing(session.library), "background")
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
    session.on_start.append(keep_up)


def _chores(session: Session) -> None:
    retention.expire(session.library)
    stale_paths.refresh(session.library)


async def _ask(session: Session, file: missing.MissingFile) -> None:
    session.speak()
    answers = {tr("Restore them"): missing.restore, tr("Move them to the trash"): missing.trash}
    question = tr(
        "{path} is missing or empty. Memories that it held: {count}, such as {title}.",
        path=file.path,
        count=file.count,
        title=quoted(file.titles[0]),
    )
    if decide := answers.get(await session.ask(question, *answers) or ""):
        await session.work(lambda: decide(session.library, file.path, apply=True), "commands")
        session.stirred.set()
