"""What each host can take from a hook, and which files it loads without our help."""

import os
from typing import Literal, get_args

from memark.recall.budget import Reader

Host = Literal["claude-code", "codex", "gemini", "cursor", "vscode"]

HOSTS: tuple[Host, ...] = get_args(Host)

_CAPS = {
    "claude-code": Reader("claude-code", 10_000, "utf-16"),
    "codex": Reader("codex", 10_000, "utf-8"),
}
_PROJECT_FILES = {
    "claude-code": ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
    "codex": ("AGENTS.override.md", "AGENTS.md"),
    "gemini": ("GEMINI.md",),
    "cursor": ("AGENTS.md", ".cursorrules"),
    "vscode": ("AGENTS.md", ".github/copilot-instructions.md"),
}


def reader(host: str | None, cwd: str | None = None, root: str | None = None) -> Reader:
    """A host that works in `cwd`, below `root` or else the nearest `.git`. Others have no cap."""
    if host not in HOSTS:
        return Reader()
    found = [path for path in _own_files(host, cwd, root) if os.path.isfile(path)]
    own_files = tuple(dict.fromkeys([*found, *map(os.path.realpath, found)]))
    return _CAPS.get(host, Reader(host))._replace(own_files=own_files)


def hears_updates(host: str | None) -> bool:
    """Whether its hook can bring text with a prompt."""
    return host in HOSTS and host != "cursor"


def _own_files(host: str, cwd: str | None, root: str | None) -> list[str]:
    """Only those that are loaded in every session. A memory sent twice beats one never sent."""
    folders = _folders(cwd, root) if cwd else []
    names = _PROJECT_FILES[host]
    if host == "codex":
        return [_first(folder, names) for folder in (_home("CODEX_HOME", ".codex"), *folders)]
    if host in ("cursor", "vscode"):
        folders = folders[:1]
    files = [os.path.join(folder, *name.split("/")) for folder in folders for name in names]
    if host == "claude-code":
        files.append(os.path.join(_home("CLAUDE_CONFIG_DIR", ".claude"), "CLAUDE.md"))
    elif host == "gemini":
        files.append(os.path.join(_home("GEMINI_CLI_HOME", ""), ".gemini", "GEMINI.md"))
    return files


def _folders(cwd: str, root: str | None) -> list[str]:
    """From the working folder up to the top of its repository, if it is in one."""
    folders = [os.path.abspath(cwd)]
    while folders[-1] != root and not os.path.exists(os.path.join(folders[-1], ".git")):
        if (parent := os.path.dirname(folders[-1])) == folders[-1]:
            return folders[:1]
        folders.append(parent)
    return folders


def _first(folder: str, names: tuple[str, ...]) -> str:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in names)), "")


def _home(variable: str, name: str) -> str:
    return os.environ.get(variable) or os.path.join(os.path.expanduser("~"), name)
