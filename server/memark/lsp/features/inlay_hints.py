"""An inlay hint with what each memory costs of the budget."""

from lsprotocol import types

from memark.api.editor.costs import costs
from memark.lsp.state import OpenFile, Session
from memark.messages import tr
from memark.text.records import title_span


def register(session: Session) -> None:
    async def refresh() -> None:
        if session.buffers and session.can("workspace.inlay_hint.refresh_support"):
            session.workspace_inlay_hint_refresh(None)

    session.on_library_change.append(refresh)

    @session.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        return await session.with_file(
            params.text_document.uri, lambda file: _hints(session, file, params.range)
        )


def _hints(session: Session, file: OpenFile, span: types.Range) -> list[types.InlayHint]:
    document = file.source.document
    start, end = file.buffer.offsets(span)
    shown = (record for record in document.records if record.end >= start and record.start <= end)
    return [
        types.InlayHint(
            file.buffer.position(title_span(document, cost.record)[1]),
            tr(
                "{count} characters, {share}% of the budget",
                count=cost.chars,
                share=f"{100 * cost.share:.1f}",
            ),
            padding_left=True,
        )
        for cost in costs(session.library, file.source, shown)
    ]
