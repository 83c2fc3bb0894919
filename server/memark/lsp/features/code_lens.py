"""Running the library from its files: a code lens on each memory, and the same as code actions."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types

from memark.api.editor.files import saved_record
from memark.lsp.state import OpenFile, Session, quoted
from memark.messages import MemarkError, tr
from memark.text.edits import Edit, removals, replacement
from memark.text.parser import Record
from memark.text.records import record_meta

_COMMAND = "memark.editor.act"
_MAX_CHOICES = 20


def register(session: Session) -> None:
    session.action_providers.append(_code_actions)
    session.editor_command(_COMMAND, _act)

    @session.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        return await session.with_file(params.text_document.uri, _lenses)

    async def refresh() -> None:
        if session.buffers and session.can("workspace.code_lens.refresh_support"):
            session.workspace_code_lens_refresh(None)

    session.on_library_change.append(refresh)


def _lenses(file: OpenFile) -> list[types.CodeLens]:
    return [
        types.CodeLens(file.buffer.range(record.anchor_start, record.anchor_start), command)
        for record in file.source.document.records
        for command in _commands(file, record)
    ]


def _code_actions(file: OpenFile, params: types.CodeActionParams) -> list[types.CodeAction]:
    record = file.source.document.record_at(file.buffer.offset(params.range.start))
    return [
        types.CodeAction(command.title, types.CodeActionKind.Refactor, command=command)
        for command in (_commands(file, record) if record else ())
    ]


def _commands(file: OpenFile, record: Record) -> list[types.Command]:
    place = file.source.place
    if place is None or record.id is None:
        return []
    flags = record_meta(file.source.document, record)
    if place.shelf == "inbox":
        accept = tr("Take this version back") if flags.conflict else tr("Accept")
        offered = {"accept": accept, "trash": tr("Reject"), "move": tr("Move…")}
        offered |= {"diff": tr("Show the changes")} if flags.revises or flags.plan else {}
    elif place.shelf:
        offered = {"restore": tr("Restore")}
    elif place.kind in ("log", "reflection"):
        offered = {"archive": tr("Archive")}
    else:
        offered = {"unpin": tr("Unpin")} if flags.pinned else {"pin": tr("Pin")}
        offered |= {"archive": tr("Archive"), "move": tr("Move…"), "trash": tr("Delete")}
    return [
        types.Command(
            title, _COMMAND, arguments=[{"uri": file.uri, "id": record.id, "action": action}]
        )
        for action, title in offered.items()
    ]


async def _act(session: Session, request: dict[str, Any]) -> bool:
    """The operation runs on the saved files, so the memory must be saved as the editor shows it."""
    file, key = await session.require_file(request), str(request.get("id"))
    record = file.source.document.anchored.get(key)
    saved = await session.work(lambda: saved_record(file.source.path, key))
    if record is None or saved != file.source.document.content(record):
        raise MemarkError(
            "unsaved", tr("This memory differs from the saved file. Save or reload the file first.")
        )
    simple = {
        "pin": ("batch", {"pinned": True}),
        "unpin": ("batch", {"pinned": False}),
        "archive": ("archive", {"apply": True}),
        "trash": ("trash", {"apply": True}),
    }
    asking: dict[str, Callable[[Session, str], Awaitable[bool]]] = {
        "accept": _accept,
        "restore": _restore,
        "move": _move,
        "diff": _show_diff,
    }
    action = str(request.get("action"))
    if action in simple:
        operation, fields = simple[action]
        await session.call(operation, {"ids": [key], **fields})
    elif action not in asking or not await asking[action](session, key):
        return False
    await _mirror(session, file.uri, key)
    return True


async def _accept(session: Session, key: str) -> bool:
    memory, replaces = await session.call("show", {"id": key}), []
    if not memory["proposal"]:
        if not memory["homed"] and not await _move(session, key):
            return False
        for other in (await session.call("topics.resembling", {"id": key}))["items"][:1]:
            both, replace = tr("Keep both"), tr("Replace it")
            question = tr(
                "This resembles {title}. Does it replace that memory?", title=quoted(other["title"])
            )
            if (answer := await session.ask(question, both, replace)) is None:
                return False
            replaces = [other["id"]] if answer == replace else []
    await session.call("accept", {"ids": [key], "replaces": replaces, "apply": True})
    return True


async def _restore(session: Session, key: str) -> bool:
    memory = await session.call("show", {"id": key})
    if not memory["homed"] and not await _move(session, key):
        return False
    await session.call("restore", {"ids": [key], "apply": True})
    return True


async def _move(session: Session, key: str) -> bool:
    memory, known = await session.call("show", {"id": key}), await session.call("overview")
    choices: dict[str, dict[str, Any]] = {}
    if memory["project"] or not memory["homed"]:
        choices[tr("All projects")] = {"scope": "global"}
    for project in known["projects"][:_MAX_CHOICES]:
        if project["key"] != memory["project"] and not project["linkedTo"]:
            label = tr("Project: {name}", name=project["name"])
            choices.setdefault(label, {"projectKey": project["key"]})
    if memory["homed"]:
        folders = {
            tr("Folder: {name}", name=folder["name"]): {"folder": folder["id"]}
            for folder in known["folders"]
            if folder["id"] != memory["folderId"]
        }
        no_folder = {tr("No folder"): {"folder": ""}} if memory["folderId"] else {}
        choices = folders | no_folder | choices
    question = tr("Where should {title} go?", title=quoted(memory["title"]))
    if (answer := await session.ask(question, *choices)) not in choices:
        return False
    await session.call("move", {"ids": [key], **choices[answer]})
    return True


async def _show_diff(session: Session, key: str) -> bool:
    proposal = await session.call("proposals.diff", {"id": key})
    await session.show_diff(proposal["diff"])
    if proposal["stale"]:
        session.tell(proposal["stale"], types.MessageType.Warning)
    return False


async def _mirror(session: Session, uri: str, key: str) -> None:
    """Show the result in an editor that does not reload changed files by itself."""

    def edits(file: OpenFile) -> tuple[OpenFile, list[Edit]]:
        document, saved = file.source.document, saved_record(file.source.path, key)
        record = document.anchored.get(key)
        if record is None or saved == document.content(record):
            return file, []
        return file, removals(document, [key]) if saved is None else [
            replacement(document, record, saved)
        ]

    if not session.options.get("reloadsFiles") and session.can("workspace.apply_edit"):
        found = await session.with_file(uri, edits)
        if found and found[1]:
            await session.workspace_apply_edit_async(
                types.ApplyWorkspaceEditParams(session.workspace_edit(*found), "Memark")
            )
