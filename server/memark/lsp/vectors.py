"""Making the vectors for search by meaning, in the background."""

import asyncio
from functools import partial

from memark.library.admin import semantic
from memark.lsp.state import Session
from memark.messages import MemarkError

POLL_SECONDS = 2


def register(session: Session) -> None:
    session.on_start.append(partial(_keep_up, session))


async def _keep_up(session: Session) -> None:
    """A model that fails is reported once, and tried again when the settings change."""
    done, failed = None, None
    while True:
        await asyncio.sleep(POLL_SECONDS)
        try:
            state = await session.work(partial(_state, session), "background", refresh=False)
        except (MemarkError, OSError):  # the watcher reports a library that cannot be opened
            continue
        if state is None:
            done = failed = None
        elif state != done and state[0] != failed:
            batches = semantic.batches(session.library)
            try:
                while await session.work(partial(next, batches, False), "background"):
                    pass
                done = state
            except MemarkError as error:
                failed = state[0]
                session.library.layout.errors.record("semantic", error.message)


def _state(session: Session) -> tuple[str, str] | None:
    """The model and the library's revision, or None while it is off."""
    settings = session.library.settings()
    return (
        (settings.semantic_model, session.library.index.revision()) if settings.semantic else None
    )
