"""The list of hosts. A host's module is imported on first use, since the hook needs only one."""

import sys
from typing import Literal, get_args

from memark.hosts.base import Host, HostLimits
from memark.hosts.events import Payload

HostId = Literal[
    "claude-code",
    "codex",
    "gemini",
    "cursor",
    "vscode",
    "copilot",
    "opencode",
]
"""Each id names a module of this package, with `_` for `-`, that defines `HOST`."""

RuleHost = Literal["claude-code", "cursor", "copilot"]
"""The hosts that define `path_rules`, so that team memory can be exported to them."""

ImportKind = Literal["claude-code", "cursor", "copilot", "markdown"]
"""The values of `import_kind`: the hosts that have a file format of their own, and the default."""

HOST_IDS: tuple[HostId, ...] = get_args(HostId)


def get(host_id: HostId) -> Host:
    module = f"memark.hosts.{host_id.replace('-', '_')}"
    __import__(module)
    host: Host = sys.modules[module].HOST
    return host


def find(name: str | None) -> Host | None:
    """Look up an id that may be unknown, such as a stored one or a command's argument."""
    return get(name) if name in HOST_IDS else None


def all_hosts() -> list[Host]:
    return [get(host_id) for host_id in HOST_IDS]


def caller(configured: Host, payload: Payload) -> Host:
    """Find the host that sent a payload. Some hosts also run the hooks in another's config."""
    if configured.recognises(payload):
        return configured
    others = (host for host in all_hosts() if configured.id in host.runs_hooks_of)
    return next((host for host in others if host.recognises(payload)), configured)


def host_limits(name: str | None, cwd: str | None = None, root: str | None = None) -> HostLimits:
    """Like `Host.limits`. An unknown host has no limits."""
    host = find(name)
    return host.limits(cwd, root) if host else HostLimits()
