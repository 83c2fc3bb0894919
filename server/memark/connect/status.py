"""Which hosts are here, which are connected, and when each last called."""

from attrs import frozen

from memark.connect.catalogue import Setup, setups
from memark.connect.entries import Wiring
from memark.hosts.caps import Host
from memark.library.library import Library
from memark.messages import MemarkError
from memark.sessions.store import open_sessions
from memark.store.layout import Layout
from memark.text import dates

DOCTOR = "memark-doctor"
"""The name of doctor's MCP client, and the start of its session ids. Its calls are not a host's."""


@frozen
class HostStatus:
    id: Host
    name: str
    installed: bool
    connected: bool
    hooks: bool
    """A hook is there for every event that Memark needs."""
    tools: bool
    files: list[str]
    last_hook: str | None
    last_tool: str | None
    problem: str | None
    """Why its config cannot be read."""


@frozen
class Hosts:
    hosts: list[HostStatus]


def list_hosts(library: Library) -> Hosts:
    """Every host that Memark can connect, and how it stands. This runs nothing."""
    return Hosts([status(library.layout, setup) for setup in setups()])


def status(layout: Layout, setup: Setup) -> HostStatus:
    hooks, tools, problem = False, False, None
    try:
        wiring = Wiring(setup)
        hooks = {hook.event for hook in wiring.hooks()} >= set(setup.events)
        tools = wiring.server() is not None or setup.has_extension
    except (MemarkError, OSError) as error:
        problem = str(error)
    with open_sessions(layout) as sessions:
        calls = [each for each in sessions.calls() if each.host == setup.id]
    called = {each.way: dates.timestamp(each.at) for each in calls}
    return HostStatus(
        setup.id,
        setup.name,
        setup.installed,
        hooks and tools,
        hooks,
        tools,
        list(dict.fromkeys((setup.hooks_file, setup.tools_file))),
        called.get("hook"),
        called.get("mcp"),
        problem,
    )
