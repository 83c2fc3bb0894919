"""Which conversation a call to the MCP server belongs to, as far as its host lets on."""

import os
import time
from collections.abc import Mapping

from memark.hosts.base import MAX_ID_CHARS
from memark.hosts.caps import Host
from memark.library.agent.writes import Conversation
from memark.sessions.store import Sessions

_CLIENT_NAMES: dict[str, Host] = {
    "claude-code": "claude-code",
    "codex": "codex",
    "gemini": "gemini",
    "cursor": "cursor",
    "visual studio code": "vscode",
}


class Conversations:
    """Those of one server process. Where the host names none, the process is one session."""

    def __init__(self) -> None:
        self._started = time.time()
        self._own = Conversation(os.urandom(16).hex())
        self._writer: Conversation | None = None

    def reader(
        self, sessions: Sessions, host: Host | None, named: str | None, project: str | None
    ) -> Conversation:
        if named:
            known = sessions.get(named)
            if host == "claude-code":  # its servers outlive a clear, and keep the first id
                known = sessions.successor(named, os.getppid(), self._started)
            return Conversation(known.id, known.title) if known else Conversation(named)
        candidates = [
            each
            for each in sessions.recent(50)
            if host
            and (each.host, each.project) == (host, project)
            and each.title
            and each.active >= self._started
        ]
        # The only one that has had a prompt since the server started must be the caller.
        if len(candidates) == 1:
            return Conversation(candidates[0].id, candidates[0].title)
        return self._own

    def writer(
        self, sessions: Sessions, host: Host | None, named: str | None, project: str | None
    ) -> Conversation:
        """An unnamed one never changes, so that its pending memories are counted together."""
        if named:
            return self.reader(sessions, host, named, project)
        self._writer = self._writer or self.reader(sessions, host, None, project)
        return self._writer


def host_of(client_name: str) -> Host | None:
    name = client_name.lower()
    return next((host for start, host in _CLIENT_NAMES.items() if name.startswith(start)), None)


def named_session(host: Host | None, meta: Mapping[str, object]) -> str | None:
    """The id that the host's hook reports too. `meta` is the request's `_meta`."""
    turn = meta.get("x-codex-turn-metadata")
    named = turn.get("session_id") if isinstance(turn, Mapping) else None
    if not named and host in (None, "claude-code"):  # a host started by Claude Code inherits it
        named = os.environ.get("CLAUDE_CODE_SESSION_ID")
    usable = isinstance(named, str) and 0 < len(named) <= MAX_ID_CHARS and named.isprintable()
    return str(named) if usable else None
