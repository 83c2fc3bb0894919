"""One editor's connection: its open files, the library, and the threads that work on them."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import version
from typing import Any, Literal, NamedTuple, TypeVar

from attrs import asdict
from cattrs import Converter
from lsprotocol import types
from pygls import uris
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound
from pygls.lsp.server import LanguageServer
from pygls.protocol import default_converter
from pygls.protocol.language_server import LanguageServerProtocol, lsp_method

from memark.api import table
from memark.api.editor import files
from memark.api.editor.diagnostics import SlowResults
from memark.api.editor.files import Source
from memark.library.library import Library
from memark.lsp.documents import Buffer
from memark.lsp.progress import ProgressReporter
from memark.messages import MemarkError, tr, use_language
from memark.text.edits import Edit

T = TypeVar("T")
Pool = Literal["editor", "commands", "sweep", "background"]
"""The worker pools. Each of the first three runs its work in order, and none waits for another."""


class OpenFile(NamedTuple):
    """A served file as the editor showed it at one moment."""

    uri: str
    buffer: Buffer
    source: Source


class CannotAskError(MemarkError):
    def __init__(self) -> None:
        message = tr("This editor cannot show questions. Choose an answer among the code actions.")
        super().__init__("cannot-ask", message)


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Generator[Any, Any, None]:
        # pygls would apply the change to its own copy, whose lines also end at U+2028 and others.
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    def _execute_handler(
        self,
        msg_id: int | str,
        handler: Callable[..., Any],
        callback: Callable[[Future[Any]], None],
        args: tuple[Any, ...] | None = None,
        kwargs: dict[str, Any] | None = None,
    ) -> None:
        # pygls 3.0 never drops the future of a notification or a command, nor the result in it.
        def finish(future: Future[Any]) -> None:
            self._request_futures.pop(msg_id, None)
            callback(future)

        super()._execute_handler(msg_id, handler, finish, args, kwargs)


def _converter() -> Converter:
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    # A command's result is JSON already, and walking it again would slow every search.
    converter.register_unstructure_hook(
        types.ExecuteCommandResponse, lambda response: asdict(response, recurse=False)
    )
    return converter


class Session(LanguageServer):
    """Features add themselves to the lists here, since the protocol allows one handler each."""

    def __init__(self) -> None:
        super().__init__(
            "memark", version("memark"), protocol_cls=_Protocol, converter_factory=_converter
        )
        self.buffers: dict[str, Buffer] = {}
        self.slow_results: dict[str, SlowResults] = {}
        """The latest slow checks of each open file."""
        self.options: dict[str, Any] = {}
        """The client's initialization options."""
        self.locale: str | None = None
        self.cwd: str | None = None
        self.action_providers: list[
            Callable[[OpenFile, types.CodeActionParams], list[types.CodeAction]]
        ] = []
        self.on_start: list[Callable[[], Coroutine[Any, Any, None]]] = []
        self.on_library_change: list[Callable[[], Awaitable[None]]] = []
        self.on_shutdown: list[Callable[[], Awaitable[None]]] = []
        self.poll_now = asyncio.Event()
        """Set this to make the watcher poll the library now."""
        self.reporter = ProgressReporter(self)
        self._asked_at = 0.0
        self._library: Library | None = None
        self._refused_question = False
        self._opening = threading.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._running_operations = 0
        self._pools = {
            "editor": ThreadPoolExecutor(1),
            "commands": ThreadPoolExecutor(1),
            "sweep": ThreadPoolExecutor(1),
            "background": ThreadPoolExecutor(4),
        }

    @property
    def library(self) -> Library:
        """Opened on first use, so that a server with a bad config still starts and says why."""
        with self._opening:  # with two instances, one's notices would never be shown
            if self._library is None:
                self._library = Library(cwd=self.cwd)
                self._library.progress = self.reporter
            return self._library

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or "utf-16"
        return str(getattr(encoding, "value", encoding))

    @property
    def shows_questions(self) -> bool:
        """Whether the editor is known to support `window/showMessageRequest`. Helix does not."""
        return self.can("window.show_message") is not None and not self._refused_question

    def busy_at(self) -> float:
        """When the user last asked for work, by `time.monotonic`. While an operation runs, now."""
        return time.monotonic() if self._running_operations else self._asked_at

    async def work(
        self, function: Callable[[], T], pool: Pool = "editor", *, refresh: bool = True
    ) -> T:
        """Run something that blocks, in the user's language and on a refreshed library."""

        def job() -> T:
            self.use_language()
            return table.run(self.library, function) if refresh else function()

        if pool in ("editor", "commands"):
            self._asked_at = time.monotonic()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pools[pool], job)
        finally:
            for entry in self._library.layout.errors.take_unseen() if self._library else ():
                self.tell(entry.message, types.MessageType.Warning)

    async def call(
        self, operation: str, request: object = None, pool: Pool = "commands"
    ) -> dict[str, Any]:
        """Run an operation of the table in a worker pool."""
        self._running_operations += 1
        try:
            return await self.work(
                lambda: table.call(self.library, operation, request), pool, refresh=False
            )
        finally:
            self._running_operations -= 1

    async def with_file(
        self,
        uri: str,
        function: Callable[[OpenFile], T],
        pool: Pool = "editor",
        *,
        any_markdown: bool = False,
    ) -> T | None:
        """Work on an open file's current text. None if Memark does not serve the file."""
        buffer, path = self.buffers.get(uri), uris.to_fs_path(uri)
        if buffer is None or path is None:
            return None

        def job() -> T | None:
            if (
                source := files.source(self.library, path, buffer.data, any_markdown=any_markdown)
            ) is None:
                return None
            file = OpenFile(uri, buffer, source)
            return (
                table.run(self.library, lambda: function(file))
                if file.source.place
                else function(file)
            )

        return await self.work(job, pool, refresh=False)

    async def require_file(self, request: dict[str, Any]) -> OpenFile:
        """The file that a command names. As on the command line, it can be any Markdown file."""
        file = await self.with_file(str(request.get("uri")), lambda file: file, any_markdown=True)
        if file is None:
            raise MemarkError("not-open", tr("Open a Markdown file first."))
        return file

    def editor_command(
        self, name: str, handler: Callable[["Session", dict[str, Any]], Awaitable[bool]]
    ) -> None:
        """Declare a command that may ask the user questions, and shows its errors as messages."""

        @self.command(name)
        async def run(*arguments: Any) -> dict[str, bool]:
            request = arguments[0] if arguments and isinstance(arguments[0], dict) else {}
            try:
                self.use_language()
                return {"applied": await handler(self, request)}
            except MemarkError as error:
                self.tell(error.message, types.MessageType.Error)
                return {"applied": False}
            finally:
                self.poll_now.set()

    def can(self, capability: str) -> Any:
        """The client's value for a capability, which is named by its path in snake case."""
        return get_capability(self.client_capabilities, capability)

    async def show_diff(self, diff: str) -> None:
        path = await self.work(lambda: files.save_preview(self.library, diff), "commands")
        if self.can("window.show_document.support"):
            await self.window_show_document_async(types.ShowDocumentParams(self.uri_of(path)))
        else:
            self.tell(tr("The changes are in {path}.", path=path))

    def use_language(self) -> None:
        """Have `tr` use the user's language in this thread or task."""
        use_language(self.library.settings().language, self.locale)

    def spawn(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        """Run in the background. A failure is logged, and the server goes on."""

        def finished(task: "asyncio.Task[None]") -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                expected = isinstance(error, MemarkError)
                logging.getLogger(__name__).error("%s", error, exc_info=None if expected else error)

        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def stop_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    async def ask(self, question: str, *choices: str) -> str | None:
        """The user's choice, or None if they dismiss the question. Raises `CannotAskError`.

        Some editors show questions without saying so, which is why this always tries.
        """
        actions = [types.MessageActionItem(choice) for choice in choices]
        try:
            answer = await self.window_show_message_request_async(
                types.ShowMessageRequestParams(types.MessageType.Info, question, actions)
            )
        except JsonRpcException as error:
            if error.code != JsonRpcMethodNotFound.CODE:
                return None
            self._refused_question = True
            raise CannotAskError from error
        return answer.title if answer else None

    def workspace_edit(self, uri: str, buffer: Buffer, edits: list[Edit]) -> types.WorkspaceEdit:
        """Edits for a file. If the editor supports versions, it refuses them once the text changes."""
        text_edits = buffer.text_edits(edits)
        if self.can("workspace.workspace_edit.document_changes"):
            document = types.OptionalVersionedTextDocumentIdentifier(uri, buffer.version)
            return types.WorkspaceEdit(
                document_changes=[types.TextDocumentEdit(document, text_edits)]
            )
        return types.WorkspaceEdit(changes={uri: text_edits})

    def open_uri(self, path: str) -> str | None:
        """The URI under which the editor has a file open, however it spells it."""
        real = os.path.normcase(os.path.realpath(path))
        paths = ((uri, uris.to_fs_path(uri)) for uri in list(self.buffers))
        return next(
            (
                uri
                for uri, opened in paths
                if opened and os.path.normcase(os.path.realpath(opened)) == real
            ),
            None,
        )

    def uri_of(self, path: str) -> str:
        return self.open_uri(path) or uris.from_fs_path(path) or path


def quoted(title: str) -> str:
    """A title for a message. Some editors would turn `[text](target)` in it into a link."""
    return '"' + title[:60].replace("](", "] (") + '"'
