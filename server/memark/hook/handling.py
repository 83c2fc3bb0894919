"""From a host's event to a delivery, and to the line that the person sees."""

import os
import sqlite3
from binascii import crc32
from collections.abc import Callable

from memark.hosts.caps import reader
from memark.hosts.payloads import Event
from memark.index.database import Index, is_damage
from memark.messages import MemarkError, tr
from memark.recall.delivery import Delivery, Request, deliver
from memark.recall.sessions import Sessions, open_sessions
from memark.store.layout import Layout
from memark.store.projects import project_at
from memark.store.settings import Settings

TRIAL_PREFIX = "memark-doctor-"
"""A session whose id starts so is answered as a new one, and leaves no trace."""

_WAIT_SECONDS = 1.0
_TRANSCRIPT_STEP = 100_000
"""Where a host does not say whether it really compacted, the snapshot is sent again each time its
transcript has grown by this many bytes."""

Answer = Callable[[str, str], None]
"""Takes the text for the model, and the line for the person."""


class Handler:
    """`hook` is the host that the hook was installed for."""

    def __init__(self, layout: Layout, settings: Settings, event: Event, hook: str) -> None:
        self.indexing = False
        self._layout, self._settings, self._event, self._hook = layout, settings, event, hook
        self._index = Index(layout, _WAIT_SECONDS)
        self._starts = event.occasion in ("start", "resume")

    def handle(self, answer: Answer) -> None:
        if not os.path.isdir(self._layout.root):
            raise MemarkError(
                "no-library", tr("There is no library at {path}.", path=self._layout.root)
            )
        if self._event.session is None and self._event.occasion == "prompt":
            raise MemarkError("bad-payload", tr("The host gave no session id."))
        if os.access(self._layout.root, os.W_OK):
            self._layout.create()
        try:
            self._handle(answer)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self.indexing = True
            self._index.rebuild()
            self._handle(answer)
        finally:
            self._index.close()

    def _handle(self, answer: Answer) -> None:
        with open_sessions(self._layout, 2 * _WAIT_SECONDS, durable=False) as sessions:
            request = self._note(sessions)
            if request is None or not self._event.takes_context:
                return
            self._refresh()
            # The answer is written before the commit, so that what never left is not held.
            with sessions.writing():
                delivery = deliver(self._index, sessions, self._settings, request)
                answer(delivery.text, self._notice(delivery))

    def _note(self, sessions: Sessions) -> Request | None:
        """Record the event, so that a lost context is known even if nothing can be sent now.

        None if another of the host's hooks has handled it.
        """
        event = self._event
        session = None if (event.session or "").startswith(TRIAL_PREFIX) else event.session
        known = sessions.get(session) if session else None
        # An agent that changes into another folder has not changed project.
        cwd = (known.cwd if known and not self._starts else None) or event.cwd
        project = project_at(self._layout, cwd)
        key = project.key if project else None
        if session:
            with sessions.writing():
                if self._starts:
                    sessions.expire(self._settings)
                identity = f"{event.occasion}:{event.subagent}:{crc32(event.prompt.encode())}"
                if sessions.is_echo(session, identity, self._hook):
                    return None
                sessions.note_call(event.host, "hook", event.name)
                sessions.record(
                    session,
                    host=event.host,
                    cwd=cwd,
                    project=key,
                    title=event.title,
                    prompt=event.prompt,
                )
                if self._lost_context(sessions, session):
                    sessions.hold(session, None)
        return Request(
            session=session,
            project=key,
            reader=reader(event.host, cwd, project.root if project else None),
            prompt=event.prompt if event.occasion == "prompt" else "",
            subagent=event.occasion == "subagent",
        )

    def _lost_context(self, sessions: Sessions, session: str) -> bool:
        event = self._event
        if event.occasion != "compaction-check":
            return event.occasion in ("start", "compaction")
        transcript = event.transcript or ""
        size = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
        return not size or sessions.has_grown(session, size, _TRANSCRIPT_STEP)

    def _refresh(self) -> None:
        """While another process is indexing, what it last committed will do. A delta follows."""
        self.indexing = True
        try:
            self._index.refresh()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            busy = tr("Another process is indexing the library. What is new follows later.")
            if self._index.revision().endswith(":0"):
                raise MemarkError("locked", busy) from error
            self._layout.errors.record_once(f"hook {self._hook}", busy)
        finally:
            self.indexing = False

    def _notice(self, delivery: Delivery) -> str:
        parts = []
        if delivery.kind == "ask":
            parts.append(tr("no memory is loaded (memark session set all)"))
        if (count := delivery.stats.rules_left_out) and delivery.kind == "snapshot":
            parts.append(tr("rules that do not fit: {count} (memark capacity)", count=count))
            if not self._event.shows_notices:
                self._layout.errors.record_once(f"hook {self._hook}", parts[-1])
        if self._starts:
            from memark.sync.status import read_status

            inbox = "path IN (SELECT path FROM files WHERE kind = 'shelf' AND stem = 'inbox')"
            if count := self._index.count(f"{inbox} AND NOT hidden"):
                parts.append(tr("memories to review: {count} (memark review)", count=count))
            if (
                self._settings.sync_backend != "off"
                and read_status(self._layout).outcome == "error"
            ):
                parts.append(tr("sync is failing (memark sync status)"))
        return f"Memark: {'; '.join(parts)}" if parts else ""
