"""Memark's entries in a host's hooks file."""

from typing import NamedTuple

from memark.connect.command import NEVER_FAIL, Launch, hook_command, read_hook
from memark.connect.config_file import ConfigFile
from memark.hosts.base import Host
from memark.hosts.events import Subscription

_GROUP_DEPTH = 3
"""The length of the path to an item in an event's list: `hooks`, the event and a number."""


class Hook(NamedTuple):
    event: str
    command: str | None
    """The shell command. None for a plugin, which starts the hook without a shell."""
    launch: Launch
    path: tuple[str | int, ...] = ()
    """Where the entry is in the hooks file."""


class HookEntries:
    def __init__(self, host: Host, file: ConfigFile) -> None:
        self._host, self.file = host, file

    def installed(self) -> list[Hook]:
        found = []
        for event, items in self.file.container(["hooks"], dict).items():
            for number, item in enumerate(items if isinstance(items, list) else ()):
                outer: tuple[str | int, ...] = ("hooks", event, number)
                group = item.get("hooks") if isinstance(item, dict) else None
                positions = range(len(group)) if isinstance(group, list) else ()
                for path in [outer, *((*outer, "hooks", position) for position in positions)]:
                    command = self.file.get((*path, "command"))
                    if launch := read_hook(command):
                        found.append(Hook(event, command, launch, path))
        return found

    def add(self) -> None:
        """Install one hook for each subscription, or update the one that is there."""
        if self._host.hooks_version and self.file.get(["version"]) is None:
            self.file.set(["version"], self._host.hooks_version)
        for subscription in self._host.subscriptions:
            self._add(subscription)

    def remove(self) -> None:
        for hook in reversed(self.installed()):
            self._remove(hook)

    def _add(self, subscription: Subscription) -> None:
        event, matcher, command = subscription.name, subscription.matcher, hook_command(self._host)
        if subscription.kind == "before-tool" and self._host.fails_closed:
            command += NEVER_FAIL
        ours = [hook for hook in self.installed() if hook.event == event]
        # A group's matcher applies to the user's hooks in it too, so ours needs a group of its own.
        kept = [hook for hook in ours[:1] if not (matcher and self._has_neighbours(hook))]
        for hook in reversed(ours[len(kept) :]):
            self._remove(hook)
        if kept:  # It stays in place, because Codex remembers trusted hooks by position.
            self.file.set((*kept[0].path, "command"), command)
            if matcher:
                self.file.set((*kept[0].path[:_GROUP_DEPTH], "matcher"), matcher)
            return
        entry = self._host.hook_entry(command)
        item = {"hooks": [entry]} if self._host.groups_hooks else entry
        end = len(self.file.container(["hooks", event], list))
        self.file.set(("hooks", event, end), {"matcher": matcher, **item} if matcher else item)

    def _remove(self, hook: Hook) -> None:
        self.file.delete(hook.path if self._has_neighbours(hook) else hook.path[:_GROUP_DEPTH])

    def _has_neighbours(self, hook: Hook) -> bool:
        return len(hook.path) > _GROUP_DEPTH and len(self.file.get(hook.path[:-1])) > 1
