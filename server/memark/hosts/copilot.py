"""GitHub Copilot CLI, whose runtime also runs inside VS Code."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from memark.hosts.base import Host, OffSwitch, in_home
from memark.hosts.events import Event, EventKind, Payload, Subscription
from memark.hosts.instructions import claude_rules, existing, exported_rules, rules, with_includes
from memark.text.types import Guard


class CopilotHooks(Host):
    """What Copilot CLI shares with VS Code's Local agent. Each runs the other's hook files."""

    folder = ".github"
    path_rules = (".github/instructions", ".instructions.md")
    subscriptions = (
        Subscription("SessionStart", "start"),
        Subscription("UserPromptSubmit", "prompt"),
        Subscription("SubagentStart", "subagent"),
        Subscription("PreCompact", "compaction"),
        Subscription("PreToolUse", "before-tool", optional=True),
        Subscription("PostToolUse", "after-tool", optional=True),
    )
    fails_closed = True
    hook_variable: str = "COPILOT_CLI"
    groups_hooks = False

    def is_copilot_runtime(self) -> bool:
        return self.hook_variable in os.environ

    def is_local_agent(self, payload: Payload) -> bool:
        """Copilot's runtime names no transcript at a start or with a prompt."""
        return not self.is_copilot_runtime() and payload.has("transcript_path", "hookEventName")

    def event_name(self, payload: Payload) -> str | None:
        # Copilot CLI leaves the name out of this one event.
        return super().event_name(payload) or (
            "SubagentStart" if payload.has("agentName") else None
        )

    def session_id(self, payload: Payload) -> str | None:
        """In a subagent's tool call, Copilot CLI gives the subagent's id as the session's."""
        own = super().session_id(payload)
        return (own == payload.text("agent_id") and payload.text("parent_agent_id")) or own

    def reply(self, event: Event, context: str, notice: str) -> dict[str, object]:
        """Copilot's runtime reads only a top-level key. An uncertain caller gets both forms."""
        output = {} if self.is_copilot_runtime() else super().reply(event, context, notice)
        if context and not self.is_local_agent(event.payload):
            output["additionalContext"] = context
        return output

    def notice_line(self, notice: str) -> dict[str, object] | None:
        """Copilot's runtime shows a line of progress in its timeline, and keeps it from the model."""
        return {"type": "progress", "message": notice} if self.is_copilot_runtime() else None

    def stop(
        self, event: Event, guard: Guard, reason: str, context: str, notice: str
    ) -> dict[str, object]:
        output = (
            {} if self.is_copilot_runtime() else super().stop(event, guard, reason, context, notice)
        )
        is_local = self.is_local_agent(event.payload)
        return output if is_local else output | self.decision(guard, reason, context)


class Copilot(CopilotHooks):
    id = "copilot"
    name = "Copilot CLI"
    program = "copilot"

    home_variable = "COPILOT_HOME"
    project_files = (".github/copilot-instructions.md", ".github/instructions")
    file_pattern = r"copilot-instructions\.md|[^/]+\.instructions\.md"
    import_kind = "copilot"
    globs_key = "applyTo"
    optional_rule_ending = ".instructions.md"
    loads_rules_of = ("claude-code",)

    # Context from SessionStart is not saved with the conversation, while a prompt's is.
    takes_context_on = ("prompt", "subagent", "before-tool", "after-tool")
    runs_hooks_of = ("vscode", "claude-code")
    hooks_version = 1

    client_name = "copilot-cli"
    session_variable = "COPILOT_AGENT_SESSION_ID"

    def default_home(self) -> str:
        return in_home(".copilot")

    def traces(self) -> list[str]:
        with suppress(OSError):
            if os.listdir(self.home()) == ["hooks"]:  # made by `memark connect vscode`
                return []
        return [self.home()]

    def user_files(self) -> list[str]:
        return ["copilot-instructions.md", "instructions"]

    def owns_file(self, parts: Sequence[str]) -> bool:
        is_folder = parts[-1] == "instructions" and parts[-2] in (".github", ".copilot")
        return is_folder or parts[-1].endswith("instructions.md")

    def path_rule_header(self, globs: Sequence[str]) -> str:
        return f"applyTo: {json.dumps(','.join(globs), ensure_ascii=False)}"

    def loaded_files(self, folders: list[str]) -> list[str]:
        found = existing([self.home()], "copilot-instructions.md") + existing(folders, "GEMINI.md")
        including = existing(folders, ".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md")
        found += with_includes(including, folders[-1] if folders else None, first="[^~/]")
        for folder in folders:
            found += claude_rules(os.path.join(folder, ".claude"))
        for folder in (self.home(), *(os.path.join(root, self.folder) for root in folders[-1:])):
            scoped = rules(os.path.join(folder, "instructions"), ".instructions.md")
            found += [path for path, header in scoped if header.get("applyTo") == "**"]
        found += exported_rules(folders[-1:], *self.path_rules)
        found += exported_rules(folders[-1:], ".claude/rules", ".md")
        return found

    def recognises(self, payload: Payload) -> bool:
        return not self.is_local_agent(payload)

    def event_kind(self, name: str, payload: Payload) -> EventKind | None:
        """SessionStart runs alongside the first prompt's hook, and must not undo what that sent.

        No context is lost by it either, since a cleared conversation has a new id.
        """
        kind = super().event_kind(name, payload)
        return "resume" if kind == "start" else kind

    def context_in(self, output: Mapping[str, Any]) -> str:
        return str(output.get("additionalContext", ""))

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "hooks", "memark-copilot.json")

    def servers_file(self) -> str:
        return os.path.join(self.home(), "mcp-config.json")

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        # Without deferTools, the model might have to search for the tools.
        options = {"type": "stdio", "tools": ["*"], "deferTools": "never"}
        return {**super().server_entry(command), **options}

    def off_switches(self) -> list[OffSwitch]:
        files = (self.hooks_file(), os.path.join(self.home(), "settings.json"))
        return [(file, "disableAllHooks", lambda value: value is True) for file in files]


HOST = Copilot()
