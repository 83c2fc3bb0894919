"""Changing the library's saved files while the editor may have them open."""

from typing import Any

from lsprotocol import types
from pygls import uris

from memark.api import table
from memark.api.editor import files
from memark.lsp.documents import Buffer
from memark.lsp.state import OpenFile, Session
from memark.text.edits import edit_between


async def require_saved(session: Session, request: dict[str, Any]) -> OpenFile:
    """The request's file. Refuse it before any question is asked if it has unsaved changes."""
    file = await session.require_file(request)
    await session.work(lambda: files.require_saved(file.source), "commands", refresh=False)
    return file


async def change(session: Session, operation: str, request: dict[str, Any]) -> dict[str, Any]:
    """Run an operation, unless it would change a file that differs from its text in the editor.

    The next save of such a file would fail, or undo the operation.
    """
    opened = [
        (uri, path, buffer)
        for uri, buffer in session.buffers.items()
        if (path := uris.to_fs_path(uri))
    ]

    def run() -> tuple[dict[str, Any], list[tuple[str, Buffer, bytes]]]:
        in_library = [file for file in opened if files.library_path(session.library, file[1])]
        unsaved = {path for _, path, buffer in in_library if not files.is_saved(path, buffer.data)}
        with files.protecting(unsaved):
            result = table.call(session.library, operation, request)
        changed = [
            (uri, buffer, saved)
            for uri, path, buffer in in_library
            if path not in unsaved and (saved := files.changed_bytes(path, buffer.data)) is not None
        ]
        return result, changed

    result, changed = await session.work(run, "commands", refresh=False)
    if not session.options.get("reloadsFiles") and session.can("workspace.apply_edit"):
        for uri, buffer, saved in changed:
            if session.buffers.get(uri) is buffer:
                edit = session.workspace_edit(uri, buffer, [edit_between(buffer.data, saved)])
                await session.workspace_apply_edit_async(
                    types.ApplyWorkspaceEditParams(edit, "Memark")
                )
    return result
