"""The code action that saves the selected text of any file as a memory."""

from typing import Any

from lsprotocol import types

from memark.lsp.state import Session, quoted
from memark.messages import tr
from memark.text.memory import MAX_BODY_CHARS, outline, tidy

_COMMAND = "memark.editor.remember"


def register(session: Session) -> None:
    session.editor_command(_COMMAND, _remember)


def offers(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer = session.buffers.get(params.text_document.uri)
    text = tidy(buffer.data[slice(*buffer.offsets(params.range))].decode()) if buffer else ""
    if not text or len(text) > MAX_BODY_CHARS or "<!-- memory:" in text:
        return []
    titles = {False: tr("Remember this for all projects")}
    if session.library.project():
        titles = {True: tr("Remember this for this project"), **titles}
    return [
        types.CodeAction(
            title,
            types.CodeActionKind.Refactor,
            command=types.Command(title, _COMMAND, arguments=[{"text": text, "project": project}]),
        )
        for project, title in titles.items()
    ]


async def _remember(session: Session, request: dict[str, Any]) -> bool:
    text = tidy(str(request.get("text") or ""))
    title, _, body_at = outline(text)
    body = "" if text.strip() == title else text[body_at:]
    project = request.get("project") is True
    await session.call("add", {"title": title, "body": body, "project": project})
    session.tell(tr("Remembered: {title}", title=quoted(title)))
    return True
