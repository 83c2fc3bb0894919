"""The Local agent of VS Code's chat. Its Copilot agent is the runtime in `copilot`."""

import os
import sys
from collections.abc import Sequence

from memark.hosts.base import in_home
from memark.hosts.copilot import CopilotHooks
from memark.hosts.events import Payload
from memark.hosts.instructions import existing, exported_rules
from memark.messages import tr


class VSCode(CopilotHooks):
    id = "vscode"
    name = "VS Code"
    program = "code"

    runs_hooks_of = ("claude-code", "copilot")
    marks_subagent_prompts = False

    servers_key = "servers"
    allows_trailing_commas = True

    client_name = "visual studio code"
    starts_server_in_project = False

    def default_home(self) -> str:
        return in_home(".copilot")

    def traces(self) -> list[str]:
        return [_user_folder(), in_home(".vscode"), in_home(".vscode-server")]

    def loaded_files(self, folders: list[str]) -> list[str]:
        found = existing(folders[:1], "AGENTS.md", ".github/copilot-instructions.md")
        return [*found, *exported_rules(folders[:1], *self.path_rules)]

    def recognises(self, payload: Payload) -> bool:
        return not self.is_copilot_runtime()

    def hooks_file(self) -> str:
        return os.path.join(self.home(), "hooks", "memark.json")

    def servers_file(self) -> str:
        return os.path.join(_user_folder(), "mcp.json")

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        return {**super().server_entry(command), "type": "stdio"}

    def extension_note(self) -> str | None:
        import glob

        for folder in (".vscode*", os.path.join(".local", "share", "code-server")):
            if glob.glob(os.path.join(folder, "extensions", "*.memark-*"), root_dir=in_home()):
                return tr(
                    "In VS Code, the Memark extension provides the tools while it is enabled."
                )
        return None


def _user_folder() -> str:
    if sys.platform == "darwin":
        base = in_home("Library", "Application Support")
    else:
        variable = "APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME"
        base = os.environ.get(variable) or in_home(".config")
    return os.path.join(base, "Code", "User")


HOST = VSCode()
