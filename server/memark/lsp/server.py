"""Creating the language server: its features, its startup and shutdown, and its watcher."""

import asyncio
import contextlib
import logging
import os

from lsprotocol import types
from pygls import uris

from memark.api import streams
from memark.api.changes import RecordWatcher
from memark.lsp import background, notify
from memark.lsp.features import (
    citations,
    code_actions,
    code_lens,
    commands,
    completion,
    diagnostics,
    inlay_hints,
    missing_files,
    navigation,
    remember,
    sharing,
    source_actions,
    symbols,
)
from memark.lsp.state import Session
from memark.messages import MemarkError

POLL_SECONDS = 0.5

_FEATURES = (
    commands,
    diagnostics,
    code_actions,
    code_lens,
    sharing,
    remember,
    source_actions,
    symbols,
    navigation,
    citations,
    completion,
    inlay_hints,
    notify,
    missing_files,
    background,
)


def serve() -> None:
    """Run the language server on standard input and output, until the editor ends it."""
    incoming, outgoing = os.fdopen(streams.reserve(0), "rb"), os.fdopen(streams.reserve(1), "wb")
    create_server().start_io(incoming, outgoing)


def create_server() -> Session:
    session = Session()
    for feature in _FEATURES:
        feature.register(session)

    @session.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        root = params.workspace_folders[0].uri if params.workspace_folders else params.root_uri
        session.locale = params.locale
        if isinstance(params.initialization_options, dict):
            session.options = params.initialization_options
        # An editor with no folder open may have started us anywhere, and says so with `project`.
        session.cwd = (
            uris.to_fs_path(root)
            if root
            else os.getcwd()
            if session.options.get("project", True)
            else None
        )

    @session.feature(types.INITIALIZED)
    def initialized(_params: types.InitializedParams) -> None:
        for task in (session.reporter.run, *session.on_start):
            session.spawn(task())
        session.spawn(_watch(session))

    @session.feature(types.SHUTDOWN)
    async def shutdown(_params: None) -> None:
        session.stop_tasks()
        await asyncio.gather(*(finish() for finish in session.on_shutdown), return_exceptions=True)

    return session


async def _watch(session: Session) -> None:
    """Tell the features when another process or a hand edit has changed the library."""
    watcher, last_error = RecordWatcher(), None
    while True:
        session.poll_now.clear()
        try:
            changed = await session.work(
                lambda: watcher.poll(session.library), "background", refresh=False
            )
        except MemarkError as error:
            if error.message != last_error:
                session.tell(last_error := error.message, types.MessageType.Error)
        else:
            if changed:
                for listener in session.on_library_change:
                    try:
                        await listener()
                    except Exception:  # one failing feature must not stop the others
                        logging.getLogger(__name__).exception("A listener failed")
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(session.poll_now.wait(), POLL_SECONDS)
            await asyncio.sleep(POLL_SECONDS / 5)  # let a burst of commands finish first
