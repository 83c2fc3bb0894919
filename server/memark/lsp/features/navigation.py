"""Finding memories from an editor: go to definition on an id, and workspace symbols."""

import re

from lsprotocol import types

from memark.api.editor.files import locate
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
        return await _symbols(session, params.query)


def _definition(
    session: Session, file: OpenFile, position: types.Position
) -> types.Location | None:
    offset = file.buffer.offset(position)
    match = _ID.search(file.buffer.data, max(0, offset - 36), offset + 36)
    if match is None or not match.start() <= offset <= match.end():
        return None
    if record := file.source.document.anchored.get(match[0].decode()):
        return types.Location(file.uri, file.buffer.range(record.anchor_start, record.anchor_start))
    place = locate(session.library, match[0].decode())
    return _location(session.uri_of(place[0]), place[1]) if place else None


async def _symbols(session: Session, query: str) -> list[types.SymbolInformation]:
    request = {"text": query, "limit": _SYMBOLS_PER_SHELF}
    pages = {
        shelf: (await session.call("list", {**request, "shelf": shelf}, "background"))["items"]
        for shelf in ("live", "inbox", "archive")
    }
    session.use_language()
    labels = {"live": "", "inbox": tr("in the inbox"), "archive": tr("in the archive")}
    paths = {card["path"] for cards in pages.values() for card in cards}
    uris = {path: session.uri_of(path) for path in paths}
    return [
        types.SymbolInformation(
            location=_location(uris[card["path"]], card["line"]),
            name=card["title"] or tr("(no title)"),
            kind=types.SymbolKind.String,
            container_name=" · ".join(
                filter(None, (card["project"], card["folder"], labels[shelf]))
            ),
        )
        for shelf, cards in pages.items()
        for card in cards
    ]


def _location(uri: str, line: int) -> types.Location:
    start = types.Position(line - 1, 0)
    return types.Location(uri, types.Range(start, start))
