"""Memark's entry in a host's list of MCP servers."""

from memark.connect.command import LIBRARY_VARIABLES, Launch, parse_launch, this_install
from memark.connect.config_file import ConfigFile
from memark.hosts.base import SERVER_NAME, Host
from memark.messages import MemarkError, tr


class ServerEntry:
    def __init__(self, host: Host, file: ConfigFile) -> None:
        self._host, self.file = host, file
        self._path = (host.servers_key, SERVER_NAME)

    def installed(self) -> Launch | None:
        if not isinstance(entry := self.file.get(self._path), dict):
            return None
        variables = entry.get(self._host.server_variables_key)
        return parse_launch(self._host.server_command(entry), "mcp", variables)

    def add(self) -> None:
        """Add the entry, or update it and keep the options that the user has added."""
        for name, value in self._host.server_settings().items():
            if self.file.get([name]) is None:
                self.file.set([name], value)
        launch = this_install("mcp", "--host", self._host.id)
        entry = self._host.server_entry([*launch.program, *launch.arguments])
        variables_key = self._host.server_variables_key
        if SERVER_NAME not in self.file.container(self._path[:1], dict):
            environment = {variables_key: launch.environment} if launch.environment else {}
            self.file.set(self._path, entry | environment)
            return
        if self.installed() is None:
            raise MemarkError(
                "name-taken",
                tr(
                    "{path} has another MCP server named memark. Rename or remove it, and try again.",
                    path=self.file.path,
                ),
            )
        for key, value in entry.items():
            self.file.set((*self._path, key), value)
        variables = (*self._path, variables_key)
        for name in LIBRARY_VARIABLES:  # The server and the hook must find the same library.
            is_set = name in self.file.container(variables, dict)
            if name in launch.environment:
                self.file.set((*variables, name), launch.environment[name])
            elif is_set:
                self.file.delete((*variables, name))

    def remove(self) -> None:
        if self.installed():
            self.file.delete(self._path)
        for name, value in self._host.server_settings().items():
            if self.file.get([name]) == value:
                self.file.delete([name])
