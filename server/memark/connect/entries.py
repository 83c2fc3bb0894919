"""Memark's entries in one host's config: finding them, adding them and taking them out."""

from typing import NamedTuple

from memark.connect import command as launch
from memark.connect.catalogue import Setup
from memark.connect.command import Launch
from memark.connect.config_file import ConfigFile
from memark.messages import MemarkError, tr

SERVER_NAME = "memark"


class Hook(NamedTuple):
    event: str
    path: tuple[str | int, ...]
    command: str
    launch: Launch


class Wiring:
    """Changes are made in memory. `files` then holds each file as it is and as it will be."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.files = {
            path: ConfigFile(path, trailing_commas=setup.trailing_commas)
            for path in dict.fromkeys((setup.hooks_file, setup.tools_file))
        }
        self._hooks = self.files[setup.hooks_file]
        self._tools = self.files[setup.tools_file]
        self._server = (setup.servers_key, SERVER_NAME)

    def hooks(self) -> list[Hook]:
        found = []
        for event, listed in self._hooks.container(["hooks"], dict).items():
            for number, item in enumerate(listed if isinstance(listed, list) else ()):
                here: tuple[str | int, ...] = ("hooks", event, number)
                group = item.get("hooks") if isinstance(item, dict) else None
                inner = range(len(group)) if isinstance(group, list) else ()
                for path in [here, *((*here, "hooks", each) for each in inner)]:
                    command = self._hooks.get((*path, "command"))
                    if started := launch.read_hook(command):
                        found.append(Hook(event, path, command, started))
        return found

    def server(self) -> Launch | None:
        return launch.read_server(self._tools.get(self._server))

    def connect(self) -> None:
        self._add_hooks()
        if self.setup.has_extension:
            self._remove_server()
        else:
            self._add_server()

    def disconnect(self) -> None:
        for hook in reversed(self.hooks()):
            self._remove(hook)
        if self.setup.id == "vscode" and self._hooks.get(()) == {}:
            self._hooks.discard()  # the file is Memark's own
        self._remove_server()

    def switched_off(self) -> list[str]:
        """The person's own settings that keep the host from using the hooks or the tools."""
        hooks, tools = self._hooks, self._tools
        blocking = [
            (hooks, ("disableAllHooks",), True),
            (hooks, ("hooksConfig", "enabled"), False),
            (tools, ("features", "hooks"), False),
            (tools, ("features", "codex_hooks"), False),
            (tools, (*self._server, "enabled"), False),
            (tools, (*self._server, "disabled"), True),
        ]
        found = [(file, path) for file, path, value in blocking if file.get(path) is value]
        lists: list[tuple[ConfigFile, tuple[str, ...], bool]] = [
            (tools, ("mcp", "allowed"), False),
            (tools, ("mcp", "excluded"), True),
            (hooks, ("hooksConfig", "disabled"), True),
        ]
        for file, path, blocks_if_named in lists:
            names = file.get(path)
            if names and isinstance(names, list) and (SERVER_NAME in names) is blocks_if_named:
                found.append((file, path))
        return [
            tr(
                "{setting} in {path} keeps {host} from using Memark. Change it there.",
                setting=".".join(path),
                path=file.path,
                host=self.setup.name,
            )
            for file, path in found
        ]

    def _add_hooks(self) -> None:
        setup, file = self.setup, self._hooks
        command = launch.hook_command(setup)
        if setup.id == "cursor" and file.get(["version"]) is None:
            file.set(["version"], 1)
        for event in setup.events:
            listed = file.container(["hooks", event], list)
            ours = [hook for hook in self.hooks() if hook.event == event]
            for surplus in reversed(ours[1:]):
                self._remove(surplus)
            if ours:  # in place: Codex remembers by position which hooks are trusted
                file.set((*ours[0].path, "command"), command)
            else:
                handler = {**setup.handler, "command": command}
                file.set(
                    ("hooks", event, len(listed)),
                    {"hooks": [handler]} if setup.grouped else handler,
                )

    def _remove(self, hook: Hook) -> None:
        alone_in_group = len(hook.path) > 3 and len(self._hooks.get(hook.path[:-1])) == 1
        self._hooks.delete(hook.path[:3] if alone_in_group else hook.path)

    def _add_server(self) -> None:
        file, started = self._tools, launch.this_install("mcp", "--host", self.setup.id)
        command, *arguments = *started.program, *started.arguments
        entry: dict[str, object] = {"command": command, "args": arguments, **self.setup.server}
        if SERVER_NAME not in file.container(self._server[:1], dict):
            file.set(
                self._server, entry | ({"env": started.environment} if started.environment else {})
            )
            return
        if self.server() is None:
            raise MemarkError(
                "name-taken",
                tr(
                    "{path} has another MCP server named memark. Rename or remove it, and try again.",
                    path=file.path,
                ),
            )
        for key, value in entry.items():
            file.set((*self._server, key), value)
        for name in launch.LOCATING:  # the server and the hook must find the same library
            known = name in file.container((*self._server, "env"), dict)
            if name in started.environment:
                file.set((*self._server, "env", name), started.environment[name])
            elif known:
                file.delete((*self._server, "env", name))

    def _remove_server(self) -> None:
        if self.server():
            self._tools.delete(self._server)
