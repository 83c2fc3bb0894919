"""What each subagent has been sent for its tool calls. It has none of its parent's context."""

import json
import sqlite3

from memark.sessions.sent import SentVersion

UNNAMED = "running"
"""The id of the subagent that is running, on a host whose tool calls do not name one."""


class Subagents:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def sent(self, session_id: str, subagent: str) -> dict[str, SentVersion] | None:
        """By memory id. None if the subagent is not known."""
        query = "SELECT sent FROM subagents WHERE id = ? AND session = ?"
        row = self._db.execute(query, [subagent, session_id]).fetchone()
        return (
            {key: SentVersion(*sent) for key, sent in json.loads(row[0]).items()} if row else None
        )

    def save(self, session_id: str, subagent: str, sent: dict[str, SentVersion]) -> None:
        statement = "INSERT OR REPLACE INTO subagents VALUES (?, ?, ?)"
        self._db.execute(statement, [subagent, session_id, json.dumps(sent)])

    def forget(self, session_id: str, subagent: str) -> None:
        statement = "DELETE FROM subagents WHERE id = ? AND session = ?"
        self._db.execute(statement, [subagent, session_id])

    def session_of(self, subagent: str) -> str | None:
        row = self._db.execute("SELECT session FROM subagents WHERE id = ?", [subagent]).fetchone()
        return str(row[0]) if row else None
