"""OpenCode. It has no hooks file, so a small plugin passes its events to the hook."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from memark.hosts.base import Host, in_home, read_start
from memark.hosts.events import Subscription
from memark.hosts.instructions import existing

_NO_CLAUDE_FILES = ("OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")


class OpenCode(Host):
    id = "opencode"
    name = "OpenCode"
    program = "opencode"

    folder = ".opencode"
    nested_files = ("AGENTS.md",)

    subscriptions = (
        Subscription("SessionOpen", "resume"),
        Subscription("UserPromptSubmit", "prompt"),
        Subscription("SubagentStart", "subagent"),
        Subscription("ContextLost", "compaction"),
        Subscription("MemarkToolCall", "mcp-call"),
        Subscription("PreToolUse", "before-tool", optional=True),
        Subscription("PostToolUse", "after-tool", optional=True),
        Subscription("PostToolUseFailure", "after-tool", optional=True),
    )
    takes_context_on = ("prompt", "subagent", "after-tool")
    can_ask = False
    plugin = os.path.join(os.path.dirname(__file__), "opencode_plugin.js")

    servers_key = "mcp"
    server_variables_key = "environment"
    allows_trailing_commas = True

    client_name = "opencode"

    def home(self) -> str:
        return os.path.join(os.environ.get("XDG_CONFIG_HOME") or in_home(".config"), "opencode")

    def user_files(self) -> list[str]:
        return ["AGENTS.md"]

    def loaded_files(self, folders: list[str]) -> list[str]:
        """OpenCode reads CLAUDE.md only where it finds no AGENTS.md."""
        home = os.environ.get("OPENCODE_CONFIG_DIR") or self.home()
        user, project = existing([home], "AGENTS.md"), existing(folders, "AGENTS.md")
        if not any(name in os.environ for name in _NO_CLAUDE_FILES):
            user = user or existing([in_home(".claude")], "CLAUDE.md")
            project = project or existing(folders, "CLAUDE.md")
        return user if "OPENCODE_DISABLE_PROJECT_CONFIG" in os.environ else user + project

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "plugins", "memark.js")

    def servers_file(self) -> str:
        """OpenCode merges both files, so any will do. One that has Memark's entry is preferred."""
        found = existing([self.home()], "opencode.json", "opencode.jsonc")
        found.sort(key=lambda path: b'"memark"' not in read_start(path, 1 << 20))
        return found[0] if found else os.path.join(self.home(), "opencode.json")

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        return {"type": "local", "command": list(command)}

    def server_command(self, entry: Mapping[str, Any]) -> list[object]:
        return command if isinstance(command := entry.get("command"), list) else []


HOST = OpenCode()
