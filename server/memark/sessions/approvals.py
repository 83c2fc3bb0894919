"""The calls that an `ask` guard has stopped, which the user can let through by their code."""

import sqlite3
import time

from memark.tuples import NamedTuple

VALID_SECONDS = 3600
"""How long an approval waits for the agent to repeat the call."""


class StoppedCall(NamedTuple):
    code: str
    session: str
    guards: list[str]
    """The titles of the memories that stopped it."""


class Approvals:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def request(self, call: StoppedCall) -> None:
        statement = "INSERT OR REPLACE INTO approvals VALUES (?, ?, ?, 0, '')"
        self._db.execute(statement, [call.code, call.session, "\n".join(call.guards)])

    def grant(self, code: str) -> StoppedCall | None:
        statement = "UPDATE approvals SET granted = ?, used_by = '' WHERE code = ?"
        self._db.execute(statement, [time.time(), code])
        query = "SELECT session, guards FROM approvals WHERE code = ?"
        row = self._db.execute(query, [code]).fetchone()
        return StoppedCall(code, row[0], row[1].splitlines()) if row else None

    def is_granted(self, code: str, hook: str) -> bool:
        """Each hook can use an approval once, because some hosts run several for the same call."""
        query = "SELECT 1 FROM approvals WHERE code = ? AND granted > ? AND NOT instr(used_by, ?)"
        values = [code, time.time() - VALID_SECONDS, f"[{hook}]"]
        return bool(self._db.execute(query, values).fetchone())

    def use(self, code: str, hook: str) -> None:
        statement = "UPDATE approvals SET used_by = used_by || ? WHERE code = ?"
        self._db.execute(statement, [f"[{hook}]", code])
