"""Where each host keeps the config that holds for all projects, and what shape it has."""

import glob
import os
import shutil
import sys
from collections.abc import Mapping
from typing import Literal

from attrs import Factory, frozen

from memark.hosts.caps import Host
from memark.messages import MemarkError, tr

HOOK_SECONDS = 30
"""How long a host waits for the hook, which gives up by itself well before."""


@frozen
class Setup:
    id: Host
    name: str
    program: str
    signs: tuple[str, ...]
    """Files and folders that show that the host has been used here."""
    hooks_file: str
    events: tuple[str, ...]
    """The one that starts a session comes first."""
    handler: Mapping[str, object]
    """What stands beside `command` in a hook."""
    grouped: bool
    """Whether an event lists groups of hooks, and not the hooks themselves."""
    tools_file: str
    servers_key: str = "mcpServers"
    server: Mapping[str, object] = Factory(dict)
    """What stands beside `command` and `args` in an MCP server's entry."""
    trailing_commas: bool = False
    windows_shell: Literal["bash", "cmd", "powershell"] = "powershell"

    @property
    def installed(self) -> bool:
        found = any(map(os.path.exists, self.signs)) or shutil.which(self.program)
        return bool(found) or self.has_extension

    @property
    def has_extension(self) -> bool:
        """Whether Memark's VS Code extension is there, which provides the tools by itself."""
        folders = (".vscode*", os.path.join(".local", "share", "code-server"))
        return self.id == "vscode" and any(
            glob.glob(os.path.join(folder, "extensions", "*.memark-*"), root_dir=_home())
            for folder in folders
        )


def setups() -> list[Setup]:
    claude_folder = os.environ.get("CLAUDE_CONFIG_DIR")
    claude = claude_folder or _home(".claude")
    claude_state = os.path.join(claude_folder or _home(), ".claude.json")
    codex = os.environ.get("CODEX_HOME") or _home(".codex")
    gemini = os.path.join(os.environ.get("GEMINI_CLI_HOME") or _home(), ".gemini")
    code = os.path.join(_application_data(), "Code", "User")
    command = {"type": "command", "timeout": HOOK_SECONDS}
    return [
        Setup(
            "claude-code",
            "Claude Code",
            "claude",
            (claude, claude_state),
            os.path.join(claude, "settings.json"),
            ("SessionStart", "UserPromptSubmit", "SubagentStart"),
            command,
            grouped=True,
            tools_file=claude_state,
            server={"type": "stdio", "alwaysLoad": True},
            windows_shell="bash",
        ),
        Setup(
            "codex",
            "Codex",
            "codex",
            (codex,),
            os.path.join(codex, "hooks.json"),
            ("SessionStart", "UserPromptSubmit", "SubagentStart"),
            command,
            grouped=True,
            tools_file=os.path.join(codex, "config.toml"),
            servers_key="mcp_servers",
            windows_shell="cmd",
        ),
        Setup(
            "gemini",
            "Gemini CLI",
            "gemini",
            (gemini,),
            os.path.join(gemini, "settings.json"),
            ("SessionStart", "BeforeAgent", "PreCompress"),
            {"name": "memark", "type": "command", "timeout": HOOK_SECONDS * 1000},
            grouped=True,
            tools_file=os.path.join(gemini, "settings.json"),
        ),
        Setup(
            "cursor",
            "Cursor",
            "cursor",
            (_home(".cursor"),),
            _home(".cursor", "hooks.json"),
            ("sessionStart", "beforeSubmitPrompt", "preCompact"),
            {"timeout": HOOK_SECONDS},
            grouped=False,
            tools_file=_home(".cursor", "mcp.json"),
            server={"type": "stdio"},
            trailing_commas=True,
        ),
        Setup(
            "vscode",
            "VS Code",
            "code",
            (code, _home(".vscode"), _home(".vscode-server")),
            _home(".copilot", "hooks", "memark.json"),
            ("SessionStart", "UserPromptSubmit", "SubagentStart", "PreCompact"),
            command,
            grouped=False,
            tools_file=os.path.join(code, "mcp.json"),
            servers_key="servers",
            server={"type": "stdio"},
            trailing_commas=True,
        ),
    ]


def chosen(host: Host | None) -> list[Setup]:
    """One host, or all that are installed."""
    found = [each for each in setups() if (each.id == host if host else each.installed)]
    if not found:
        raise MemarkError(
            "no-host",
            tr(
                "No agent was found on this machine. Name one of: {hosts}.",
                hosts=", ".join(each.id for each in setups()),
            ),
        )
    return found


def _home(*parts: str) -> str:
    return os.path.join(os.path.expanduser("~"), *parts)


def _application_data() -> str:
    if sys.platform == "darwin":
        return _home("Library", "Application Support")
    return os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME") or _home(".config")
