"""What each host can take from a hook."""

from typing import Literal, get_args

from memark.hosts.base import HostLimits
from memark.hosts.instructions import own_files

Host = Literal["claude-code", "codex", "gemini", "cursor", "vscode"]

HOSTS: tuple[Host, ...] = get_args(Host)

_CAPS = {
    "claude-code": HostLimits("claude-code", 10_000, "utf-16"),
    "codex": HostLimits("codex", 10_000, "utf-8"),
}


def host_limits(host: str | None, cwd: str | None = None, root: str | None = None) -> HostLimits:
    """A host that works in `cwd`, below `root` or else the nearest `.git`. Others have no cap."""
    if host not in HOSTS:
        return HostLimits()
    return _CAPS.get(host, HostLimits(host))._replace(own_files=own_files(host, cwd, root))


def hears_updates(host: str | None) -> bool:
    """Whether its hook can bring text with a prompt."""
    return host in HOSTS and host != "cursor"
