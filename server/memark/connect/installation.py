"""Everything that Memark has in one host's config."""

import os

from memark.connect.config_file import ConfigFile, HostFile
from memark.connect.hook_entries import HookEntries
from memark.connect.plugin import Plugin
from memark.connect.server_entry import ServerEntry
from memark.hosts.base import Host
from memark.messages import tr
from memark.store import programs


class Installation:
    """Changes are made in memory. `files` then has each file's content before and after them."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self._configs: dict[str, ConfigFile] = {}
        self.hooks = (
            Plugin(host, host.plugin)
            if host.plugin
            else HookEntries(host, self._file(host.hooks_file()))
        )
        self.server = ServerEntry(host, self._file(host.servers_file()))

    @property
    def files(self) -> list[HostFile]:
        return list(dict.fromkeys([self.hooks.file, self.server.file]))

    def connect(self) -> None:
        self.hooks.add()
        if self.host.extension_note():
            self.server.remove()
        else:
            self.server.add()

    def disconnect(self) -> None:
        self.hooks.remove()
        self.server.remove()
        for file in self._configs.values():
            file.remove_if_blank()

    def has_required_hooks(self) -> bool:
        installed = {hook.event for hook in self.hooks.installed()}
        return all(event.optional or event.name in installed for event in self.host.subscriptions)

    def newer_events(self) -> list[str]:
        """List the optional events that an existing install has no hook for."""
        installed = {hook.event for hook in self.hooks.installed()}
        optional = (event.name for event in self.host.subscriptions if event.optional)
        return [name for name in optional if name not in installed] if installed else []

    def blocking_settings(self) -> list[str]:
        """Describe each of the user's settings that keeps the host from using Memark."""
        return [
            tr(
                "{setting} in {path} keeps {host} from using Memark. Change it there.",
                setting=setting,
                path=path,
                host=self.host.name,
            )
            for path, setting, blocks in self.host.off_switches()
            if blocks(self._file(path).get(setting.split(".")))
        ]

    def _file(self, path: str) -> ConfigFile:
        if path not in self._configs:
            self._configs[path] = ConfigFile(path, trailing_commas=self.host.allows_trailing_commas)
        return self._configs[path]


def is_present(host: Host) -> bool:
    """Whether the host is installed on this machine."""
    has_traces = any(map(os.path.exists, host.traces()))
    return bool(has_traces or programs.find(host.program) or host.extension_note())
