"""Sessions: what each conversation with an agent loads, and what it has been sent.

Sessions have their own database, because the user's choices must survive a rebuild of the index.
"""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from memark.messages import MemarkError
from memark.sessions import database, restrictions, sent
from memark.sessions.approvals import Approvals
from memark.sessions.selection import Selection, default_selection
from memark.sessions.sent import SentState
from memark.sessions.subagents import Subagents
from memark.sessions.titles import safe_name
from memark.store.layout import Layout
from memark.store.settings import Settings
from memark.tuples import NamedTuple

if TYPE_CHECKING:
    from memark.sessions.log import Log

TITLE_CHARS = 24

_COLUMNS = "id, host, cwd, project, title, started, active, paused, choice, inherited, last"
_DUPLICATE_SECONDS = 15


class LastText(NamedTuple):
    """The last text that was sent to a session. It is stored by position."""

    kind: str
    chars: int
    at: float
    marker: str | None
    saving: float
    dry: bool


class Session(NamedTuple):
    id: str
    host: str | None
    cwd: str | None
    project: str | None
    title: str | None
    started: float
    active: float
    paused: bool
    choice: Selection | None
    """None while the session uses the default selection. A pause does not change it."""
    inherited: Selection | None
    """The default that the session started with. None while the default has only been `ask`."""
    last: LastText | None

    def selection(self, settings: Settings) -> Selection:
        return self.choice or self.inherited or default_selection(settings)


class Call(NamedTuple):
    """The last time that a host called Memark through one channel."""

    host: str
    channel: str
    """`hook` or `mcp`."""
    at: float
    event: str


@contextmanager
def open_sessions(
    layout: Layout, wait: float = 10.0, *, durable: bool = True
) -> Iterator["Sessions"]:
    """Open the sessions for one piece of work. This never creates a library.

    Without `durable`, writes do not wait for the disk, and a power cut may lose them.
    """
    write_error = database.write_error(layout)
    with (database.copied if write_error else database.opened)(layout, wait) as db:
        if not durable:
            db.execute("PRAGMA synchronous = OFF")
        sessions = Sessions(db, layout, write_error)
        yield sessions
        if sessions.has_new_choices:
            with sessions.writing():
                restrictions.save(layout, db)


class Sessions:
    """The queries on the sessions' database. Use an instance on the thread that opened it."""

    def __init__(
        self, db: sqlite3.Connection, layout: Layout, write_error: MemarkError | None
    ) -> None:
        self._db, self._layout = db, layout
        self.write_error = write_error
        """Why nothing can be stored. Choices are then read as usual, and no session has a sent state."""
        self.has_new_choices = False
        self.subagents, self.approvals = Subagents(db), Approvals(db)

    @property
    def log(self) -> "Log":
        from memark.sessions.log import Log  # a hook that sends nothing does not need it

        return Log(self._db)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, during which no other process delivers."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def get(self, session_id: str) -> Session | None:
        return next(iter(self._select("id = ?", session_id)), None)

    def recent(self, limit: int = -1) -> list[Session]:
        """The sessions, with the most recently active first."""
        return self._select("1 ORDER BY active DESC LIMIT ?", limit)

    def record(
        self,
        session_id: str,
        *,
        host: str | None = None,
        cwd: str | None = None,
        project: str | None = None,
        title: str | None = None,
        prompt: str = "",
    ) -> Session:
        """Mark a session as active, and create it if it is new. Fields that are not given are kept.

        `project` is stored only together with `cwd`. A session without a title is named after `prompt`.
        """
        known = self.get(session_id)
        if known and title == known.title:
            title = None
        named = title or (prompt if known is None or known.title is None else "")
        self._db.execute(
            """INSERT INTO sessions (id, host, cwd, project, title, started, active)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6) ON CONFLICT (id) DO UPDATE SET active = ?6,
                host = coalesce(?2, host), title = coalesce(?5, title), cwd = coalesce(?3, cwd),
                project = CASE WHEN ?3 IS NULL THEN project ELSE ?4 END""",
            [
                session_id,
                host,
                cwd,
                project,
                _title(named, 80 if title else TITLE_CHARS),
                time.time(),
            ],
        )
        return self._select("id = ?", session_id)[0]

    def choose(self, session_id: str, choice: Selection | None) -> None:
        """Set what a session loads. None returns it to the default."""
        self._begin_choice()
        self._update(session_id, choice=json.dumps(choice) if choice else None)

    def inherit_default(self, session_id: str, settings: Settings, *, renew: bool = False) -> None:
        """Give a session the current default for good, unless it has one and `renew` is false.

        `ask` is not kept, so that an undecided session takes the default that the user then chooses.
        """
        default = default_selection(settings)
        self._db.execute(
            "UPDATE sessions SET inherited = ?1 WHERE id = ?2 AND (?3 OR inherited IS NULL AND ?1 NOT NULL)",
            [None if default.mode == "ask" else json.dumps(default), session_id, renew],
        )

    def was_just_replaced(self) -> bool:
        """Whether the database took the place of a damaged one within the last day."""
        query = "SELECT 1 FROM replacement WHERE at > ?"
        return bool(self._db.execute(query, [time.time() - 86_400]).fetchone())

    def pause(self, session_id: str, paused: bool) -> None:
        self._begin_choice()
        self._update(session_id, paused=paused)

    def expire(self, settings: Settings) -> None:
        """Forget the sessions that have been idle for longer than `sessionDays`."""
        oldest = time.time() - settings.session_days * 86_400
        if self._db.execute("DELETE FROM sessions WHERE active < ?", [oldest]).rowcount:
            self.log.forget_expired_sessions()
        for table in ("subagents", "approvals"):
            self._db.execute(f"DELETE FROM {table} WHERE session NOT IN (SELECT id FROM sessions)")

    def sent_state(self, session_id: str) -> SentState | None:
        row = self._db.execute("SELECT held FROM sessions WHERE id = ?", [session_id]).fetchone()
        return sent.load(row[0]) if row and not self.write_error else None

    def with_marker(self, marker: str, project: str | None) -> list[Session]:
        """The sessions whose last snapshot or update had this marker, the latest first."""
        return self._select("marker = ? AND project IS ? ORDER BY active DESC", marker, project)

    def save_sent_state(
        self, session_id: str, state: SentState | None, last: LastText | None = None
    ) -> None:
        """Store what a session has now been sent. After a state of None, it gets a snapshot next."""
        if self.write_error:
            database.invalidate(self._layout)
        self._update(
            session_id, held=state.dump() if state else None, marker=state.marker if state else None
        )
        if last:
            self._update(session_id, last=json.dumps(last))

    def note_clear(self, session_id: str, process: int) -> None:
        """Note that a session began when the host with this process id cleared an earlier one."""
        self._update(session_id, cleared_in=process)

    def successor(self, session_id: str, process: int, since: float) -> Session | None:
        """The current session of a host process that started in `session_id`, and may have cleared it."""
        where = "id = ? OR (cleared_in = ? AND started >= ?) ORDER BY active DESC LIMIT 1"
        return next(iter(self._select(where, session_id, process, since)), None)

    def transcript_offset(self, session_id: str) -> int:
        """The transcript's size when it last showed that the session had lost its context."""
        query = "SELECT transcript_bytes FROM sessions WHERE id = ?"
        return int(self._db.execute(query, [session_id]).fetchone()[0])

    def set_transcript_offset(self, session_id: str, size: int) -> None:
        self._update(session_id, transcript_bytes=size)

    def is_duplicate_event(self, session_id: str, event: str, hook: str) -> bool:
        """Whether another hook has just handled this event. Some hosts run several of ours.

        Each hook runs once for each occurrence, so a hook that has run less often than another is
        repeating it. Hooks for different events may run in any order.
        """
        self._forget_old_events()
        key = f"{session_id} {event}"
        row = self._db.execute("SELECT hook FROM events WHERE session = ?", [key]).fetchone()
        hooks = row[0].split() if row else []
        self._note_event(key, event, " ".join([*hooks, hook]))
        return any(hooks.count(other) > hooks.count(hook) for other in set(hooks))

    def expect_subagent_prompt(self, session_id: str, subagent: str) -> None:
        """Note that one of the session's next prompts will be a subagent's."""
        self._note_event(f"{session_id} {subagent}", f"{session_id} awaits", "")

    def take_subagent_prompt(self, session_id: str) -> bool:
        """Whether a subagent's prompt is expected. Each expectation is true only once."""
        oldest = "SELECT rowid FROM events WHERE event = ? ORDER BY at LIMIT 1"
        delete = f"DELETE FROM events WHERE rowid = ({oldest})"
        return bool(self._db.execute(delete, [f"{session_id} awaits"]).rowcount)

    def _note_event(self, key: str, event: str, hooks: str) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?)", [key, event, hooks, time.time()]
        )

    def _forget_old_events(self) -> None:
        self._db.execute("DELETE FROM events WHERE at < ?", [time.time() - _DUPLICATE_SECONDS])

    def note_call(self, host: str, channel: str, event: str) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?)", [host, channel, time.time(), event]
        )

    def calls(self) -> list[Call]:
        return list(map(Call._make, self._db.execute("SELECT * FROM calls ORDER BY at DESC")))

    def _begin_choice(self) -> None:
        """A choice by the user is refused if it cannot be stored."""
        if self.write_error:
            raise self.write_error
        self.has_new_choices = True

    def _update(self, session_id: str, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._db.execute(
            f"UPDATE sessions SET {assignments} WHERE id = ?", [*columns.values(), session_id]
        )

    def _select(self, where: str, *values: object) -> list[Session]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM sessions WHERE {where}", values)
        return [_session(row) for row in rows]


def _session(row: tuple[Any, ...]) -> Session:
    *plain, paused, choice, inherited, last = row
    last_text = LastText(*json.loads(last)) if last else None
    return Session._make(
        [*plain, bool(paused), _selection(choice), _selection(inherited), last_text]
    )


def _selection(stored: str | None) -> Selection | None:
    if not stored:
        return None
    mode, folders, memories = json.loads(stored)
    return Selection(mode, tuple(folders), tuple(memories))


def _title(text: str, limit: int) -> str | None:
    """A session's title can become a folder's name, which is synced and shown to models."""
    title = safe_name(text[:1000])
    return (title if len(title) <= limit else title[:limit].rstrip() + "…") or None
