"""Claude Code."""

import json
import os
import re
from collections.abc import Sequence

from memark.hosts.base import Host, OffSwitch, in_home, read_start
from memark.hosts.events import Payload, Subscription
from memark.hosts.instructions import (
    claude_rules,
    existing,
    exported_rules,
    is_within,
    with_includes,
)

_SHELLS, _FILE_TOOLS = "Bash|PowerShell", "Read|Edit|MultiEdit|Write|NotebookEdit"
_CLAUDE_MD = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_INSTRUCTION_SETTINGS = (b"claudeMdExcludes", b"instructionFiles")
_CLOUD_PROVIDERS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
"""Claude Code did not read AGENTS.md with these when it first read that file."""
_NO_AUTO_MEMORY = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_AUTO_MEMORY_BYTES, _AUTO_MEMORY_LINES = 25_000, 200
"""Claude Code loads only this much of its own MEMORY.md."""
_AUTO_MEMORY_FOLDER = r"[\\/]projects[\\/]((?:[A-Za-z]-)?-[A-Za-z0-9-]*)[\\/]memory(?:[\\/]|$)"


class ClaudeCode(Host):
    id = "claude-code"
    name = "Claude Code"
    program = "claude"

    folder = ".claude"
    path_rules = (".claude/rules", ".md")
    home_variable = "CLAUDE_CONFIG_DIR"
    nested_files = ("CLAUDE.md", "CLAUDE.local.md")
    project_files = (
        ".claude/CLAUDE.md",
        ".claude/rules",
        ".claude/agent-memory",
        ".claude/agent-memory-local",
    )
    file_pattern = r"claude(?:\.local|\.override)?\.md|\.claude/rules/.+\.md"
    import_kind = "claude-code"
    globs_key = "paths"

    cap = 10_000
    subscriptions = (
        Subscription("SessionStart", "start"),
        Subscription("UserPromptSubmit", "prompt"),
        Subscription("SubagentStart", "subagent"),
        Subscription("PreToolUse", "before-tool", f"{_SHELLS}|{_FILE_TOOLS}", optional=True),
        Subscription("PostToolUse", "after-tool", _SHELLS, optional=True),
        Subscription("PostToolUseFailure", "after-tool", _SHELLS, optional=True),
    )
    windows_shell = "bash"
    bash_variable = "CLAUDE_CODE_GIT_BASH_PATH"

    client_name = "claude-code"
    session_variable = "CLAUDE_CODE_SESSION_ID"
    server_outlives_clear = True

    def traces(self) -> list[str]:
        return [self.home(), self.servers_file()]

    def user_files(self) -> list[str]:
        return ["CLAUDE.md", "rules", "agent-memory", "projects/*/memory"]

    def owns_file(self, parts: Sequence[str]) -> bool:
        in_its_folder = self.folder in parts[-5:] or re.search(_AUTO_MEMORY_FOLDER, "/".join(parts))
        return parts[-1].startswith("claude.") or bool(in_its_folder)

    def projects_of(self, path: str) -> list[str] | None:
        match = re.search(_AUTO_MEMORY_FOLDER, path)
        return _folders_with_slug(match[1]) if match else None

    def path_rule_header(self, globs: Sequence[str]) -> str:
        return "\n".join(
            ["paths:", *(f"  - {json.dumps(glob, ensure_ascii=False)}" for glob in globs)]
        )

    def loaded_files(self, folders: list[str]) -> list[str]:
        """Where a setting can keep a file from loading, its value is not interpreted."""
        home, settings = self.home(), self._settings(folders)
        found = []
        if not any(name in settings for name in _INSTRUCTION_SETTINGS):
            user = existing([home], "CLAUDE.md") + claude_rules(home)
            found += with_includes(user, within=None)
            if folders:
                # Claude Code asks the user before it follows an include out of the working folder.
                found += with_includes(self._project_files(folders, settings), within=folders[0])
                found += exported_rules(folders, *self.path_rules)
        has_variable = _is_set(_NO_AUTO_MEMORY, settings)
        if folders and not has_variable and b"autoMemory" not in settings:
            for path in existing([home], f"projects/{_slug(folders[-1])}/memory/MEMORY.md"):
                data = read_start(path)
                if len(data) <= _AUTO_MEMORY_BYTES and data.count(b"\n") < _AUTO_MEMORY_LINES:
                    found.append(path)
        return found

    def _settings(self, folders: list[str]) -> bytes:
        own = [self.home(), *(os.path.join(folder, self.folder) for folder in folders)]
        files = existing(own, "settings.json", "settings.local.json")
        return b"".join(read_start(path, 1 << 20) for path in files)

    def _project_files(self, folders: list[str], settings: bytes) -> list[str]:
        found = existing(folders, *_CLAUDE_MD)
        if not found and self._reads_agents_md(folders[-1], settings):
            found = existing(folders, "AGENTS.md", ".claude/AGENTS.md")
        for folder in folders:
            for path in claude_rules(os.path.join(folder, self.folder)):
                unlinked = os.path.join(os.path.realpath(folder), os.path.relpath(path, folder))
                # A rule that is a link counts as an include.
                if os.path.realpath(path) == unlinked or is_within(path, folders[0]):
                    found.append(path)
        return found

    def _reads_agents_md(self, root: str, settings: bytes) -> bool:
        """AGENTS.md stands in for CLAUDE.md only if no folder above the project has one either."""
        if b"agents-md" in settings or any(_is_set(name, settings) for name in _CLOUD_PROVIDERS):
            return False
        above = [root]
        while (parent := os.path.dirname(above[-1])) != above[-1]:
            above.append(parent)
        return set(existing(above, *_CLAUDE_MD)) <= {os.path.join(self.home(), "CLAUDE.md")}

    def recognises(self, payload: Payload) -> bool:
        """Claude Code sends none of these keys. The hosts that run its hooks each send one."""
        return not payload.has(
            "timestamp", "sessionId", "hookEventName", "conversation_id", "cursor_version"
        )

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "settings.json")

    def servers_file(self) -> str:
        return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or in_home(), ".claude.json")

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        # Without alwaysLoad, the model would have to search for the tools.
        return {**super().server_entry(command), "type": "stdio", "alwaysLoad": True}

    def off_switches(self) -> list[OffSwitch]:
        all_hooks = (self.hooks_file(), "disableAllHooks", lambda value: value is True)
        return [all_hooks, *super().off_switches()]


def _is_set(variable: str, settings: bytes) -> bool:
    return variable in os.environ or variable.encode() in settings


def _slug(path: str) -> str:
    """Claude Code names a project by its path, with a dash for each other UTF-16 code unit."""
    return "".join(
        char if char.isascii() and char.isalnum() else "--" if char > "\uffff" else "-"
        for char in path
    )


def _folders_with_slug(slug: str) -> list[str]:
    """A dash can stand for any character, so the folders have to be looked for on the disk."""
    found, pending = [], [slug[0] + ":\\" if os.name == "nt" else os.sep]
    while pending:
        folder = pending.pop()
        if _slug(folder) == slug and os.path.isdir(folder):
            found.append(folder)
        try:
            paths = sorted(os.path.join(folder, name) for name in os.listdir(folder))
        except OSError:
            continue
        pending += [path for path in paths if f"{slug}-".startswith(f"{_slug(path)}-")]
    return found


HOST = ClaudeCode()
