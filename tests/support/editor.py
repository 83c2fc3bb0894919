"""An editor for protocol tests: the real server, under a real editor's capabilities."""

import asyncio
import os
import re
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcMethodNotFound
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from tests.support.world import MEMARK


def _converter():
    """lsprotocol takes any code action that has a command for a bare command."""
    converter = default_converter()
    converter.register_structure_hook(
        types.Command | types.CodeAction,
        lambda value, _: converter.structure(value, types.CodeAction),
    )
    return converter


class Editor:
    def __init__(self):
        self.client = LanguageClient(converter_factory=_converter)
        self.texts, self.versions, self.diagnostics = {}, {}, {}
        self.questions, self.messages = [], []
        self.answer = lambda question: question.actions[0]
        self.encoding = "utf-16"
        self._news = asyncio.Event()
        features = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self._note(
                self.diagnostics.__setitem__, params.uri, params
            ),
            types.WINDOW_SHOW_MESSAGE: lambda params: self._note(
                self.messages.append, params.message
            ),
            types.WINDOW_SHOW_MESSAGE_REQUEST: lambda params: self._ask(params),
            types.WORKSPACE_APPLY_EDIT: lambda params: types.ApplyWorkspaceEditResult(
                self.apply(params.edit)
            ),
            types.WORKSPACE_CODE_LENS_REFRESH: lambda params: None,
            types.WORKSPACE_INLAY_HINT_REFRESH: lambda params: None,
        }
        register_lsp_features(self.client, {**DEFAULT_CLIENT_FEATURES, **features})

    def open(self, path, text=None):
        uri = path.as_uri()
        self.texts[uri] = path.read_bytes().decode() if text is None else text
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, "markdown", 1, self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    def type(self, uri, span, text):
        start, end = self._offset(uri, span.start), self._offset(uri, span.end)
        self.texts[uri] = self.texts[uri][:start] + text + self.texts[uri][end:]
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangePartial(span, text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, uri, path):
        path.write_bytes(self.texts[uri].encode())
        self.client.text_document_did_save(
            types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri))
        )

    def apply(self, edit):
        changes = dict(edit.changes or {})
        for change in edit.document_changes or ():
            if change.text_document.version not in (None, self.versions[change.text_document.uri]):
                return False
            changes[change.text_document.uri] = change.edits
        for uri, edits in changes.items():
            for text_edit in sorted(edits, key=lambda text_edit: text_edit.range.start)[::-1]:
                self.type(uri, text_edit.range, text_edit.new_text)
        return True

    def covered(self, uri, span):
        return self.texts[uri][self._offset(uri, span.start) : self._offset(uri, span.end)]

    async def until(self, condition):
        """Wait for the server to say something that makes `condition` true."""
        async with asyncio.timeout(60):
            while not (result := condition()):
                self._news.clear()
                await self._news.wait()
        return result

    async def problems(self, uri):
        """The diagnostics for an open file's current text."""
        await self.until(
            lambda: uri in self.diagnostics and self.diagnostics[uri].version == self.versions[uri]
        )
        return list(self.diagnostics[uri].diagnostics)

    async def actions(self, uri, span=None, only=None):
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), span or at(0, 0), context
        )
        return list(await self.client.text_document_code_action_async(params) or ())

    async def execute(self, command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        return await self.client.workspace_execute_command_async(params)

    async def op(self, operation, /, **arguments):
        return await self.execute(types.Command("", f"memark.{operation}", arguments=[arguments]))

    def _ask(self, params):
        if self.answer is None:
            raise JsonRpcMethodNotFound
        self._note(self.questions.append, params.message)
        return self.answer(params)

    def _note(self, store, *values):
        store(*values)
        self._news.set()

    def _offset(self, uri, position):
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.texts[uri])
        codec, width = ("utf-8", 1) if self.encoding == "utf-8" else ("utf-16-le", 2)
        line = "".join(lines[position.line : position.line + 1])
        return sum(map(len, lines[: position.line])) + len(
            line.encode(codec)[: position.character * width].decode(codec)
        )


def at(line, character, end_line=None, end_character=None):
    start = types.Position(line, character)
    return types.Range(
        start, start if end_line is None else types.Position(end_line, end_character)
    )


@asynccontextmanager
async def running_editor(world, profile="visual-studio-code", encoding="utf-16", **initialize):
    editor = Editor()
    editor.encoding = encoding
    await editor.client.start_io(*MEMARK, "lsp", env=dict(os.environ))
    if profile == "helix":  # it neither declares nor answers window/showMessageRequest
        capabilities, editor.answer = client_capabilities("neovim"), None
        capabilities.window = types.WindowClientCapabilities(work_done_progress=True)
    else:
        capabilities = client_capabilities(profile)
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    await editor.client.initialize_session(
        types.InitializeParams(capabilities, root_uri=world.project.as_uri(), **initialize)
    )
    try:
        yield editor
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
