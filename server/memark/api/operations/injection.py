"""Operations on what a model gets to see."""

from collections.abc import Sequence

from memark.api.operation import Operation
from memark.api.operations import sessions as steering
from memark.hosts.registry import HostId, host_limits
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
    """The text that a session's model gets next; with `fresh`, its whole snapshot.

    Without a session it is what a new one would get, or everything if new ones load nothing.
    `all`, or `folders` and `memories`, preview that choice instead. Nothing counts as sent unless
    `deliver` is true.
    """
    settings = library.settings()
    selection = ALL if all else None
    if folders or memories:
        selection = Selection(
            "custom",
            tuple(find_folder(library.index, each).id for each in folders),
            tuple(find(library.index, each).id for each in memories),
        )
    if deliver and session is None:
        raise MemarkError("bad-request", tr("Name the session to deliver to."))
    if session is None and default_selection(settings).mode in ("ask", "none"):
        selection = selection or ALL
    with open_sessions(library.layout) as sessions:
        known = None if session is None else steering.lookup(library, sessions, session)
        cwd = known.cwd if known and (known.cwd or known.host) else library.cwd
        project = project_at(library.layout, cwd)
        key = project.key if project else None
        if known:
            session = known.id
        if deliver and session:
            sessions.record(session, host=host, cwd=cwd, project=key)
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
    """How much of the budget the global memories and this project's take, and what does not fit."""
    project = library.project()
    return capacities.capacity(
        library.index,
        library.settings(),
        project.key if project else None,
        host_limits(host, library.cwd),
    )


OPERATIONS = (
    Operation("inject", inject),
    Operation("capacity", capacity, slow=True),
    Operation("sessions.list", steering.list_sessions),
    Operation("sessions.show", steering.show_session),
    Operation("sessions.set", steering.set_selection),
    Operation("sessions.add", steering.add_to_session),
    Operation("sessions.pause", steering.pause),
    Operation("sessions.resume", steering.resume),
    Operation("sessions.default", steering.set_default),
)
