"""The guard that keeps an agent from reviewing its own proposals or writing into the library."""

import os
from collections.abc import Sequence

from memark.injection.actions import Actions
from memark.injection.reasons import BUILT_IN, Reason
from memark.store.environment import pointer_file
from memark.store.layout import Layout
from memark.store.settings import config_file
from memark.text.shell.words import program_name

_HARMLESS = (
    *("list", "search", "show", "inject", "capacity", "check", "doctor", "status", "history"),
    *("export", "errors", "log", "reflect", "mcp"),
)
"""Commands that only read, or write a log, which is never injected. Any other one is guarded."""
_CHANGING_OPTIONS = ("--fix", "--restore", "--clear")
"""With one of these, a command that otherwise reads makes a change."""
_LISTINGS = (
    *("config", "session", "folders", "tags", "projects", "topics", "backups", "missing"),
    *("semantic", "team", "link", "location", "retention", "op"),
)
"""Commands that only read when they are given no argument."""
_READING = ("list", "get", "show", "status", "log")
"""The subcommands that only read, which also end the names of such operations."""
_READING_OPERATIONS = (
    *("search", "check", "overview", "capacity", "inject", "history", "doctor", "health"),
    *("review", "stale", "usage", "citations", "proposals.diff"),
)


def built_in_reason(layout: Layout, actions: Actions) -> Reason | None:
    for words in actions.commands:
        if words and program_name(words[0]) == "memark" and not _is_harmless(words[1:]):
            return Reason(BUILT_IN, "command", "memark")
    own = [os.path.realpath(path) for path in (layout.root, config_file(layout), pointer_file())]
    for file in actions.files:
        if file.changes and any(
            _is_within(file.path, path) or (file.removes and _is_within(path, file.path))
            for path in own
        ):
            return Reason(BUILT_IN, "path", layout.root)
    if any(
        _is_within(os.path.realpath(change.folder), own[0]) for change in actions.folder_changes
    ):
        return Reason(BUILT_IN, "path", layout.root)
    return None


def _is_harmless(arguments: Sequence[str]) -> bool:
    options = [word for word in arguments if word.startswith("-") and word != "--json"]
    if options in (["--help"], ["-h"]):
        return True
    match [word for word in arguments if not word.startswith("-")]:
        case []:
            return True
        case [command, *_] if command in _HARMLESS:
            return not any(option.startswith(_CHANGING_OPTIONS) for option in options)
        case [command]:
            return command in _LISTINGS and not options
        case ["team", "export"]:
            return "--check" in options
        case ["op", name, *_]:
            return name in _READING_OPERATIONS or name.rpartition(".")[2] in _READING
        case [command, action, *_]:
            return command in (*_LISTINGS, "sync") and action in _READING
    return False


def _is_within(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(os.path.join(folder, "")))
