"""Who is calling a tool: the host, the session and the project."""

import sqlite3
import time

from attrs import Factory, define, evolve, frozen

from memark.api.agent.session_lookup import SessionLookup
from memark.connect.status import DOCTOR
from memark.hosts.base import Host
from memark.library.agent.writes import Conversation
from memark.library.library import Library
from memark.sessions.store import Sessions, open_sessions
from memark.sessions.titles import safe_name

_NOTE_SECONDS = 10
_CLIENT_CHARS = 60


@define
class Connection:
    """What one server process remembers from call to call."""

    lookup: SessionLookup = Factory(SessionLookup)
    versions: dict[str, str] = Factory(dict)
    """The version that the model last read, of each memory and each notes file."""
    noted_at: float = 0.0


@frozen
class Caller:
    library: Library
    connection: Connection
    client: str
    """The name that the client gave when it connected."""
    host: Host | None
    named: str | None
    """The session id that came with the call."""

    def reader(self, sessions: Sessions) -> Conversation:
        return self.connection.lookup.for_reading(sessions, self.host, self.named, self.project)

    def writer(self) -> Conversation:
        with open_sessions(self.library.layout) as sessions:
            lookup = self.connection.lookup
            conversation = lookup.for_writing(sessions, self.host, self.named, self.project)
        host = self.host.name if self.host else safe_name(self.client)[:_CLIENT_CHARS]
        return evolve(conversation, host=host or None)

    @property
    def project(self) -> str | None:
        project = self.library.project()
        return project.key if project else None

    def note_call(self, tool: str) -> None:
        """Record that the host really uses the tools, for `doctor` to report."""
        due = time.time() - self.connection.noted_at > _NOTE_SECONDS
        if due and self.host and self.client != DOCTOR:
            try:
                with open_sessions(self.library.layout, wait=0.1) as sessions:
                    sessions.note_call(self.host.id, "mcp", tool)
            except (sqlite3.Error, OSError):
                return  # the next call tries again
            self.connection.noted_at = time.time()
