"""Listing sessions, and choosing what they load."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from memark.hosts import registry
from memark.hosts.base import MAX_ID_CHARS, Host
from memark.index import filters, queries
from memark.index.connection import Index
from memark.injection.already_loaded import loaded_already
from memark.injection.budget import HostInfo, host_info
from memark.library.destination import find_folder
from memark.library.library import Library
from memark.library.lookup import find
from memark.messages import MemarkError, tr
from memark.sessions.approvals import StoppedCall
from memark.sessions.selection import ALL, Mode, Selection, default_selection, selected
from memark.sessions.sent import Limit, SentState
from memark.sessions.store import Session, Sessions, open_sessions
from memark.sessions.titles import untitled
from memark.store import settings as stored_settings
from memark.store.projects import project_at
from memark.store.settings import Settings
from memark.text import dates

_SHORTEST_PREFIX = 4
_LONG_ID = 16


@frozen
class LastInjection:
    kind: str
    chars: int
    at: str
    marker: str | None
    saving: float
    """The share of the last snapshot's size that did not have to be sent again."""
    dry: bool


@frozen
class SentCounts:
    """How many of a session's selected memories its model has been sent, and in what form."""

    whole: int
    shortened: int
    titles: int
    limit: Limit | None
    """What kept the others out. Without a limit, they have not been sent yet."""
    host: HostInfo | None
    """The host whose cap was the limit."""


@frozen
class SessionView:
    id: str
    title: str
    """The host's title for it, the start of its first prompt, or a name made from its id."""
    host: str | None
    project: str | None
    cwd: str | None
    started: str
    active: str
    mode: Mode
    """What the session loads when it is not paused. `ask` loads nothing."""
    folders: list[str]
    """Under `custom`, the ids of its folders."""
    memories: list[str]
    """Under `custom`, the ids of its single memories."""
    decided: bool
    inherited: bool
    """Whether the session has no choice of its own, and has inherited a default other than `ask`."""
    paused: bool
    count: int
    """How many memories are selected, which is 0 during a pause. See `sent` for what arrived."""
    folder_count: int
    """How many folders those are in."""
    last: LastInjection | None
    sent: SentCounts | None
    """Null while the session loads nothing."""
    host_name: str | None
    """The host's name for display, such as `Claude Code`."""


@frozen
class SessionList:
    sessions: list[SessionView]
    """The most recently active first."""
    total: int
    paused: bool
    """Whether every session is paused."""
    paused_sessions: list[str]
    default: Selection


def list_sessions(library: Library, limit: int = 20, here: bool = False) -> SessionList:
    """List recent sessions. With `here`, list only those of the working folder's project."""
    settings = library.settings()
    with open_sessions(library.layout) as sessions:
        sessions.expire(settings)
        recent = sessions.recent()
        listed = _in_project(library, recent) if here else recent
        views = [_view(library, sessions, settings, session) for session in listed[: max(0, limit)]]
    return SessionList(
        sessions=views,
        total=len(listed),
        paused=settings.paused,
        paused_sessions=[session.id for session in recent if session.paused],
        default=default_selection(settings),
    )


def show_session(library: Library, session: str | None = None) -> SessionView:
    """Show one session, by default the latest."""
    with open_sessions(library.layout) as sessions:
        return _view(library, sessions, library.settings(), known(library, sessions, session))


def set_selection(
    library: Library,
    mode: Literal["none", "all", "custom", "default"],
    session: str | None = None,
    folders: Sequence[str] = (),
    memories: Sequence[str] = (),
) -> SessionView:
    """Choose what a session loads from its next prompt on; by default the latest session.

    `custom` takes folders, by name or id, and memories. `default` clears the session's own choice.
    """
    if mode != "custom" and (folders or memories):
        raise MemarkError(
            "bad-request", tr("Folders and memories can only be given with the mode custom.")
        )
    library.layout.create()
    with open_sessions(library.layout) as sessions, sessions.writing():
        target = _target(library, sessions, session)
        if mode == "custom":
            sessions.choose(target.id, _custom(library.index, target, folders, memories))
        else:
            sessions.choose(target.id, None if mode == "default" else Selection(mode))
        if mode == "default":
            sessions.inherit_default(target.id, library.settings(), renew=True)
    return show_session(library, target.id)


def add_to_session(
    library: Library,
    session: str | None = None,
    folders: Sequence[str] = (),
    memories: Sequence[str] = (),
) -> SessionView:
    """Add folders and memories to what a session loads. They arrive with its next prompt."""
    if not (folders or memories):
        raise MemarkError("bad-request", tr("Name at least one folder or memory to add."))
    library.layout.create()
    with open_sessions(library.layout) as sessions, sessions.writing():
        target = _target(library, sessions, session)
        added = _custom(library.index, target, folders, memories)
        before = target.selection(library.settings())
        joined = Selection(
            "custom",
            tuple(dict.fromkeys(before.folders + added.folders)),
            tuple(dict.fromkeys(before.memories + added.memories)),
        )
        sessions.choose(target.id, ALL if before.mode == "all" else joined)
    return show_session(library, target.id)


def pause(library: Library, sessions: Sequence[str] = (), all: bool = False) -> SessionList:
    """Stop sending memory to some sessions, by default the latest, or to `all`. Choices are kept.

    A pause also suspends the guards, except for the built-in one.
    """
    return _set_paused(library, sessions, everywhere=all, paused=True)


def resume(library: Library, sessions: Sequence[str] = (), all: bool = False) -> SessionList:
    """Resume some paused sessions, by default the latest. `all` ends a pause of every session."""
    return _set_paused(library, sessions, everywhere=all, paused=False)


def allow_call(library: Library, code: str) -> StoppedCall:
    """Let a call that an `ask` guard has stopped through once, if the agent repeats it within an hour."""
    with open_sessions(library.layout) as sessions, sessions.writing():
        if sessions.write_error:
            raise sessions.write_error
        call = sessions.approvals.grant(code.strip().lower())
    if call is None:
        raise MemarkError(
            "unknown-call", tr("No stopped call has the code {code}.", code=code[:40])
        )
    return call


def set_default(library: Library, mode: Mode, folders: Sequence[str] = ()) -> SessionList:
    """Choose what new and undecided sessions load. `custom` takes folders."""
    if (mode == "custom") != bool(folders):
        raise MemarkError(
            "bad-request",
            tr("The mode custom takes at least one folder, and the others take none."),
        )
    ids = [find_folder(library.index, folder).id for folder in folders]
    stored_settings.save(
        library.layout, {"sessionDefault": mode, "sessionDefaultFolders": ids or None}
    )
    return list_sessions(library)


def lookup(library: Library, sessions: Sessions, given: str | None) -> Session | None:
    """Find a session by its id, or by a unique prefix if its id is long.

    Without an id it is the latest of the working folder's project, or else the latest of all.
    """
    if given is None:
        recent = sessions.recent()
        return next(iter(_in_project(library, recent) or recent), None)
    if not given.strip() or len(given) > MAX_ID_CHARS:
        raise MemarkError(
            "bad-request", tr("A session id has 1 to {limit} characters.", limit=MAX_ID_CHARS)
        )
    if (exact := sessions.get(given)) or len(given) < _SHORTEST_PREFIX:
        return exact
    found = [
        session
        for session in sessions.recent()
        if len(session.id) >= _LONG_ID and session.id.startswith(given)
    ]
    if len(found) > 1:
        raise MemarkError(
            "ambiguous-id", tr("Several ids start with {id}. Give more of it.", id=given)
        )
    return next(iter(found), None)


def known(library: Library, sessions: Sessions, given: str | None) -> Session:
    if found := lookup(library, sessions, given):
        return found
    if given is None:
        raise MemarkError(
            "no-session",
            tr("No agent has started a session yet. You can choose what new sessions load."),
            command="memark session default all",
        )
    raise MemarkError(
        "unknown-session",
        tr("No session has the id {id}.", id=given[:80]),
        command="memark session list",
    )


def _target(library: Library, sessions: Sessions, given: str | None) -> Session:
    """Find or create a session, so that a choice can be made before its host first calls."""
    if given is None or lookup(library, sessions, given):
        return known(library, sessions, given)
    project = library.project()
    return sessions.record(given, project=project.key if project else None)


def _custom(
    index: Index, session: Session, folders: Sequence[str], memories: Sequence[str]
) -> Selection:
    entries = [find(index, memory) for memory in memories]
    for entry in entries:
        if entry.shelf or entry.journal or entry.project not in (None, session.project):
            raise MemarkError(
                "not-loadable",
                tr(
                    '"{title}" cannot be loaded: a session takes only live memories, global or of its own project.',
                    title=entry.title,
                ),
            )
    return Selection(
        "custom",
        tuple(dict.fromkeys(find_folder(index, folder).id for folder in folders)),
        tuple(dict.fromkeys(entry.id for entry in entries)),
    )


def _set_paused(
    library: Library, ids: Sequence[str], *, everywhere: bool, paused: bool
) -> SessionList:
    if everywhere and ids:
        raise MemarkError("bad-request", tr("Give either sessions or all, not both."))
    if everywhere:
        stored_settings.save(library.layout, {"paused": paused})
    else:
        with open_sessions(library.layout) as sessions, sessions.writing():
            named: Sequence[str | None] = ids or [None]
            for given in named:
                sessions.pause(known(library, sessions, given).id, paused)
    return list_sessions(library)


def _in_project(library: Library, sessions: list[Session]) -> list[Session]:
    project = library.project()
    return [
        session for session in sessions if session.project == (project.key if project else None)
    ]


def _view(
    library: Library, sessions: Sessions, settings: Settings, session: Session
) -> SessionView:
    selection, last = session.selection(settings), session.last
    count, folder_count, sent = 0, 0, None
    if selection.mode in ("all", "custom") and not (session.paused or settings.paused):
        project = project_at(library.layout, session.cwd)
        own_files = registry.host_limits(session.host, session.cwd).own_files
        condition = selected(selection, project.key if project else session.project, time.time())
        condition &= filters.without_ids(
            loaded_already(library.index, condition, own_files, session.cwd)
        )
        count, folder_count = queries.count_with_folders(library.index, condition)
        state = None if last and last.dry else sessions.sent_state(session.id)
        sent = _sent(library.index, condition, count, state, registry.find(session.host))
    return SessionView(
        id=session.id,
        title=session.title or untitled(session.id),
        host=session.host,
        host_name=host.name if (host := registry.find(session.host)) else session.host,
        project=session.project,
        cwd=session.cwd,
        started=dates.timestamp(session.started),
        active=dates.timestamp(session.active),
        mode=selection.mode,
        folders=list(selection.folders),
        memories=list(selection.memories),
        decided=selection.mode != "ask",
        inherited=session.choice is None and selection.mode != "ask",
        paused=session.paused,
        count=count,
        folder_count=folder_count,
        sent=sent,
        last=last
        and LastInjection(
            last.kind, last.chars, dates.timestamp(last.at), last.marker, last.saving, last.dry
        ),
    )


def _sent(
    index: Index, condition: filters.Filter, count: int, state: SentState | None, host: Host | None
) -> SentCounts:
    """Count what was sent among the `count` memories that `condition` selects now."""
    records = state.records if state else {}
    ids = index.column("id", condition & filters.with_ids(records))
    extents = Counter(records[memory_id].extent for memory_id in ids)
    limit = state.limit if state and extents["whole"] < count else None
    return SentCounts(
        extents["whole"],
        extents["part"],
        extents["title"],
        limit,
        host_info(host.id) if host and limit == "host" else None,
    )
