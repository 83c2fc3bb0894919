"""Managing memories from their files: a code lens on each one, and the same as code actions."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from lsprotocol import types

from memark.api import table
from memark.lsp import saved_files
from memark.lsp.state import OpenFile, Session, quoted
from memark.messages import MemarkError, tr
from memark.text.parser import Record
from memark.text.records import record_meta

_COMMAND = "memark.editor.act"

_Json = dict[str, Any]


def register(session: Session) -> None:
    session.action_providers.append(partial(_code_actions, session))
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
        types.CodeLens(
            file.buffer.range(record.anchor_start, record.anchor_start),
            _command(file, record, title, action=action),
        )
        for record in file.source.document.records
        for action, title in _actions(file, record).items()
    ]


def _code_actions(
    session: Session, file: OpenFile, params: types.CodeActionParams
) -> list[types.CodeAction]:
    record = file.source.document.record_at(file.buffer.offset(params.range.start))
    if record is None or not (actions := _actions(file, record)):
        return []
    offers: list[tuple[str, _Json]] = [
        (title, {"action": action}) for action, title in actions.items()
    ]
    if not session.shows_questions:
        with suppress(MemarkError):  # the memory is not saved yet
            offers = list(_with_answers(session, str(record.id), actions))
    return [
        types.CodeAction(
            title, types.CodeActionKind.Refactor, command=_command(file, record, title, **fields)
        )
        for title, fields in offers
    ]


def _actions(file: OpenFile, record: Record) -> dict[str, str]:
    """The actions for a memory, with their titles."""
    place = file.source.place
    if place is None or record.id is None:
        return {}
    meta = record_meta(file.source.document, record)
    if place.shelf == "inbox":
        accept = tr("Take this version back") if meta.conflict else tr("Accept")
        offered = {"accept": accept, "trash": tr("Reject"), "move": tr("Move…")}
        return offered | ({"diff": tr("Show the changes")} if meta.revises or meta.plan else {})
    if place.shelf:
        return {"restore": tr("Restore")}
    if place.kind in ("log", "reflection"):
        return {"archive": tr("Archive")}
    offered = {"unpin": tr("Unpin")} if meta.pinned else {"pin": tr("Pin")}
    return offered | {"archive": tr("Archive"), "move": tr("Move…"), "trash": tr("Delete")}


def _with_answers(
    session: Session, key: str, actions: dict[str, str]
) -> Iterator[tuple[str, _Json]]:
    """For an editor that cannot show a question, offer each answer as an action of its own."""
    memory = table.call(session.library, "show", {"id": key})
    for action, title in actions.items():
        if action == "accept" and (other := _resembling(session, memory)):
            name = quoted(other["title"])
            yield tr("Accept, and keep {title} too", title=name), {"action": action, "replaces": []}
            yield (
                tr("Accept, and replace {title}", title=name),
                {"action": action, "replaces": [other["id"]]},
            )
        elif action != "move" and (memory["homed"] or action not in ("accept", "restore")):
            yield title, {"action": action}
    if "move" in actions or not memory["homed"]:
        for place, fields in _destinations(session, memory).items():
            yield tr("Move → {place}", place=place), {"action": "move", "to": fields}


def _command(file: OpenFile, record: Record, title: str, **fields: Any) -> types.Command:
    return types.Command(title, _COMMAND, arguments=[{"uri": file.uri, "id": record.id, **fields}])


async def _act(session: Session, request: _Json) -> bool:
    await saved_files.require_saved(session, request)
    ids = [str(request.get("id"))]
    simple = {
        "pin": ("batch", {"pinned": True}),
        "unpin": ("batch", {"pinned": False}),
        "archive": ("archive", {"apply": True}),
        "trash": ("trash", {"apply": True}),
    }
    asking: dict[str, Callable[[Session, _Json, _Json], Awaitable[bool]]] = {
        "accept": _accept,
        "restore": _restore,
        "move": _move,
        "diff": _show_diff,
    }
    action = str(request.get("action"))
    if action in asking:
        return await asking[action](session, await session.call("show", {"id": ids[0]}), request)
    if action not in simple:
        return False
    operation, fields = simple[action]
    await saved_files.change(session, operation, {"ids": ids, **fields})
    return True


async def _accept(session: Session, memory: _Json, request: _Json) -> bool:
    if not (memory["homed"] or memory["proposal"] or await _move(session, memory, {})):
        return False
    replaces = request.get("replaces")
    if replaces is None and (
        other := await session.work(lambda: _resembling(session, memory), "commands")
    ):
        both, replace = tr("Keep both"), tr("Replace it")
        question = tr(
            "This resembles {title}. Does it replace that memory?", title=quoted(other["title"])
        )
        if (answer := await session.ask(question, both, replace)) is None:
            return False
        replaces = [other["id"]] if answer == replace else []
    fields = {"ids": [memory["id"]], "replaces": replaces or [], "apply": True}
    await saved_files.change(session, "accept", fields)
    return True


async def _restore(session: Session, memory: _Json, _request: _Json) -> bool:
    if not (memory["homed"] or await _move(session, memory, {})):
        return False
    await saved_files.change(session, "restore", {"ids": [memory["id"]], "apply": True})
    return True


async def _move(session: Session, memory: _Json, request: _Json) -> bool:
    if not isinstance(fields := request.get("to"), dict):
        choices = await session.work(lambda: _destinations(session, memory), "commands")
        if not choices:
            session.tell(tr("There is no other folder or project to move this memory to."))
            return False
        question = tr("Where should {title} go?", title=quoted(memory["title"]))
        if (fields := choices.get(await session.ask(question, *choices) or "")) is None:
            return False
    await saved_files.change(session, "move", {**fields, "ids": [memory["id"]]})
    return True


async def _show_diff(session: Session, memory: _Json, _request: _Json) -> bool:
    proposal = await session.call("proposals.diff", {"id": memory["id"]})
    await session.show_diff(proposal["diff"])
    if proposal["stale"]:
        session.tell(proposal["stale"], types.MessageType.Warning)
    return False


def _resembling(session: Session, memory: _Json) -> _Json | None:
    """The live memory that a new one may be meant to replace."""
    if memory["proposal"]:
        return None
    found = table.call(session.library, "topics.resembling", {"id": memory["id"]})
    return next(iter(found["items"]), None)


def _destinations(session: Session, memory: _Json) -> dict[str, _Json]:
    """The label of each place that a memory can move to, with its fields for the `move` operation."""
    known = table.call(session.library, "overview", None)
    choices: dict[str, _Json] = {}
    for folder in known["folders"] if memory["homed"] else ():
        if folder["id"] != memory["folderId"]:
            choices[tr("Folder: {name}", name=folder["name"])] = {"folder": folder["id"]}
    if memory["folderId"]:
        choices[tr("No folder")] = {"folder": ""}
    if memory["project"] or not memory["homed"]:
        choices[tr("All projects")] = {"scope": "global"}
    projects = [project for project in known["projects"] if not project["linkedTo"]]
    uses = Counter(project["name"] for project in projects)
    for project in projects:
        if project["key"] != memory["project"]:
            name = project["name"] if uses[project["name"]] == 1 else project["key"]
            choices[tr("Project: {name}", name=name)] = {"projectKey": project["key"]}
    return choices
