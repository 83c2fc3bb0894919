"""What the shell offers for ids, tags, folders and settings. Click itself completes options and hosts."""

import os
import re
from typing import Any

import click
from click.shell_completion import CompletionItem

from memark.cli.console import Console, Json, styled
from memark.messages import MemarkError

_MAX_IDS = 100
_SHELVES = {
    "accept": ("inbox",),
    "reject": ("inbox",),
    "restore": ("archive", "trash"),
    "purge": ("trash",),
}
"""Where a command's arguments are, if they are not live."""


def ids(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    command = context.command.name if isinstance(parameter, click.Argument) else None
    offered = []
    for shelf in _SHELVES.get(command or "", ("live",)):
        listed = _rows("list", "ids", shelf=shelf, limit=0, allIds=True)
        matching = [key for key in listed if key.startswith(typed) or key[4:].startswith(typed)]
        if matching:
            offered += _rows("list", "items", shelf=shelf, ids=matching[:_MAX_IDS], limit=_MAX_IDS)
    return [CompletionItem(item["id"], help=styled(item["title"])) for item in offered]


def tags(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return _names(_rows("tags.list", "tags"), typed)


def folders(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return _names(_rows("folders.list", "folders"), typed)


def settings(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [row["key"] for row in _rows("config.get", "settings") if row["key"].startswith(typed)]


def setting_values(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    rows = _rows("config.get", "settings", key=context.params["key"])
    return [value for row in rows for value in row["choices"] if value.startswith(typed)]


def _names(rows: list[Json], typed: str) -> list[str]:
    names = [styled(row["name"]) for row in rows if row["name"].startswith(typed)]
    if os.environ.get("_MEMARK_COMPLETE") == "bash_complete":  # zsh and fish quote by themselves
        return [re.sub(r"[^\w./+-]", r"\\\g<0>", name) for name in names]
    return names


def _rows(operation: str, key: str, /, **arguments: object) -> list[Any]:
    """An error would be printed in the middle of the user's line, so nothing is offered instead."""
    try:
        return list(Console(as_json=True).call(operation, **arguments)[key])
    except (MemarkError, OSError):
        return []
