"""What each host can take from a hook."""

from typing import Literal, get_args

from memark.hosts.instructions import own_files
from memark.injection.budget import Reader

Host = Literal["claude-code", "codex", "gemini", "cursor", "vscode"]

HOSTS: tuple[Host, ...] = get_args(Host)

_CAPS = {
    "claude-code": Reader("claude-code", 10_000, "utf-16"),
    "codex": Reader("codex", 10_000, "utf-8"),
}


def reader(host: str | None, cwd: str | None = None, root: str | None = None) -> Reader:
    """A host that works in `cwd`, below `root` or else the nearest `.git`. Others have no cap."""
    if host not in HOSTS:
        return Reader()
    return _CAPS.get(host, Reader(host))._replace(own_files=own_files(host, cwd, root))


def hears_updates(host: str | None) -> bool:
    """Whether its hook can bring text with a prompt."""
    return host in HOSTS and host != "cursor"
