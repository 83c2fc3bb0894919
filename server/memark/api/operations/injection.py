"""Operations for injection: previews, capacity and sessions."""

from collections.abc import Sequence

from memark.api.operation import Operation
from memark.api.operations import sessions as session_operations
from memark.hosts.registry import HostId, host_limits
from memark.index.team import current
from memark.injection import capacity as capacities
from memark.injection import delivery
from memark.library.destination import find_folder
from memark.library.library import Library
from memark.library.lookup import find
from memark.messages import MemarkError, tr
from memark.sessions.selection import ALL, Selection, default_selection
from memark.sessions.store import open_sessions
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
) -> delivery.Delivery:
    """Return the text that a session's model gets next, or with `fresh` its whole snapshot.

    Without `session`, this previews a new session, or all memories if new sessions load nothing.
    `all`, or `folders` and `memories`, preview that selection instead. The text is marked as sent
    only if `deliver` is true.
    """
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
        if known:
            session = known.id
        if deliver and session:
            sessions.record(session, host=host, cwd=cwd, project=key)
            sessions.inherit_default(session, settings)
        request = delivery.Request(
            session=session,
            project=key,
            limits=host_limits(host or (known.host if known else None), cwd),
            prompt=prompt,
            fresh=fresh,
            selection=selection,
        )
        return delivery.deliver(library.index, sessions, settings, request, preview=not deliver)


def capacity(library: Library, host: HostId | None = None) -> capacities.Capacity:
    """Show how much of the budget the global and project memories take, and what does not fit."""
    project = library.project()
    hosts = [host] if host else _hosts_in_use(library)
    return capacities.capacity(
        library.index,
        library.settings(),
        project.key if project else None,
        host_limits(host, library.cwd),
        {name: host_limits(name, library.cwd) for name in hosts},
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
    Operation("sessions.default", session_operations.set_default),
)
