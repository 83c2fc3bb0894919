"""Each citation in a `meta` line is a link to its code."""

from lsprotocol import types

from memark.api.editor.diagnostics import citation_links
from memark.lsp.state import OpenFile, Session
from memark.messages import tr


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        return await session.with_file(
            params.text_document.uri, lambda file: _links(session, file), "background"
        )


def _links(session: Session, file: OpenFile) -> list[types.DocumentLink]:
    return [
        types.DocumentLink(
            file.buffer.range(start, end),
            f"{session.uri_of(path)}#L{line}",
            tr("Open the cited code"),
        )
        for start, end, path, line in citation_links(session.library, file.source)
    ]
