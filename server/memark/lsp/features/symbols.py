"""Document symbols, folding ranges, and the hover on an anchor or a `meta` line."""

import re

from lsprotocol import types

from memark.lsp.features import triggers
from memark.lsp.state import OpenFile, Session
from memark.messages import MemarkError, tr, trn
from memark.text.language import strength
from memark.text.memory import outline, split
from memark.text.meta import read_line
from memark.text.meta_strings import strings_in
from memark.text.parser import Document, Record, anchor_line
from memark.text.records import meta_line
from memark.text.triggers.wording import field_lines


def register(session: Session) -> None:
    @session.feature(
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="Memark")
    )
    async def symbols(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
        uri = params.text_document.uri
        found = await session.with_file(uri, _symbols)
        if found is None or session.can(
            "text_document.document_symbol.hierarchical_document_symbol_support",
        ):
            return found
        return [
            types.SymbolInformation(
                location=types.Location(uri, symbol.range), name=symbol.name, kind=symbol.kind
            )
            for symbol in found
        ]

    @session.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folding(params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        return await session.with_file(params.text_document.uri, _folds)

    @session.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        formats = session.can("text_document.hover.content_format") or ()
        markdown = types.MarkupKind.Markdown in formats
        return await session.with_file(
            params.text_document.uri, lambda file: _hover(file, params.position, markdown)
        )


def _title(document: Document, record: Record) -> str:
    return outline(split(document.content(record))[1]).title.strip() or tr("(no title)")


def _span(file: OpenFile, record: Record) -> types.Range:
    content = file.buffer.data[record.start : record.end]
    return file.buffer.range(record.anchor_start, record.start + len(content.rstrip(b"\r\n")))


def _symbols(file: OpenFile) -> list[types.DocumentSymbol]:
    document = file.source.document
    return [
        types.DocumentSymbol(
            _title(document, record),
            types.SymbolKind.String,
            _span(file, record),
            file.buffer.range(record.start, record.start),
            detail=record.id[:12] if record.id else tr("no anchor"),
        )
        for record in document.records
    ]


def _folds(file: OpenFile) -> list[types.FoldingRange]:
    spans = (_span(file, record) for record in file.source.document.records)
    return [
        types.FoldingRange(span.start.line, span.end.line, kind=types.FoldingRangeKind.Region)
        for span in spans
        if span.end.line > span.start.line
    ]


def _hover(file: OpenFile, position: types.Position, markdown: bool) -> types.Hover | None:
    document, offset = file.source.document, file.buffer.offset(position)
    record = document.record_at(offset)
    if record is None or record.id is None:
        return None
    if offset >= record.anchor_end:
        return _meta_hover(file, record, offset)
    title, lines = _title(document, record), _hover_lines(document, record)
    span = file.buffer.range(record.anchor_start, record.anchor_start + len(anchor_line(record.id)))
    if not markdown:
        return types.Hover(
            types.MarkupContent(types.MarkupKind.PlainText, "\n".join([title, *lines, record.id])),
            span,
        )
    text = "\n\n".join([f"**{_escape(title)}**", *map(_escape, lines), f"`{record.id}`"])
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), span)


def _meta_hover(file: OpenFile, record: Record, offset: int) -> types.Hover | None:
    end = record.start + len(meta_line(file.source.document, record).encode())
    for found in strings_in(file.buffer.data, record.start, end):
        if found.start <= offset <= found.end and (lines := triggers.explanation(found)):
            content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))
            return types.Hover(content, file.buffer.range(found.start, found.end))
    return None


def _hover_lines(document: Document, record: Record) -> list[str]:
    line, text = split(document.content(record))
    try:
        meta, _ = read_line(line)
    except MemarkError as error:
        return [error.message]
    inferred = strength.infer(text, meta.tags)
    name = {"rule": tr("rule"), "preference": tr("preference"), "fact": tr("fact")}[
        meta.strength or inferred.strength
    ]
    if inferred.reason and not meta.strength:
        name = tr('{strength}, because of "{reason}"', strength=name, reason=inferred.reason)
    flags = [
        name,
        meta.pinned and tr("pinned"),
        not meta.enabled and tr("disabled"),
        trn("{count} character", "{count} characters", len(text)),
    ]
    lines = [
        " · ".join(flag for flag in flags if flag),
        meta.tags and tr("Tags: {tags}", tags=", ".join(meta.tags)),
        *field_lines(meta.when, meta.guard),
        meta.created and tr("Created {time}", time=meta.created),
    ]
    return [text for text in lines if text]


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&!#|~$]", r"\\\g<0>", " ".join(text.split()))
