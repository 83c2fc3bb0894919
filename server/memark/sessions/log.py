"""What each session was sent, which calls were stopped, and when each memory was last used.

An event holds ids and the patterns or words that matched. It never holds a memory's text, a prompt,
a command or a tool's output.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from memark.sessions.sent import Extent, ReasonKind
from memark.tuples import NamedTuple

MAX_EVENTS = 2000

EventKind = Literal["snapshot", "update", "prompt", "subagent", "tool", "deny", "ask", "note"]
"""`deny` and `ask` are stopped calls. `note` is a line for the model that holds no memory."""
Why = Literal[ReasonKind, "loaded", "added", "changed", "removed"]


class Part(NamedTuple):
    """One memory in an event. It is stored by position."""

    id: str
    why: Why
    pattern: str = ""
    """The trigger's pattern, or the words of a prompt that matched."""
    extent: Extent = "title"
    chars: int = 0

    @property
    def has_fired(self) -> bool:
        return self.why in get_args(ReasonKind)


class Event(NamedTuple):
    at: float
    kind: EventKind
    chars: int
    parts: list[Part]


class Use(NamedTuple):
    """The last time of each kind of use. A title alone does not count as sent."""

    sent: float | None = None
    read: float | None = None
    enforced: float | None = None

    @property
    def last(self) -> float:
        return max(at or 0.0 for at in self)


class Log:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, session: str, kind: EventKind, chars: int, parts: Sequence[Part]) -> None:
        """Call it in the transaction that marks the text as sent, so that it costs no other commit."""
        added = self._db.execute(
            "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)",
            [session, time.time(), kind, chars, _dump(parts)],
        )
        self._db.execute("DELETE FROM log WHERE number <= ? - ?", [added.lastrowid, MAX_EVENTS])
        if kind in ("deny", "ask"):
            self.note_use("enforced", (part.id for part in parts))
        self.note_use("sent", (part.id for part in parts if part.extent != "title"))

    def note_use(self, how: Literal["sent", "read", "enforced"], ids: Iterable[str]) -> None:
        self._db.execute(
            f"""INSERT INTO uses (id, {how}) SELECT value, ?1 FROM json_each(?2) WHERE true
            ON CONFLICT (id) DO UPDATE SET {how} = ?1""",
            [time.time(), json.dumps(list(ids))],
        )

    def forget_expired_sessions(self) -> None:
        self._db.execute("DELETE FROM log WHERE session NOT IN (SELECT id FROM sessions)")

    def forget_memories(self, ids: Iterable[str]) -> None:
        """Erase the use of purged memories, and their patterns, which are a part of their text."""
        gone = set(ids)
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.executemany("DELETE FROM uses WHERE id = ?", ([key] for key in gone))
        for number, stored in self._db.execute("SELECT number, parts FROM log").fetchall():
            parts = [Part(*part) for part in json.loads(stored)]
            erased = [
                part._replace(pattern="…") if part.id in gone and part.pattern else part
                for part in parts
            ]
            if erased != parts:
                self._db.execute(
                    "UPDATE log SET parts = ? WHERE number = ?", [_dump(erased), number]
                )

    def of_session(self, session: str) -> list[Event]:
        return self._select("session = ?", session)

    def since(self, moment: float) -> list[Event]:
        return self._select("at >= ?", moment)

    def uses(self) -> dict[str, Use]:
        return {key: Use(*times) for key, *times in self._db.execute("SELECT * FROM uses")}

    def _select(self, where: str, value: object) -> list[Event]:
        """The oldest event comes first."""
        query = f"SELECT at, event, chars, parts FROM log WHERE {where} ORDER BY number"
        return [
            Event(at, kind, chars, [Part(*part) for part in json.loads(parts)])
            for at, kind, chars, parts in self._db.execute(query, [value])
        ]


def _dump(parts: Sequence[Part]) -> str:
    return json.dumps(parts, separators=(",", ":"))
