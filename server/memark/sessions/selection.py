"""Which memories a session loads."""

from typing import Literal

from memark.index import filters
from memark.index.filters import Filter
from memark.store.settings import Settings
from memark.tuples import NamedTuple

Mode = Literal["ask", "none", "all", "custom"]


class Selection(NamedTuple):
    mode: Mode
    """`ask` means that the user has not decided yet, so nothing is loaded."""
    folders: tuple[str, ...] = ()
    """Under `custom`, the ids of folders. Memories that are filed there later are loaded too."""
    memories: tuple[str, ...] = ()
    """Under `custom`, the ids of single memories."""


ALL = Selection("all")


def default_selection(settings: Settings) -> Selection:
    """What a new session loads."""
    match settings.session_default:
        case "custom":
            return Selection("custom", settings.session_default_folders)
        case "all" | "none" as mode:
            return Selection(mode)
    return Selection("ask")


def selected(selection: Selection, project: str | None, now: float) -> Filter:
    """The memories that a session with this selection may be sent."""
    sendable = filters.STANDING & filters.visible(project, now)
    if selection.mode == "custom":
        chosen = filters.in_folders(selection.folders) | filters.with_ids(selection.memories)
        return sendable & chosen
    return sendable if selection.mode == "all" else filters.NOTHING
