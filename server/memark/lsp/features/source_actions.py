"""Actions on a whole file: migrating or compacting its text in the editor, and resolving a conflict."""

import os
from typing import Any

from lsprotocol import types

from memark.api.editor.files import is_resolvable
from memark.api.editor.rewrites import Compaction, Migration, outdated
from memark.lsp import saved_files
from memark.lsp.state import CannotAskError, OpenFile, Session, quoted
from memark.messages import tr, trn
from memark.text.conflicts import require_clean
from memark.text.diff import unified
from memark.text.edits import Edit, apply_edits

_SIZES = {"4 KB": 4000, "16 KB": 16_000, "64 KB": 64_000}
_TITLES_SHOWN = 5


def register(session: Session) -> None:
    session.action_providers.append(lambda file, _params: _offer(session, file))
    session.editor_command("memark.editor.migrate", _migrate)
    session.editor_command("memark.editor.compact", _compact)
    session.editor_command("memark.editor.resolve", _resolve)


def _offer(session: Session, file: OpenFile) -> list[types.CodeAction]:
    def action(name: str, title: str, kind: str = "", **fields: object) -> types.CodeAction:
        arguments = [{"uri": file.uri, **fields}]
        command = types.Command(title, f"memark.editor.{name}", arguments=arguments)
        return types.CodeAction(title, kind or f"source.memark.{name}", command=command)

    document, place = file.source.document, file.source.place
    if not session.library.settings().anchors:
        return []
    if is_resolvable(file.source):
        title = tr("Resolve: send the other version's differences to the inbox")
        return [action("resolve", title, types.CodeActionKind.QuickFix)]
    offers = []
    if document.status == "clean" and document.legacy:
        offers.append(action("migrate", tr("Migrate this file: give each block an anchor…")))
    if document.status == "clean" and document.anchored and place and not place.shelf:
        if session.shows_questions or not Compaction.needs_size(file.source):
            offers.append(action("compact", tr("Compact this file: archive its oldest memories…")))
        else:
            offers += (
                action(
                    "compact",
                    tr("Compact this file to {size}: archive its oldest memories…", size=label),
                    size=size,
                )
                for label, size in _SIZES.items()
            )
    return offers


async def _resolve(session: Session, request: dict[str, Any]) -> bool:
    """This asks nothing, because it keeps both versions and can be undone."""
    path = (await saved_files.require_saved(session, request)).source.path
    (file,) = (await saved_files.change(session, "resolve", {"paths": [path], "apply": True}))[
        "files"
    ]
    session.tell(
        trn(
            "{count} memory of the other version is kept for you to review.",
            "{count} memories of the other version are kept for you to review.",
            file["count"],
        )
    )
    return True


async def _migrate(session: Session, request: dict[str, Any]) -> bool:
    file = await _clean_file(session, request)
    plan = await session.work(lambda: Migration(session.library, file.source), "commands")
    if not plan.edits:
        session.tell(tr("Every block already has an anchor."))
        return False
    question = trn(
        "Add {count} anchor to {name}? Nothing else changes, and a backup is kept. {titles}",
        "Add {count} anchors to {name}? Nothing else changes, and a backup is kept. {titles}",
        len(plan.edits),
        name=os.path.basename(file.source.path),
        titles=_titles(plan.titles),
    )
    if not await _confirm(session, file, question, plan.edits):
        return False
    await session.work(plan.back_up, "commands")
    await _apply(session, file, plan.edits)
    plan.finish()
    return True


async def _compact(session: Session, request: dict[str, Any]) -> bool:
    file = await _clean_file(session, request)
    size = request["size"] if isinstance(request.get("size"), int) else None
    if size is None and Compaction.needs_size(file.source):
        size = _SIZES.get(await session.ask(tr("How large may this file be?"), *_SIZES) or "")
        if size is None:
            return False
    plan = await session.work(lambda: Compaction(session.library, file.source, size), "commands")
    if not plan.titles:
        session.tell(
            tr("Nothing needs to go. Today's memories, rules and pinned memories always stay.")
        )
        return False
    question = trn(
        "Compact {name}? This archives {count} memory. {titles}",
        "Compact {name}? This archives {count} memories. {titles}",
        len(plan.titles),
        name=os.path.basename(file.source.path),
        titles=_titles(plan.titles),
    )
    if not await _confirm(session, file, question, plan.edits):
        return False
    await _apply(session, file, await session.work(plan.archive, "commands"))
    if not session.shows_questions:
        done = trn(
            "{count} memory is archived when you save. {titles}",
            "{count} memories are archived when you save. {titles}",
            len(plan.titles),
            titles=_titles(plan.titles),
        )
        session.tell(done)
    return True


async def _confirm(session: Session, file: OpenFile, question: str, edits: list[Edit]) -> bool:
    """An editor that cannot ask gets the edits at once. The user sees them there before saving."""
    yes, show = tr("Apply"), tr("Show the changes")
    before, name = file.buffer.data, os.path.basename(file.source.path)
    try:
        while (answer := await session.ask(question, yes, show, tr("Cancel"))) == show:
            after = apply_edits(before, edits)
            await session.show_diff(unified(before.decode(), after.decode(), name))
    except CannotAskError:
        answer = yes
    if answer == yes:
        _require_unchanged(session, file)
    return answer == yes


async def _apply(session: Session, file: OpenFile, edits: list[Edit]) -> None:
    _require_unchanged(session, file)
    reply = await session.workspace_apply_edit_async(
        types.ApplyWorkspaceEditParams(
            session.workspace_edit(file.uri, file.buffer, edits), "Memark"
        )
    )
    if not reply.applied:
        raise outdated(file.source)


def _require_unchanged(session: Session, file: OpenFile) -> None:
    if session.buffers.get(file.uri) is not file.buffer:
        raise outdated(file.source)


async def _clean_file(session: Session, request: dict[str, Any]) -> OpenFile:
    file = await session.require_file(request)
    require_clean(file.source.document, file.source.path)
    return file


def _titles(titles: list[str]) -> str:
    shown = ", ".join(map(quoted, titles[:_TITLES_SHOWN]))
    return f"({shown}{', …' if len(titles) > _TITLES_SHOWN else ''})"
