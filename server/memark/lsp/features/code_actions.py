"""Code actions: the quick fixes, those that other features provide, and anchoring on save."""

from lsprotocol import types

from memark.api.editor.diagnostics import diagnose, edits_on_save
from memark.lsp.features import remember
from memark.lsp.features.diagnostics import to_lsp
from memark.lsp.state import OpenFile, Session

KINDS = ("quickfix", "refactor", "source.memark.migrate", "source.memark.compact")

_MAX_FIXED_DIAGNOSTICS = 50


def register(session: Session) -> None:
    session.action_providers.append(lambda file, params: _quick_fixes(session, file, params))

    @session.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(list(KINDS)))
    async def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        def collect(file: OpenFile) -> list[types.CodeAction]:
            return [
                action for provider in session.action_providers for action in provider(file, params)
            ]

        offered = await session.with_file(params.text_document.uri, collect) or []
        if params.range.start != params.range.end:
            offered += await session.work(lambda: remember.offers(session, params), refresh=False)
        wanted = tuple(f"{_name(kind)}." for kind in params.context.only or ())
        return [
            action
            for action in offered
            if not wanted or f"{_name(action.kind)}.".startswith(wanted)
        ]

    @session.feature(types.TEXT_DOCUMENT_WILL_SAVE_WAIT_UNTIL)
    async def will_save(params: types.WillSaveTextDocumentParams) -> list[types.TextEdit]:
        return (
            await session.with_file(
                params.text_document.uri, lambda file: _anchors_on_save(session, file)
            )
            or []
        )


def _name(kind: object) -> str:
    return str(getattr(kind, "value", kind))


def _quick_fixes(
    session: Session, file: OpenFile, params: types.CodeActionParams
) -> list[types.CodeAction]:
    """The fixes for the diagnostics on the requested lines."""
    start = file.buffer.offset(types.Position(params.range.start.line, 0))
    end = file.buffer.offset(types.Position(params.range.end.line, 1 << 30))
    found = diagnose(session.library, file.source, session.slow_results.get(file.uri))
    in_range = [one for one in found if one.start <= end and one.end >= start]
    return [
        types.CodeAction(
            fix.title,
            types.CodeActionKind.QuickFix,
            [to_lsp(session, file, diagnostic)],
            is_preferred=position == 0,
            edit=session.workspace_edit(file.uri, file.buffer, fix.edits),
        )
        for diagnostic in in_range[:_MAX_FIXED_DIAGNOSTICS]
        for position, fix in enumerate(diagnostic.fixes())
    ]


def _anchors_on_save(session: Session, file: OpenFile) -> list[types.TextEdit]:
    return file.buffer.text_edits(edits_on_save(session.library, file.source))
