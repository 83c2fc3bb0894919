"""Finding memories from an editor: go to definition on an id, and workspace symbols."""

import re

from lsprotocol import types

from memark.library.memories.listing import list_memories
from memark.lsp.state import OpenFile, Session
from memark.messages import tr
from memark.text.ids import MEMORY_ID

_ID = re.compile(MEMORY_ID.pattern.encode())
_SYMBOLS_PER_SHELF = 200


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        return await session.with_file(
            params.text_document.uri, lambda file: _definition(session, file, params.position)
        )

    @session.feature(types.WORKSPACE_SYMBOL)
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        return await session.work(lambda: _symbols(session, params.query), "background")


def _definition(
    session: Session, file: OpenFile, position: types.Position
) -> types.Location | None:
    offset, library = file.buffer.offset(position), session.library
    match = _ID.search(file.buffer.data, max(0, offset - 36), offset + 36)
    if match is None or not match.start() <= offset <= match.end():
        return None
    if record := file.source.document.anchored.get(match[0].decode()):
        return types.Location(file.uri, file.buffer.range(record.anchor_start, record.anchor_start))
    library.refresh()
    entry = library.index.get(match[0].decode())
    return (
        _location(session.uri_of(library.layout.absolute(entry.path)), entry.line)
        if entry
        else None
    )


def _symbols(session: Session, query: str) -> list[types.SymbolInformation]:
    library = session.library
    pages = {
        "": list_memories(library, "live", text=query, limit=_SYMBOLS_PER_SHELF),
        tr("in the inbox"): list_memories(library, "inbox", text=query, limit=_SYMBOLS_PER_SHELF),
        tr("in the archive"): list_memories(
            library, "archive", text=query, limit=_SYMBOLS_PER_SHELF
        ),
    }
    uris = {
        path: session.uri_of(path)
        for path in {card.path for page in pages.values() for card in page["items"]}
    }
    return [
        types.SymbolInformation(
            location=_location(uris[card.path], card.line),
            name=card.title or tr("(no title)"),
            kind=types.SymbolKind.String,
            container_name=" · ".join(filter(None, (card.project, card.folder, shelf))),
        )
        for shelf, page in pages.items()
        for card in page["items"]
    ]


def _location(uri: str, line: int) -> types.Location:
    start = types.Position(line - 1, 0)
    return types.Location(uri, types.Range(start, start))
