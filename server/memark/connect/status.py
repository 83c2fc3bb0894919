"""Which hosts are installed, which are connected, and when each last called Memark."""

from attrs import frozen

from memark.connect.installation import Installation, is_present
from memark.hosts.base import Host
from memark.hosts.registry import HostId, all_hosts
from memark.library.library import Library
from memark.messages import MemarkError
from memark.sessions.store import open_sessions
from memark.store.layout import Layout
from memark.text import dates

DOCTOR = "memark-doctor"
"""The name of doctor's MCP client, and the start of its session ids. Its calls are not recorded."""


@frozen
class HostStatus:
    id: HostId
    name: str
    installed: bool
    connected: bool
    hooks: bool
    """A hook is installed for every event that is not optional."""
    tools: bool
    files: list[str]
    last_hook: str | None
    last_tool: str | None
    problem: str | None
    """Why the host's config cannot be read."""


@frozen
class Hosts:
    hosts: list[HostStatus]


def list_hosts(library: Library) -> Hosts:
    """List every host that Memark supports, and whether it is connected. No hook is run."""
    return Hosts([status(library.layout, host) for host in all_hosts()])


def status(layout: Layout, host: Host) -> HostStatus:
    hooks, tools, problem = False, False, None
    try:
        installation = Installation(host)
        hooks = installation.has_required_hooks()
        tools = bool(installation.server.installed() or host.extension_note())
    except (MemarkError, OSError) as error:
        problem = str(error)
    with open_sessions(layout) as sessions:
        calls = [call for call in sessions.calls() if call.host == host.id]
    last_call = {call.channel: dates.timestamp(call.at) for call in calls}
    return HostStatus(
        host.id,
        host.name,
        is_present(host),
        hooks and tools,
        hooks,
        tools,
        list(dict.fromkeys((host.hooks_file(), host.servers_file()))),
        last_call.get("hook"),
        last_call.get("mcp"),
        problem,
    )
