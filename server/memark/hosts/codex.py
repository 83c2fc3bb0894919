"""Codex."""

import os
from collections.abc import Mapping

from memark.hosts.base import Host, OffSwitch
from memark.hosts.events import Subscription
from memark.hosts.instructions import existing
from memark.messages import tr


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
    )
    servers_key = "mcp_servers"

    client_name = "codex"

    def user_files(self) -> list[str]:
        return list(self.nested_files)

    def loaded_files(self, folders: list[str]) -> list[str]:
        return [
            path
            for folder in (self.home(), *folders)
            for path in existing([folder], "AGENTS.override.md", "AGENTS.md")[:1]
        ]

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "hooks.json")

    def servers_file(self) -> str:
        return os.path.join(self.home(), "config.toml")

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
