"""Which hosts are here, which are connected, and when each last called."""

import contextlib
import os
import time

from attrs import frozen

from memark.hosts.catalogue import HostId, Setup, setups
from memark.hosts.wiring import Wiring
from memark.library.library import Library
from memark.messages import MemarkError
from memark.store.layout import Layout
from memark.text import dates

DOCTOR = "memark-doctor"
"""The name of doctor's MCP client, and the start of its session ids. Its calls are not a host's."""


@frozen
class HostStatus:
    id: HostId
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
    return HostStatus(
        setup.id,
        setup.name,
        setup.installed,
        hooks and tools,
        hooks,
        tools,
        list(dict.fromkeys((setup.hooks_file, setup.tools_file))),
        _last_hook(layout, setup.id),
        _last_tool(layout, setup.id),
        problem,
    )


def note_tool_call(layout: Layout, host: HostId) -> None:
    with contextlib.suppress(OSError), open(_mark(layout, host), "w", encoding="ascii") as file:
        file.write(dates.stamp(time.time()))


def _last_tool(layout: Layout, host: HostId) -> str | None:
    try:
        return dates.stamp(os.stat(_mark(layout, host)).st_mtime)
    except OSError:
        return None


def _last_hook(layout: Layout, host: HostId) -> str | None:
    return None


def _mark(layout: Layout, host: HostId) -> str:
    return os.path.join(layout.state, f"last-tool-{host}")
