"""Code actions that share a memory with the team, and take one back."""

from functools import partial
from typing import Any

from lsprotocol import types

from memark.api.editor.sharing import offer
from memark.lsp import saved_files
from memark.lsp.state import OpenFile, Session
from memark.messages import tr

_COMMAND = "memark.editor.share"


def register(session: Session) -> None:
    session.action_providers.append(partial(_code_actions, session))
    session.editor_command(_COMMAND, _share)


def _code_actions(
    session: Session, file: OpenFile, params: types.CodeActionParams
) -> list[types.CodeAction]:
    record = file.source.document.record_at(file.buffer.offset(params.range.start))
    if record is None or not (action := offer(session.library, file.source, record)):
        return []
    title = {
        "share": tr("Share with the team"),
        "accept": tr("Accept and share"),
        "take-back": tr("Take back from the team"),
    }[action]
    request = {"uri": file.uri, "id": record.id, "action": action}
    command = types.Command(title, _COMMAND, arguments=[request])
    return [types.CodeAction(title, types.CodeActionKind.Refactor, command=command)]


async def _share(session: Session, request: dict[str, Any]) -> bool:
    """Show the file and ask. An editor that cannot ask shows the file after it is written."""
    await saved_files.require_saved(session, request)
    is_sharing = request.get("action") != "take-back"
    operation = "share" if is_sharing else "share.takeBack"
    fields: dict[str, Any] = {"ids": [str(request.get("id"))]}
    if request.get("action") == "accept":
        fields["accept"] = True
    plan = await session.call(operation, fields)
    if not plan["count"]:
        session.tell(tr("Everything is already shared as it is now."))
        return False
    await session.show_diff("\n".join(file["diff"] for file in plan["files"]))
    paths = ", ".join(file["path"] for file in plan["files"])
    if session.shows_questions:
        question = " ".join([tr("Make this change to {path}?", path=paths), *plan["warnings"]])
        if not await session.ask(question, tr("Share") if is_sharing else tr("Take back")):
            return False
    if is_sharing:
        fields["versions"] = plan["versions"]
    await saved_files.change(session, operation, {**fields, "apply": True})
    done = tr("Changed {path}. Commit it, and open a pull request.", path=paths)
    session.tell(" ".join([done, *(() if session.shows_questions else plan["warnings"])]))
    return True
