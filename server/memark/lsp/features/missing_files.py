"""Asking the user what to do about a library file that is missing, empty or cut off."""

import asyncio
import contextlib
from typing import Any

from lsprotocol import types

from memark.lsp.state import CannotAskError, Session, quoted
from memark.messages import MemarkError, tr, trn

_GRACE_SECONDS = 2
"""An editor or Git may remove a file for a moment while it writes a new one."""


def register(session: Session) -> None:
    changed = asyncio.Event()

    async def note_change() -> None:
        changed.set()

    async def watch() -> None:
        asked: set[str] = set()
        while True:
            with contextlib.suppress(MemarkError):  # the watcher reports an unreadable library
                files = (await session.call("missing.list", pool="background"))["files"]
                for file in files:
                    if file["path"] not in asked:
                        session.spawn(_ask(session, file))
                asked = {file["path"] for file in files}
            await changed.wait()
            await asyncio.sleep(_GRACE_SECONDS)
            changed.clear()

    session.on_library_change.append(note_change)
    session.on_start.append(watch)


async def _ask(session: Session, file: dict[str, Any]) -> None:
    session.use_language()
    answers = {tr("Restore them"): "missing.restore", tr("Move them to the trash"): "missing.trash"}
    count, names = file["count"], {"path": file["path"], "title": quoted(file["titles"][0])}
    if file["cutOff"]:
        question = trn(
            "{path} seems to be cut off. {count} memory has lost text: {title}.",
            "{path} seems to be cut off. {count} memories have lost text, starting with {title}.",
            count,
            **names,
        )
    else:
        question = trn(
            "{path} is missing or empty. It had {count} memory: {title}.",
            "{path} is missing or empty. It had {count} memories, such as {title}.",
            count,
            **names,
        )
    try:
        answer = await session.ask(question, *answers)
    except CannotAskError:
        session.tell(
            f"{question} " + tr("To decide, run: {command}", command="memark missing"),
            types.MessageType.Warning,
        )
        return
    if operation := answers.get(answer or ""):
        await session.call(operation, {"path": file["path"], "apply": True})
        session.poll_now.set()
