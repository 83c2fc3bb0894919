"""The state of the library and of this project, in one result."""

from attrs import frozen

from memark.api.operations.injection import capacity
from memark.connect.status import list_hosts
from memark.diagnostics.stale import review
from memark.injection.capacity import HostCapacity
from memark.library.library import Library
from memark.library.memories.overview import TeamState, overview
from memark.sessions.selection import default_selection
from memark.sync.setup import SyncStatus, show_status
from memark.team import status as team_status


@frozen
class LibraryStatus:
    library: str
    project: str | None
    """The name of the working folder's project."""
    live: int
    inbox: int
    stale: int
    """How many memories may no longer be true."""
    missing: int
    conflicted: list[str]
    team: TeamState
    team_memories: int
    team_pending: int
    """How many unmerged changes and disagreements wait for the user."""
    load: str
    """What new sessions load."""
    hosts: list[HostCapacity]
    """What a session that loads everything gets here, for each connected host."""
    unconnected: list[str]
    """The names of the hosts that are installed and not connected."""
    sync: SyncStatus
    next: str | None
    """The command that deals with the most urgent of these."""


def status(library: Library) -> LibraryStatus:
    """Show what waits for review, what is stale, what each host's next session gets, and sync."""
    summary, team = overview(library), team_status.status(library)
    hosts, sync = list_hosts(library).hosts, show_status(library)
    connected = {host.id for host in hosts if host.hooks}
    figures = [host for host in capacity(library).hosts if host.host.id in connected]
    unconnected = [host.name for host in hosts if host.installed and not host.hooks]
    counts, stale = summary.counts, len(review.stale(library).items)
    team_pending = len(team.unmerged) + len(team.disagreements)
    load = default_selection(library.settings()).mode
    steps = {
        "memark check": summary.conflicted,
        "memark missing": counts.missing,
        "memark sync now": sync.status in ("error", "never"),
        "memark setup": unconnected and not connected,
        "memark review": counts.inbox,
        "memark review --stale": stale,
        "memark team trust": summary.team == "untrusted",
        "memark team": team_pending or team.error or team.broken,
        "memark config set sessionDefault all": load == "none",
        "memark capacity": any(host.rules_left_out for host in figures),
        "memark add": not counts.live,
    }
    return LibraryStatus(
        library=summary.path,
        project=next((project.name for project in summary.projects if project.current), None),
        live=counts.live,
        inbox=counts.inbox,
        stale=stale,
        missing=counts.missing,
        conflicted=summary.conflicted,
        team=summary.team,
        team_memories=counts.team,
        team_pending=team_pending,
        load=load,
        hosts=figures,
        unconnected=unconnected,
        sync=sync,
        next=next((command for command, is_due in steps.items() if is_due), None),
    )
