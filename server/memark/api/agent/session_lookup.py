"""Finding the session that a call to the MCP server belongs to, from what its host reveals."""

import os
import time
from collections.abc import Mapping

from memark.hosts.base import MAX_ID_CHARS, Host
from memark.hosts.registry import all_hosts
from memark.library.agent.writes import Conversation
from memark.sessions.store import Sessions


class SessionLookup:
    """One server process has one. If no session can be found, the process counts as a session."""

    def __init__(self) -> None:
        self._started = time.time()
        self._fallback = Conversation(os.urandom(16).hex())
        self._writer: Conversation | None = None

    def for_reading(
        self, sessions: Sessions, host: Host | None, named: str | None, project: str | None
    ) -> Conversation:
        """`named` is the session id that came with the call, if any."""
        if named:
            known = sessions.get(named)
            if host and host.server_outlives_clear:
                known = sessions.successor(named, os.getppid(), self._started)
            return Conversation(known.id, known.title) if known else Conversation(named)
        candidates = [
            session
            for session in sessions.recent(50)
            if host
            and (session.host, session.project) == (host.id, project)
            and session.title
            and session.active >= self._started
        ]
        # If only one session has had a prompt since the server started, it must be the caller.
        if len(candidates) == 1 or (candidates and _announces_calls(host)):
            return Conversation(candidates[0].id, candidates[0].title)
        return self._fallback

    def is_process(self, session_id: str) -> bool:
        """Whether the id stands for this process, which may serve many conversations."""
        return session_id == self._fallback.id

    def for_writing(
        self, sessions: Sessions, host: Host | None, named: str | None, project: str | None
    ) -> Conversation:
        """A guessed session is kept from then on, so that its proposals are counted together."""
        if named or _announces_calls(host):
            return self.for_reading(sessions, host, named, project)
        self._writer = self._writer or self.for_reading(sessions, host, None, project)
        return self._writer


def _announces_calls(host: Host | None) -> bool:
    """Whether the hook runs before each call, so that the caller is the session last active."""
    return bool(host and host.subscribes_to("mcp-call"))


def host_of(client_name: str) -> Host | None:
    name = client_name.lower()
    return next((host for host in all_hosts() if name.startswith(host.client_name)), None)


def named_session(host: Host | None, meta: Mapping[str, object]) -> str | None:
    """Return the session id that the host also gives its hooks. `meta` is the request's `_meta`."""
    # A host inherits the variables of one that started it, so only its own variable counts.
    variables = (candidate.session_variable for candidate in ([host] if host else all_hosts()))
    ids = [
        *(candidate.session_in(meta) for candidate in all_hosts()),
        *(os.environ.get(variable) for variable in variables if variable),
    ]
    named = next(filter(None, ids), None)
    if isinstance(named, str) and len(named) <= MAX_ID_CHARS and named.isprintable():
        return named
    return None
