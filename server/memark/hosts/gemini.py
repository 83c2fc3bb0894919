"""Gemini CLI."""

import os

from memark.hosts.base import HOOK_SECONDS, SERVER_NAME, Host, OffSwitch, in_home
from memark.hosts.events import Event, EventKind, Payload, Subscription
from memark.hosts.instructions import existing, with_includes
from memark.hosts.tool_calls import SUBAGENT_TOOL
from memark.text.types import Guard

_TOOLS = f"run_shell_command|write_file|replace|{SUBAGENT_TOOL}"


class Gemini(Host):
    id = "gemini"
    name = "Gemini CLI"
    program = "gemini"

    folder = ".gemini"
    nested_files = ("GEMINI.md",)
    file_pattern = r"gemini(?:\.local|\.override)?\.md"

    subscriptions = (
        Subscription("SessionStart", "start"),
        Subscription("BeforeAgent", "prompt"),
        Subscription("PreCompress", "compaction"),
        Subscription("BeforeTool", "before-tool", _TOOLS, optional=True),
        Subscription(
            "AfterTool", "after-tool", f"{_TOOLS}|read_file|read_many_files", optional=True
        ),
    )
    can_ask = False  # without a terminal, it would wait forever
    marks_subagent_calls = False
    # Under -p, context from SessionStart is put in front of the first prompt, and resuming drops
    # that whole message. A prompt's own context follows the user's words, and both are restored.
    takes_context_on = ("prompt", "after-tool")
    # A message's own text cannot look like these, since its quotes are escaped.
    removal_markers = (b'"removeIds":["', b'{"$rewindTo":')

    client_name = "gemini"

    def home(self) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or in_home(), self.folder)

    def user_files(self) -> list[str]:
        return ["GEMINI.md"]

    def loaded_files(self, folders: list[str]) -> list[str]:
        root, home, first = folders[-1] if folders else None, self.home(), "[A-Za-z./]"
        return [
            *with_includes(existing(folders, "GEMINI.md"), root, first),
            *with_includes(existing([home], "GEMINI.md"), home, first),
        ]

    def event_kind(self, name: str, payload: Payload) -> EventKind | None:
        kind = super().event_kind(name, payload)
        if kind == "compaction" and payload.fields.get("trigger") != "manual":
            # It sends PreCompress on every turn, before it checks whether it needs to compress.
            return "compaction-check"
        if payload.fields.get("tool_name") == SUBAGENT_TOOL:
            return "subagent" if kind == "before-tool" else "subagent-end"
        return kind

    def stop(
        self, event: Event, guard: Guard, reason: str, context: str, notice: str
    ) -> dict[str, object]:
        return {**self.reply(event, "", notice), "decision": "deny", "reason": reason}

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "settings.json")

    servers_file = hooks_file

    def hook_entry(self, command: str) -> dict[str, object]:
        return {"name": SERVER_NAME, **super().hook_entry(command), "timeout": HOOK_SECONDS * 1000}

    def off_switches(self) -> list[OffSwitch]:
        file = self.hooks_file()
        return [
            (file, "hooksConfig.enabled", lambda value: value is False),
            (file, "hooksConfig.disabled", _names_memark),
            (file, "mcp.allowed", lambda value: bool(value) and not _names_memark(value)),
            (file, "mcp.excluded", _names_memark),
            *super().off_switches(),
        ]


def _names_memark(value: object) -> bool:
    return isinstance(value, list) and SERVER_NAME in value


HOST = Gemini()
