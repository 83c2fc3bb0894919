"""Which memories a session loads."""

import json
from typing import Literal, NamedTuple

from memark.index.entry import FOR_MODELS, LIVE
from memark.store.settings import Settings

Mode = Literal["ask", "none", "all", "custom"]

_META = "rtrim(substr(meta_line, instr(meta_line, '{')), ' ->' || char(9))"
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

    def besides(self, ids: list[str]) -> "Condition":
        return self.also(f"id NOT {_LISTED}", json.dumps(ids))


def selected(
    selection: Selection, project: str | None, own_files: tuple[str, ...] = ()
) -> Condition:
    """The memories that may be sent: global ones and those of `project`.

    What was imported from one of `own_files` is left out, unless it has been reworded since.
    """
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
    if own_files:
        condition = condition.also(
            f"""CASE WHEN instr(meta_line, '"originDigest"') AND json_valid({_META})
                AND json_extract({_META}, '$.originDigest') = text_digest
            THEN coalesce(json_extract({_META}, '$.origin'), '') NOT {_LISTED} ELSE 1 END""",
            json.dumps(own_files),
        )
    return condition
