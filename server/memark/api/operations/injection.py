"""Operations for injection: previews, capacity and sessions."""

import os
from collections.abc import Sequence

from memark.api import maintenance
from memark.api.operation import Operation
from memark.api.operations import sessions as session_operations
from memark.citations.refresh import refresh
from memark.connect.upgrades import session_limits
from memark.hosts import registry
from memark.hosts.base import HostLimits
from memark.hosts.registry import HostId
from memark.hosts.tool_calls import ToolCall
from memark.index.team import current
from memark.injection import capacity as capacities
from memark.injection import delivery
from memark.injection.budget import budget_chars
from memark.injection.explain import explain_call
from memark.injection.explain_prompt import explain_prompt
from memark.injection.triggers import CallRequest, CallResponder
from memark.library.destination import find_folder
from memark.library.library import Library
from memark.library.lookup import find, find_in_effect
from memark.messages import MemarkError, tr
from memark.sessions.selection import ALL, Selection, default_selection
from memark.sessions.store import Sessions, open_sessions
from memark.store.projects import project_at


def inject(
    library: Library,
    session: str | None = None,
    all: bool = False,
    folders: Sequence[str] = (),
    memories: Sequence[str] = (),
    host: HostId | None = None,
    prompt: str = "",
    fresh: bool = False,
    deliver: bool = False,
    path: str = "",
    command: str = "",
    error: str = "",
    explain: bool = False,
    why: Sequence[str] = (),
) -> delivery.Delivery:
    """Return the text that a session's model gets next, or with `fresh` its whole snapshot.

    Without `session`, this previews a new session, or all memories if new sessions load nothing.
    `all`, or `folders` and `memories`, preview that selection instead. The text is marked as sent
    only if `deliver` is true.

    With `path`, `command` or `error`, it returns the answer to a tool call that changes that file,
    runs that command or fails with that output. `explain` adds why each memory comes or does not,
    and `why` names memories that the explanation must cover.
    """
    maintenance.follow_sources(library, refresh=False)
    settings = library.settings()
    selection = ALL if all else None
    if folders or memories:
        selection = Selection(
            "custom",
            tuple(find_folder(library.index, folder).id for folder in folders),
            tuple(find(library.index, memory).id for memory in memories),
        )
    if deliver and session is None:
        raise MemarkError("bad-request", tr("Name the session to deliver to."))
    if session is None and default_selection(settings).mode in ("ask", "none"):
        selection = selection or ALL
    with open_sessions(library.layout) as sessions:
        known = None if session is None else session_operations.lookup(library, sessions, session)
        cwd = known.cwd if known and (known.cwd or known.host) else library.cwd
        project = project_at(library.layout, cwd)
        key = project.key if project else None
        current.refresh(library.index, cwd)
        refresh(library.index, project)
        if known:
            session = known.id
        if deliver and session:
            sessions.record(session, host=host, cwd=cwd, project=key)
            sessions.inherit_default(session, settings)
        request = delivery.Request(
            session=session,
            project=key,
            limits=_limits(
                library,
                host or (known.host if known else None),
                cwd,
                is_preview=not (known or deliver),
            ),
            prompt=prompt,
            fresh=fresh,
            selection=selection,
            cwd=cwd,
        )
        if path or command or error:
            if prompt:
                raise MemarkError(
                    "bad-request", tr("Give either a prompt or a tool call, not both.")
                )
            folder = library.cwd or cwd or os.getcwd()
            call = ToolCall(
                folder,
                command,
                writes=[path] if path else (),
                output=error or None,
                failed=bool(error),
            )
            asked = why if explain or why else None
            return _answer_call(
                library, sessions, request, call, cwd or folder, asked, deliver=deliver
            )
        before = sessions.sent_state(session) if session else None
        result = delivery.deliver(library.index, sessions, settings, request, preview=not deliver)
        if not (explain or why):
            return result
        verdicts = explain_prompt(
            library.index,
            settings,
            request,
            result,
            selection or (known.selection(settings) if known else default_selection(settings)),
            before.records if before else {},
            [find_in_effect(library.index, memory) for memory in why],
        )
        return result._replace(explanation=tuple(verdicts))


def _answer_call(
    library: Library,
    sessions: Sessions,
    request: delivery.Request,
    call: ToolCall,
    folder: str,
    asked: Sequence[str] | None,
    *,
    deliver: bool,
) -> delivery.Delivery:
    """`asked` is None if no explanation is wanted."""
    index, settings, host = library.index, library.settings(), registry.find(request.limits.host)
    call_request = CallRequest(
        call,
        folder,
        request.project,
        None if request.fresh else request.session,
        limits=request.limits,
        can_ask=host.can_ask if host else True,
        selection=request.selection,
    )
    responder = CallResponder(index, settings, call_request)
    with sessions.writing():
        response = responder.respond(sessions, preview=not deliver)
    verdicts = []
    if asked is not None:
        entries = [find_in_effect(index, memory) for memory in asked]
        verdicts = explain_call(index, call_request, responder, response, entries)
    text = response.refusal or response.text
    is_paused = "paused" in response.withheld.values()
    return delivery.Delivery(
        text,
        "triggers" if text else "none",
        silence="paused" if is_paused and not text else None,
        stats=delivery.Stats(len(text), budget_chars(settings), paused=is_paused),
        guard=response.guard,
        explanation=tuple(verdicts),
    )


def _limits(
    library: Library, name: str | None, cwd: str | None, *, is_preview: bool = True
) -> HostLimits:
    """A preview for no particular host assumes tool hooks, which most hosts have."""
    host = registry.find(name)
    return session_limits(library.layout, host, cwd) if host else HostLimits(tool_hooks=is_preview)


def capacity(library: Library, host: HostId | None = None) -> capacities.Capacity:
    """Show how much of the budget the global and project memories take, and what does not fit."""
    project = library.project()
    hosts = [host] if host else _hosts_in_use(library)
    return capacities.capacity(
        library.index,
        library.settings(),
        project.key if project else None,
        _limits(library, host, library.cwd),
        {name: _limits(library, name, library.cwd) for name in hosts},
    )


def _hosts_in_use(library: Library) -> list[HostId]:
    from memark.connect.status import list_hosts  # slow to import, and rarely needed

    with open_sessions(library.layout) as sessions:
        seen = {session.host for session in sessions.recent()}
    return [host.id for host in list_hosts(library).hosts if host.hooks or host.id in seen]


OPERATIONS = (
    Operation("inject", inject),
    Operation("capacity", capacity, slow=True),
    Operation("sessions.list", session_operations.list_sessions),
    Operation("sessions.show", session_operations.show_session),
    Operation("sessions.set", session_operations.set_selection),
    Operation("sessions.add", session_operations.add_to_session),
    Operation("sessions.pause", session_operations.pause),
    Operation("sessions.resume", session_operations.resume),
    Operation("sessions.allow", session_operations.allow_call),
    Operation("sessions.default", session_operations.set_default),
)
