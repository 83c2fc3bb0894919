"""Completing tags, folders and triggers in a `meta` line."""

import re

from lsprotocol import types

from memark.api.table import call
from memark.lsp.features import triggers
from memark.lsp.state import OpenFile, Session
from memark.text.front_matter import inline_json
from memark.text.meta_strings import strings_in

_STRING = rb'(?:[^"\\]|\\.)*'
_FOLDER_ID = re.compile(rb'"folder"\s*:\s*"(%s)"' % _STRING)


def register(session: Session) -> None:
    @session.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"', "/"])
    )
    async def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        return await session.with_file(
            params.text_document.uri, lambda file: _complete(session, file, params.position)
        )


def _complete(
    session: Session, file: OpenFile, position: types.Position
) -> list[types.CompletionItem]:
    buffer = file.buffer
    start, cursor, end = (
        buffer.offset(types.Position(position.line, column))
        for column in (0, position.character, 1 << 30)
    )
    if not buffer.data[start:cursor].lstrip().startswith(b"<!-- meta:"):
        return []
    typed = next(
        (found for found in strings_in(buffer.data, start, cursor) if found.end == cursor), None
    )
    if typed is None:
        return []
    key = typed.keys[-1] if typed.keys and not typed.is_key else None
    if key not in ("tags", "folder", "folderName"):
        return triggers.completions(session, file, typed)

    def item(
        label: str,
        text: str,
        kind: types.CompletionItemKind,
        also: list[types.TextEdit] | None = None,
    ) -> types.CompletionItem:
        edit = types.TextEdit(buffer.range(typed.start, cursor), inline_json(text)[1:-1])
        return types.CompletionItem(label, kind=kind, text_edit=edit, additional_text_edits=also)

    if key == "tags":
        return [
            item(tag["name"], tag["name"], types.CompletionItemKind.Keyword)
            for tag in call(session.library, "tags.list")["tags"]
        ]
    # The id decides where a memory goes, so choosing a name changes the id beside it too.
    by_name = key == "folderName"
    stored = _FOLDER_ID.search(buffer.data, start, end) if by_name else None
    return [
        item(
            folder["name"],
            folder["name"] if by_name else folder["id"],
            types.CompletionItemKind.Folder,
            [types.TextEdit(buffer.range(*stored.span(1)), folder["id"])] if stored else None,
        )
        for folder in call(session.library, "folders.list")["folders"]
    ]
