"""Cursor."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from memark.hosts.base import HOOK_SECONDS, Host
from memark.hosts.events import Event, Payload, Subscription, storable
from memark.hosts.instructions import existing, exported_rules, rules
from memark.hosts.tool_calls import native_path
from memark.text.types import Guard


class Cursor(Host):
    id = "cursor"
    name = "Cursor"
    program = "cursor"

    folder = ".cursor"
    nested_files = (".cursor/rules",)
    project_files = (".cursorrules",)
    file_pattern = r"\.cursorrules|[^/]+\.mdc|\.cursor/rules/.+\.md"
    markdown_endings = (".mdc", ".cursorrules")
    import_kind = "cursor"
    globs_key = "globs"
    optional_rule_ending = ".mdc"
    path_rules = (".cursor/rules", ".mdc")

    subscriptions = (
        Subscription("sessionStart", "start"),
        Subscription("beforeSubmitPrompt", "prompt"),
        Subscription("preCompact", "compaction"),
        Subscription("preToolUse", "before-tool", "Shell|Write|Delete", optional=True),
        Subscription("postToolUse", "after-tool", "Shell|Read|Write|Delete", optional=True),
    )
    takes_context_on = ("start", "resume", "after-tool")
    can_ask = False
    relies_on_tool_hooks = False
    shows_notices = False
    runs_hooks_of = ("claude-code",)

    groups_hooks = False
    hooks_version = 1
    allows_trailing_commas = True

    client_name = "cursor"
    starts_server_in_project = False

    def owns_file(self, parts: Sequence[str]) -> bool:
        return parts[-1].endswith(self.markdown_endings) or self.folder in parts[-3:]

    def path_rule_header(self, globs: Sequence[str]) -> str:
        """Cursor does not read this as YAML, and would take quotes for part of a glob."""
        return f"globs: {','.join(globs)}\nalwaysApply: false"

    def loaded_files(self, folders: list[str]) -> list[str]:
        found = existing(folders[:1], "AGENTS.md", ".cursorrules")
        for folder in folders[:1]:
            own = rules(os.path.join(folder, self.folder, "rules"), ".mdc")
            found += [path for path, header in own if header.get("alwaysApply") is True]
        return [*found, *exported_rules(folders[:1], *self.path_rules)]

    def recognises(self, payload: Payload) -> bool:
        return payload.has("cursor_version", "conversation_id")

    def working_folder(self, payload: Payload) -> str | None:
        match payload.fields.get("workspace_roots"):
            case [str(root), *_] if root:
                return storable(native_path(root))
        return super().working_folder(payload)

    def reply(self, event: Event, context: str, notice: str) -> dict[str, object]:
        return {"additional_context": context} if context else {}

    def stop(
        self, event: Event, guard: Guard, reason: str, context: str, notice: str
    ) -> dict[str, object]:
        return {"permission": "deny", "user_message": reason, "agent_message": reason}

    def sample_payload(self, event: str, session: str, cwd: str | None) -> dict[str, object]:
        return {
            "hook_event_name": event,
            "conversation_id": session,
            "workspace_roots": [cwd] if cwd else [],
            "cursor_version": "1",
        }

    def context_in(self, output: Mapping[str, Any]) -> str:
        return str(output.get("additional_context", ""))

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "hooks.json")

    def servers_file(self) -> str:
        return os.path.join(self.home(), "mcp.json")

    def hook_entry(self, command: str) -> dict[str, object]:
        return {"timeout": HOOK_SECONDS, "command": command}

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        return {**super().server_entry(command), "type": "stdio"}

    def workspace_folders(self) -> list[str]:
        return os.environ.get("WORKSPACE_FOLDER_PATHS", "").split(",")


HOST = Cursor()
