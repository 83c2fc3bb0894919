"""Tracking the text of open files, and publishing diagnostics for them and for closed library files."""

import asyncio
import contextlib
import sqlite3
import time
from functools import partial

from lsprotocol import types
from pygls import uris

from memark.api.editor import files
from memark.api.editor.diagnostics import Diagnostic, Passed, SlowResults, diagnose, run_slow_checks
from memark.lsp.documents import Buffer
from memark.lsp.state import OpenFile, Session
from memark.messages import MemarkError
from memark.text.ids import digest

MAX_PER_FILE = 2000

_SLOW_CHECK_WAIT_SECONDS = 0.3
_PAUSE_SECONDS = 0.2
_SMALL_FILE_BYTES = 16_000

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}


def register(session: Session) -> None:
    publisher = _Publisher(session)
    session.on_library_change.append(publisher.library_changed)

    @session.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        session.buffers[document.uri] = Buffer.of_text(
            document.text, session.encoding, document.version
        )
        session.spawn(publisher.opened(document.uri))

    @session.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        if buffer := session.buffers.get(document.uri):
            session.buffers[document.uri] = buffer.changed(params.content_changes, document.version)
            publisher.schedule(document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    async def did_save(params: types.DidSaveTextDocumentParams) -> None:
        session.poll_now.set()
        publisher.schedule_slow(params.text_document.uri)
        source = await session.with_file(params.text_document.uri, lambda file: file.source)
        if source and source.place:
            with contextlib.suppress(MemarkError):  # the next write rebuilds it
                await session.call("sidecars.rebuild", {"paths": [source.path]}, "background")

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.buffers.pop(params.text_document.uri, None)
        session.slow_results.pop(params.text_document.uri, None)
        publisher.closed(params.text_document.uri)


def to_lsp(session: Session, file: OpenFile, diagnostic: Diagnostic) -> types.Diagnostic:
    related = None
    if diagnostic.related:
        path, line, message, _ = diagnostic.related
        span = types.Range(types.Position(line - 1, 0), types.Position(line, 0))
        location = types.Location(session.uri_of(path) if path else file.uri, span)
        related = [types.DiagnosticRelatedInformation(location, message)]
    return types.Diagnostic(
        file.buffer.range(diagnostic.start, diagnostic.end),
        diagnostic.message,
        _SEVERITIES[diagnostic.severity],
        diagnostic.code,
        source="memark",
        related_information=related,
    )


class _Publisher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._running: set[str] = set()
        self._wanted: set[str] = set()
        self._slow_running: set[str] = set()
        self._slow_wanted: set[str] = set()
        self._shown: set[str] = set()
        """The URIs that have diagnostics now."""
        self._checked: dict[str, str] = {}
        """The digest that each library file had when it was last checked from the disk."""
        self._passed: dict[str, Passed] = {}
        """For each open file, the records that need not be checked on the next keystroke."""
        self._conflicted: set[str] = set()
        self._closed_outdated = False
        self._closed_task: asyncio.Task[None] | None = None

    def schedule(self, uri: str) -> None:
        """Check at once, with no debounce. Typing during a check leads to one more check."""
        self._wanted.add(uri)
        if uri not in self._running:
            self._running.add(uri)
            self._session.spawn(self._check_open(uri))

    async def opened(self, uri: str) -> None:
        """Wait briefly for the slow checks, so that the first diagnostics are usually complete."""
        self._passed[uri] = set()
        if slow_checks := self.schedule_slow(uri):
            await asyncio.wait([slow_checks], timeout=_SLOW_CHECK_WAIT_SECONDS)
        if not (slow_checks and slow_checks.done() and uri in self._session.slow_results):
            self.schedule(uri)

    def schedule_slow(self, uri: str) -> "asyncio.Task[None] | None":
        """Run the slow checks in the background. If they are running, run them again afterwards."""
        self._slow_wanted.add(uri)
        if uri in self._slow_running:
            return None
        self._slow_running.add(uri)
        return self._session.spawn(self._run_slow_checks(uri))

    def closed(self, uri: str) -> None:
        self._publish(uri, None)
        self._passed.pop(uri, None)
        if (path := uris.to_fs_path(uri)) and self._checked:
            self._checked.pop(files.library_path(self._session.library, path) or path, None)
            self._schedule_closed()

    async def library_changed(self) -> None:
        for uri in self._session.buffers:
            if self._checked and self._in_library(uri):
                self.schedule(uri)
                self.schedule_slow(uri)
        self._schedule_closed()

    def _in_library(self, uri: str) -> bool:
        path = uris.to_fs_path(uri)
        return bool(path and files.library_path(self._session.library, path))

    async def _check_open(self, uri: str) -> None:
        try:
            while uri in self._wanted:
                self._wanted.discard(uri)
                buffer = self._session.buffers.get(uri)
                found = await self._session.with_file(uri, self._diagnose)
                if buffer and self._session.buffers.get(uri) is buffer:
                    self._publish(uri, found, buffer.version)
        finally:
            self._running.discard(uri)

    async def _run_slow_checks(self, uri: str) -> None:
        session = self._session

        def run(file: OpenFile) -> SlowResults:
            return run_slow_checks(session.library, file.source)

        try:
            while uri in self._slow_wanted:
                self._slow_wanted.discard(uri)
                found = await session.with_file(uri, run, "background")
                if found and uri in session.buffers and found != session.slow_results.get(uri):
                    session.slow_results[uri] = found
                    self.schedule(uri)
        finally:
            self._slow_running.discard(uri)

    def _schedule_closed(self) -> None:
        self._closed_outdated = True
        if self._closed_task is None or self._closed_task.done():
            self._closed_task = self._session.spawn(self._check_closed_files())

    async def _check_closed_files(self) -> None:
        """Run every quick rule on each closed library file that has changed.

        A large file takes tens of milliseconds, which would slow a run of the user's requests. So
        it waits for a pause in them, unless it has a conflict.
        """
        session = self._session
        while self._closed_outdated:
            self._closed_outdated = False
            for path, file_digest, can_wait in await self._changed_files():
                while can_wait and not self._closed_outdated and self._is_user_busy():
                    await asyncio.sleep(_PAUSE_SECONDS)
                if can_wait and self._closed_outdated:
                    break
                self._checked[path] = file_digest
                with contextlib.suppress(MemarkError, OSError, sqlite3.Error):
                    check = partial(self._diagnose_closed, path, file_digest)
                    found = await session.work(check, "sweep", refresh=False)
                    if found is None:
                        self._checked.pop(path, None)
                    elif session.open_uri(path) is None:
                        self._publish(session.uri_of(path), found or None)

    def _is_user_busy(self) -> bool:
        return time.monotonic() - self._session.busy_at() < _PAUSE_SECONDS

    async def _changed_files(self) -> list[tuple[str, str, bool]]:
        """The path and digest of each file to check, and whether it can wait. Those come last."""
        session = self._session
        known = await session.work(lambda: files.library_files(session.library), "sweep")
        conflicted = {path for path, file in known.items() if file.conflicted}
        for path in self._checked.keys() - known.keys():
            del self._checked[path]
            if session.open_uri(path) is None:
                self._publish(session.uri_of(path), None)
        # A change in another file can begin or end a conflict.
        urgent, self._conflicted = conflicted | self._conflicted, conflicted
        changed = [
            (path, file.digest, file.size > _SMALL_FILE_BYTES and path not in urgent)
            for path, file in known.items()
            if path in urgent or self._checked.get(path) != file.digest
        ]
        return sorted(changed, key=lambda file: (file[2], file[0] not in urgent))

    def _diagnose_closed(self, path: str, indexed_digest: str) -> list[types.Diagnostic] | None:
        """None if the file has changed since it was indexed. That change starts another pass."""
        session, data = self._session, files.saved_bytes(path)
        if digest(data) != indexed_digest:
            return None
        buffer = Buffer.of_file(data, session.encoding)
        if (source := files.source(session.library, path, buffer.data)) is None:
            return []
        return self._diagnose(OpenFile(session.uri_of(path), buffer, source), brief=True)

    def _diagnose(self, file: OpenFile, *, brief: bool = False) -> list[types.Diagnostic]:
        session = self._session
        slow = session.slow_results.get(file.uri)
        found = diagnose(
            session.library, file.source, slow, self._passed.get(file.uri), brief=brief
        )
        if len(found) > MAX_PER_FILE:
            found.sort(key=lambda diagnostic: _SEVERITIES[diagnostic.severity].value)
        return [to_lsp(session, file, diagnostic) for diagnostic in found[:MAX_PER_FILE]]

    def _publish(
        self, uri: str, found: list[types.Diagnostic] | None, version: int | None = None
    ) -> None:
        """Given None, only clear the diagnostics that the file has now, if it has any."""
        if found is not None or uri in self._shown:
            (self._shown.add if found else self._shown.discard)(uri)
            self._session.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found or [], version)
            )
