"""What handling any event takes: a current index, the session's project, and recovery from damage.

Tool calls and other events have a subclass each, so that neither imports what only the other needs.
"""

import os
import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING

from memark.hook import quick_test
from memark.hosts.base import Host
from memark.hosts.events import Event
from memark.index.connection import Index
from memark.index.team import current, tables
from memark.injection.change_token import library_token
from memark.messages import MemarkError, tr
from memark.sessions import database
from memark.sessions.store import Session, Sessions
from memark.store.layout import Layout
from memark.store.settings import Settings
from memark.text.types import Guard

if TYPE_CHECKING:
    from memark.library.library import Library

WAIT_SECONDS = 1.0

Stop = tuple[Guard, str]
"""The guard that stops a tool call, and its reason."""
Answer = Callable[[str, str, Stop | None], None]
"""Takes the text for the model, the notice for the user, and what stops the call."""


class Handler:
    """`host` sent the event. `hook` is the host for which the hook was installed."""

    def __init__(
        self, layout: Layout, settings: Settings, host: Host, event: Event, hook: Host
    ) -> None:
        self.indexing = False
        self._layout, self._settings, self._event, self._hook = layout, settings, event, hook
        self._host = host
        self._index = Index(layout, WAIT_SECONDS)
        self._has_new_folder = False
        self._unrecorded = event.kind in ("start", "compaction")
        """The model has lost its context, and that has not been recorded yet."""

    def handle(self, answer: Answer) -> None:
        if not os.path.isdir(self._layout.root):
            raise MemarkError(
                "no-library", tr("There is no library at {path}.", path=self._layout.root)
            )
        if self._event.session is None and self._event.kind == "prompt":
            raise MemarkError("bad-payload", tr("The host gave no session id."))
        if os.access(self._layout.root, os.W_OK):
            self._layout.create()
        try:
            self._handle(answer)
        except sqlite3.DatabaseError as error:
            self.indexing = True
            if not self._index.recover(error):
                raise
            self._handle(answer)
        finally:
            self._index.close()
            if self._unrecorded:
                database.invalidate(self._layout)

    def _handle(self, answer: Answer) -> None:
        raise NotImplementedError

    def _current_project(self, sessions: Sessions, session: Session) -> str | None:
        """A project's key can change during a session, which matters once the library changes."""
        sent = sessions.sent_state(session.id)
        if self._has_new_folder or (
            sent and sent.change_token.startswith(f"{library_token(self._index)} ")
        ):
            return session.project
        project = self._project(session.cwd)
        return sessions.record(session.id, cwd=session.cwd, project=project).project

    def _project(self, cwd: str | None) -> str | None:
        if cwd is None:
            return None
        from memark.store.projects import project_at

        project = project_at(self._layout, cwd)
        return project.key if project else None

    def _refresh_unless_current(self, cwd: str | None) -> None:
        """A running session is sent no daily logs, so their many files need not be looked at."""
        if quick_test.load(self._layout.root) is None or self._index.revision().endswith(":0"):
            self._refresh_with_cache(cwd)
        else:
            current.refresh(self._index, cwd)

    def _refresh_with_cache(self, cwd: str | None) -> None:
        from memark.hook import trigger_cache  # not needed while the cache is current

        signatures = trigger_cache.signatures_if_outdated(self._index)
        if self._refresh(cwd) and signatures:
            trigger_cache.store(self._index, signatures)

    def _refresh(self, cwd: str | None) -> bool:
        """If another process is indexing, use what it last committed, and return False."""
        self.indexing = True
        try:
            self._index.refresh()
            current.refresh(self._index, cwd)
            if self._index.returned() or tables.retired(self._index):  # rare, and needs a write
                self._library().refresh()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            busy = tr(
                "Another process is indexing the library. The latest changes follow with a later prompt."
            )
            if self._index.revision().endswith(":0"):
                raise MemarkError("locked", busy) from error
            self._layout.errors.record_once(f"hook {self._hook.id}", busy)
            return False
        else:
            return True
        finally:
            self.indexing = False

    def _library(self) -> "Library":
        from memark.library.library import Library  # only a write needs it

        return Library(self._layout.root)
