"""Running the library from its files: a code lens on each memory, and the same as code actions."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types

from memark.library.lifecycle import inbox, moves
from memark.library.lookup import find, meta_of
from memark.library.memories import editing, overview
from memark.lsp.state import OpenFile, Session, quoted
from memark.messages import MemarkError, tr
from memark.search import topics
from memark.store import files
from memark.text.edits import Edit, removals, replacement
from memark.text.parser import Record, parse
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
        types.CodeAction(each.title, types.CodeActionKind.Refactor, command=each)
        for each in (_commands(file, record) if record else ())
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
    record, library = file.source.document.anchored.get(key), session.library
    if record is None or await session.work(
        lambda: _saved(file, key)
    ) != file.source.document.content(record):
        raise MemarkError(
            "unsaved", tr("This memory differs from the saved file. Save or reload the file first.")
        )
    simple: dict[str, Callable[[], object]] = {
        "pin": lambda: editing.batch(library, [key], pinned=True),
        "unpin": lambda: editing.batch(library, [key], pinned=False),
        "archive": lambda: moves.archive(library, [key], apply=True),
        "trash": lambda: moves.trash(library, [key], apply=True),
    }
    asking: dict[str, Callable[[Session, str], Awaitable[bool]]] = {
        "accept": _accept,
        "restore": _restore,
        "move": _move,
        "diff": _show_diff,
    }
    action = str(request.get("action"))
    if action in simple:
        await session.work(simple[action], "commands")
    elif action not in asking or not await asking[action](session, key):
        return False
    await _mirror(session, file.uri, key)
    return True


async def _accept(session: Session, key: str) -> bool:
    library, replaces = session.library, []
    entry = await session.work(lambda: find(library.index, key), "commands")
    if not (meta_of(entry).revises or meta_of(entry).plan):
        if entry.home is None and not await _move(session, key):
            return False
        for other in (
            await session.work(lambda: topics.resembling(library.index, entry), "commands")
        )[:1]:
            both, replace = tr("Keep both"), tr("Replace it")
            answer = await session.ask(
                tr(
                    "This resembles {title}. Does it replace that memory?",
                    title=quoted(other.title),
                ),
                both,
                replace,
            )
            if answer is None:
                return False
            replaces = [other.id] if answer == replace else []
    await session.work(
        lambda: moves.accept(library, [key], replaces=replaces, apply=True), "commands"
    )
    return True


async def _restore(session: Session, key: str) -> bool:
    entry = await session.work(lambda: find(session.library.index, key), "commands")
    if entry.home is None and not await _move(session, key):
        return False
    await session.work(lambda: moves.restore(session.library, [key], apply=True), "commands")
    return True


async def _move(session: Session, key: str) -> bool:
    library = session.library
    entry, known = await session.work(
        lambda: (find(library.index, key), overview.overview(library)), "commands"
    )
    choices: dict[str, dict[str, Any]] = {}
    if entry.project or entry.home is None:
        choices[tr("All projects")] = {"scope": "global"}
    for project in known.projects[:_MAX_CHOICES]:
        if project.key != entry.project and not project.linked_to:
            choices.setdefault(
                tr("Project: {name}", name=project.name), {"project_key": project.key}
            )
    if entry.home:
        folders = {
            tr("Folder: {name}", name=each.name): {"folder": each.id}
            for each in known.folders
            if each.id != entry.folder
        }
        choices = folders | ({tr("No folder"): {"folder": ""}} if entry.folder else {}) | choices
    answer = await session.ask(tr("Where should {title} go?", title=quoted(entry.title)), *choices)
    if answer not in choices:
        return False
    await session.work(lambda: editing.move(library, [key], **choices[answer]), "commands")
    return True


async def _show_diff(session: Session, key: str) -> bool:
    proposal = await session.work(lambda: inbox.diff(session.library, key), "commands")
    await session.show_diff(proposal.diff)
    if proposal.stale:
        session.tell(proposal.stale, types.MessageType.Warning)
    return False


async def _mirror(session: Session, uri: str, key: str) -> None:
    """Show the result in an editor that does not reload changed files by itself."""

    def edits(file: OpenFile) -> tuple[OpenFile, list[Edit]]:
        document, saved = file.source.document, _saved(file, key)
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


def _saved(file: OpenFile, key: str) -> str | None:
    document = parse(files.read(file.source.path) or b"")
    record = document.anchored.get(key)
    return document.content(record) if record else None
