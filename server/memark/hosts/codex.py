"""Codex."""

import os
from collections.abc import Mapping, Sequence

from memark.hosts.base import LOADED_BYTES, Host, OffSwitch, read_start
from memark.hosts.events import Subscription
from memark.hosts.instructions import existing
from memark.messages import tr

_INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_SETTINGS = (b"project_doc_max_bytes", b"project_root_markers")
"""These change which of a project's files are loaded. Their values are not interpreted."""
_SERVER_WAIT_MS = 30_001
"""By default Codex waits 1 s for an MCP server, and then starts the turn without its tools. The
server's own `required` would make it wait too, but then a broken Memark would stop Codex."""


class Codex(Host):
    id = "codex"
    name = "Codex"
    program = "codex"

    folder = ".codex"
    home_variable = "CODEX_HOME"
    nested_files = ("AGENTS.md", "AGENTS.override.md")

    cap = 10_000
    cap_unit = "utf-8"
    subscriptions = (
        Subscription("SessionStart", "start"),
        Subscription("UserPromptSubmit", "prompt"),
        Subscription("SubagentStart", "subagent"),
        Subscription("PreToolUse", "before-tool", "Bash|apply_patch", optional=True),
        Subscription("PostToolUse", "after-tool", "Bash", optional=True),
    )
    can_ask = False  # it would run the call
    servers_key = "mcp_servers"

    client_name = "codex"

    def user_files(self) -> list[str]:
        return list(self.nested_files)

    def loaded_files(self, folders: list[str]) -> list[str]:
        """A project's files share one limit, which Codex spends from the root downwards."""
        found = existing([self.home()], *_INSTRUCTIONS)[:1]
        config = read_start(self.servers_file(), 1 << 20)
        if any(word in config for word in _PROJECT_SETTINGS):
            return found
        used = 0
        for folder in reversed(folders):
            for path in existing([folder], *_INSTRUCTIONS)[:1]:
                size = len(read_start(path))
                if not used or used + size <= LOADED_BYTES:
                    found.append(path)
                used += size
        return found

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "hooks.json")

    def servers_file(self) -> str:
        return os.path.join(self.home(), "config.toml")

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        # Otherwise the model would have to search for the tools, which nothing tells it of.
        return {**super().server_entry(command), "omit_tools_from": ["deferred"]}

    def server_settings(self) -> dict[str, object]:
        return {"mcp_optional_startup_grace_ms": _SERVER_WAIT_MS}

    def off_switches(self) -> list[OffSwitch]:
        return [
            (self.servers_file(), "features.hooks", lambda value: value is False),
            (self.servers_file(), "features.codex_hooks", lambda value: value is False),
            *super().off_switches(),
        ]

    def approval_note(self) -> str:
        return tr("Codex runs a new hook only after you trust it. Type /hooks in Codex.")

    def session_in(self, meta: Mapping[str, object]) -> object:
        turn = meta.get("x-codex-turn-metadata")
        return turn.get("session_id") if isinstance(turn, Mapping) else None


HOST = Codex()
