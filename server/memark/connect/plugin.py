"""The plugin that stands in for hook entries in a host that has no hooks file."""

import json
import re

from memark.connect.command import parse_launch, this_install
from memark.connect.config_file import HostFile
from memark.connect.hook_entries import Hook
from memark.hosts.base import HOOK_SECONDS, Host
from memark.messages import MemarkError, tr

_SETTINGS = re.compile(rb"^const MEMARK = (\{.*?\});", re.M | re.S)
"""The one statement in which an installed plugin differs from its source."""


class Plugin:
    """Has the same methods as `HookEntries`. `source` is the path of the plugin's source."""

    def __init__(self, host: Host, source: str) -> None:
        self._host, self._source = host, source
        self.file = HostFile(host.hooks_file())

    def installed(self) -> list[Hook]:
        statement = _SETTINGS.search(self.file.after or b"")
        try:
            settings = json.loads(statement[1]) if statement else None
        except ValueError:
            return []
        match settings:
            case {"command": list(words), "environment": variables, "events": list(events)}:
                if launch := parse_launch(words, "hook", variables):
                    return [Hook(str(event), None, launch) for event in events]
        return []

    def add(self) -> None:
        if self.file.before and not _SETTINGS.search(self.file.before):
            raise MemarkError(
                "name-taken",
                tr(
                    "{path} is not Memark's plugin. Rename or remove it, and try again.",
                    path=self.file.path,
                ),
            )
        launch = this_install("hook", self._host.id)
        settings = {
            "command": [*launch.program, *launch.arguments],
            "environment": launch.environment,
            "seconds": HOOK_SECONDS,
            "events": [event.name for event in self._host.subscriptions],
        }
        statement = f"const MEMARK = {json.dumps(settings)};".encode()
        with open(self._source, "rb") as source:
            self.file.after = _SETTINGS.sub(lambda _: statement, source.read(), count=1)

    def remove(self) -> None:
        if _SETTINGS.search(self.file.after or b""):
            self.file.after = None
