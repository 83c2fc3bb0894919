"""An inlay hint with what each memory costs of the budget."""

from lsprotocol import types

from memark.index.filters import having
from memark.injection import budget, snapshot
from memark.library.views import folder_names
from memark.lsp.state import OpenFile, Session
from memark.messages import tr
from memark.text.memory import outline, split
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
    """For the memories that have been saved, with their text as it is being typed."""
    place, document, index = file.source.place, file.source.document, session.library.index
    if place is None or place.kind not in ("notes", "folder"):
        return []
    settings, names = session.library.settings(), folder_names(index)
    saved = {
        entry.anchor or entry.digest: entry
        for entry in index.select(having(path=file.source.name, enabled=True))
    }
    start, end = file.buffer.offsets(span)
    hints = []
    for record in document.records:
        if (
            record.end >= start
            and record.start <= end
            and (entry := saved.get(record.id or record.digest))
        ):
            if entry.digest != record.digest:
                text = split(document.content(record))[1]
                entry = entry._replace(
                    text=text, title=outline(text).title, body_at=outline(text).body_at, risks=""
                )
            cost = snapshot.cost(entry, settings, names.get(entry.folder or ""))
            label = tr(
                "{count} characters, {share}% of the budget",
                count=cost,
                share=f"{100 * cost / budget.line(settings):.1f}",
            )
            hints.append(
                types.InlayHint(
                    file.buffer.position(title_span(document, record)[1]), label, padding_left=True
                )
            )
    return hints
