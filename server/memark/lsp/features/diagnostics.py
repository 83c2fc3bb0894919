"""Keeping open files' text, and pushing diagnostics for them and for the library's other files."""

import asyncio
import contextlib
import os
import sqlite3
from functools import partial

from lsprotocol import types
from pygls import uris

from memark.diagnostics import runner
from memark.diagnostics.model import Finding
from memark.diagnostics.slow_checks import Surveyor
from memark.library.files import served
from memark.library.files.sidecars import rebuild_sidecars
from memark.lsp.documents import Buffer
from memark.lsp.state import OpenFile, Session
from memark.messages import MemarkError
from memark.store import files

MAX_PER_FILE = 2000

_SURVEY_PATIENCE = 0.3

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
        session.stirred.set()
        publisher.resurvey(params.text_document.uri)
        source = await session.with_file(params.text_document.uri, lambda file: file.source)
        if source and source.place:
            with contextlib.suppress(MemarkError):  # a sidecar may follow later
                await session.work(
                    lambda: rebuild_sidecars(session.library, [source.path]), "background"
                )

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.buffers.pop(params.text_document.uri, None)
        session.surveys.pop(params.text_document.uri, None)
        publisher.closed(params.text_document.uri)


def diagnostic(session: Session, file: OpenFile, finding: Finding) -> types.Diagnostic:
    related = None
    if finding.related:
        path, line, message = finding.related
        span = types.Range(types.Position(line - 1, 0), types.Position(line, 0))
        location = types.Location(session.uri_of(path) if path else file.uri, span)
        related = [types.DiagnosticRelatedInformation(location, message)]
    return types.Diagnostic(
        file.buffer.range(finding.start, finding.end),
        finding.message,
        _SEVERITIES[finding.severity],
        finding.code,
        source="memark",
        related_information=related,
    )


class _Publisher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._checking: set[str] = set()
        self._again: set[str] = set()
        self._surveying: set[str] = set()
        self._unsurveyed: set[str] = set()
        self._shown: set[str] = set()
        """The URIs that have diagnostics now."""
        self._checked: dict[str, str] = {}
        """The digest that each library file had when it was last checked from the disk."""
        self._conflicted: set[str] = set()
        self._sweeping = asyncio.Lock()

    def schedule(self, uri: str) -> None:
        """Check at once, with no debounce. Keystrokes during a check are answered by one more."""
        self._again.add(uri)
        if uri not in self._checking:
            self._checking.add(uri)
            self._session.spawn(self._check_open(uri))

    async def opened(self, uri: str) -> None:
        """The first diagnostics wait a moment for the survey, so that they seldom need a second go."""
        if surveying := self.resurvey(uri):
            await asyncio.wait([surveying], timeout=_SURVEY_PATIENCE)
        if not (surveying and surveying.done() and uri in self._session.surveys):
            self.schedule(uri)

    def resurvey(self, uri: str) -> "asyncio.Task[None] | None":
        """Run the slow checks in the background, or once more if they are running."""
        self._unsurveyed.add(uri)
        if uri in self._surveying:
            return None
        self._surveying.add(uri)
        return self._session.spawn(self._survey(uri))

    def closed(self, uri: str) -> None:
        self._publish(uri, None)
        if (path := uris.to_fs_path(uri)) and self._checked:
            self._checked.pop(
                self._session.library.layout.absolute(self._session.library.layout.name(path)), None
            )
            self._session.spawn(self._sweep())

    async def library_changed(self) -> None:
        for uri in self._session.buffers:
            if self._checked and self._in_library(uri):
                self.schedule(uri)
                self.resurvey(uri)
        self._session.spawn(self._sweep())

    def _in_library(self, uri: str) -> bool:
        path = uris.to_fs_path(uri)
        return path is not None and not os.path.isabs(self._session.library.layout.name(path))

    async def _check_open(self, uri: str) -> None:
        try:
            while uri in self._again:
                self._again.discard(uri)
                buffer = self._session.buffers.get(uri)
                found = await self._session.with_file(uri, self._diagnose)
                if buffer and self._session.buffers.get(uri) is buffer:
                    self._publish(uri, found, buffer.version)
        finally:
            self._checking.discard(uri)

    async def _survey(self, uri: str) -> None:
        session = self._session
        try:
            while uri in self._unsurveyed:
                self._unsurveyed.discard(uri)
                found = await session.with_file(
                    uri, lambda file: Surveyor(session.library).survey(file.source), "background"
                )
                if (
                    found is not None
                    and uri in session.buffers
                    and found != session.surveys.get(uri)
                ):
                    session.surveys[uri] = found
                    self.schedule(uri)
        finally:
            self._surveying.discard(uri)

    async def _sweep(self) -> None:
        """Check the library's closed files that have changed, those known to have a conflict first."""
        session = self._session
        async with self._sweeping:
            digests, conflicted = await session.work(self._library_files, "sweep")
            for path in self._checked.keys() - digests.keys():
                del self._checked[path]
                if session.open_uri(path) is None:
                    self._publish(session.uri_of(path), None)
            doubtful, self._conflicted = conflicted | self._conflicted, conflicted
            for path in sorted(digests, key=lambda path: path not in doubtful):
                if path in doubtful or self._checked.get(path) != digests[path]:
                    self._checked[path] = digests[path]
                    with contextlib.suppress(MemarkError, OSError, sqlite3.Error):
                        check = partial(self._diagnose_closed, path, doubtful=path in doubtful)
                        found = await session.work(check, "sweep", refresh=False)
                        if session.open_uri(path) is None:
                            self._publish(session.uri_of(path), found or None)

    def _library_files(self) -> tuple[dict[str, str], set[str]]:
        index = self._session.library.index
        digests = {
            index.layout.absolute(path): digest
            for path, digest in index.db.execute("SELECT path, digest FROM files")
        }
        return digests, set(map(index.layout.absolute, index.conflicted_files()))

    def _diagnose_closed(self, path: str, *, doubtful: bool) -> list[types.Diagnostic]:
        library = self._session.library
        if not (doubtful or runner.may_have_findings(library, library.layout.name(path))):
            return []
        library.refresh()
        buffer = Buffer.of_file(files.read(path) or b"", self._session.encoding)
        source = served.source(library.layout, path, buffer.data)
        return self._diagnose(OpenFile(self._session.uri_of(path), buffer, source), quiet=True)

    def _diagnose(self, file: OpenFile, *, quiet: bool = False) -> list[types.Diagnostic]:
        findings = runner.examine(
            self._session.library, file.source, self._session.surveys.get(file.uri), quiet=quiet
        )
        if len(findings) > MAX_PER_FILE:
            findings.sort(key=lambda finding: _SEVERITIES[finding.severity].value)
        return [diagnostic(self._session, file, finding) for finding in findings[:MAX_PER_FILE]]

    def _publish(
        self, uri: str, found: list[types.Diagnostic] | None, version: int | None = None
    ) -> None:
        """None is for a file that we have nothing to say about, except to take back what we said."""
        if found is not None or uri in self._shown:
            (self._shown.add if found else self._shown.discard)(uri)
            self._session.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found or [], version)
            )
