"""Which memories a session loads."""

import json
from collections.abc import Collection
from typing import Literal, NamedTuple

from memark.index.entry import FOR_MODELS, LIVE
from memark.store.settings import Settings

Mode = Literal["ask", "none", "all", "custom"]

_LISTED = "IN (SELECT value FROM json_each(?))"


class Selection(NamedTuple):
    mode: Mode
    """`ask` means that nobody has decided yet, and loads nothing."""
    folders: tuple[str, ...] = ()
    """Under `custom`, the ids of folders. Memories that are filed there later come along."""
    memories: tuple[str, ...] = ()
    """Under `custom`, the ids of single memories."""


ALL = Selection("all")


def default_selection(settings: Settings) -> Selection:
    """What a session loads until it has a choice of its own."""
    match settings.session_default:
        case "custom":
            return Selection("custom", settings.session_default_folders)
        case "all" | "none" as mode:
            return Selection(mode)
    return Selection("ask")


class Condition(NamedTuple):
    """SQL on the index's `records`."""

    where: str
    values: list[object]

    def also(self, where: str, *values: object) -> "Condition":
        return Condition(f"{self.where} AND ({where})", [*self.values, *values])

    def among(self, ids: list[str]) -> "Condition":
        return self.also(f"id {_LISTED}", json.dumps(ids))

    def besides(self, ids: Collection[str]) -> "Condition":
        return self.also(f"id NOT {_LISTED}", json.dumps(sorted(ids))) if ids else self


def selected(selection: Selection, project: str | None) -> Condition:
    """The memories that may be sent: global ones and those of `project`."""
    condition = Condition(
        f"{LIVE} AND {FOR_MODELS} AND (project IS NULL OR project IS ?)", [project]
    )
    if selection.mode == "custom":
        condition = condition.also(
            f"coalesce(folder, '') {_LISTED} OR id {_LISTED}",
            json.dumps(selection.folders),
            json.dumps(selection.memories),
        )
    elif selection.mode != "all":
        condition = condition.also("0")
    return condition
