"""The code action that saves the selected text of any file as a memory. Code is also cited."""

from typing import Any

from lsprotocol import types
from pygls import uris

from memark.api.editor.files import is_saved
from memark.lsp.state import Session, quoted
from memark.messages import MemarkError, tr
from memark.text.memory import MAX_BODY_CHARS, outline, tidy

_COMMAND = "memark.editor.remember"
_PROSE = (".md", ".markdown", ".mdx", ".mdc", ".txt")


def register(session: Session) -> None:
    session.editor_command(_COMMAND, _remember)


def offers(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer = session.buffers.get(params.text_document.uri)
    text = tidy(buffer.data[slice(*buffer.offsets(params.range))].decode()) if buffer else ""
    if not text or len(text) > MAX_BODY_CHARS or "<!-- memory:" in text:
        return []
    fields = {"text": text}
    path, start, end = (
        uris.to_fs_path(params.text_document.uri),
        params.range.start,
        params.range.end,
    )
    if buffer and path and not path.lower().endswith(_PROSE) and is_saved(path, buffer.data):
        fields["cite"] = f"{path}#L{start.line + 1}-L{end.line + bool(end.character)}"
    titles = {False: tr("Remember this for all projects")}
    if session.library.project():
        titles = {True: tr("Remember this for this project"), **titles}
    return [
        types.CodeAction(
            title,
            types.CodeActionKind.Refactor,
            command=types.Command(title, _COMMAND, arguments=[{**fields, "project": project}]),
        )
        for project, title in titles.items()
    ]


async def _remember(session: Session, request: dict[str, Any]) -> bool:
    text = tidy(str(request.get("text") or ""))
    title, _, body_at = outline(text)
    body = "" if text.strip() == title else text[body_at:]
    project = request.get("project") is True
    fields = {"title": title, "body": body, "project": project}
    try:
        await session.call("add", {**fields, "cites": [str(request.get("cite") or "")]})
    except MemarkError as error:
        if error.code not in ("bad-citation", "no-project"):
            raise
        await session.call("add", fields)  # the code is outside the project
    session.tell(tr("Remembered: {title}", title=quoted(title)))
    return True
