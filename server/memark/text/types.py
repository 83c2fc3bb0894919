"""Where a memory belongs. The hook imports this module, so it must stay light."""

from typing import Literal, NamedTuple

Shelf = Literal["inbox", "archive", "trash"]
Strength = Literal["rule", "preference", "fact"]
Journal = Literal["log", "reflection"]

SHELVES: tuple[Shelf, ...] = ("inbox", "archive", "trash")


class Home(NamedTuple):
    """The place where a memory is live, or will be once it leaves its shelf."""

    project: str | None = None
    """A project's key, or None for a global memory."""
    folder: str | None = None
    """A folder's id. A folder keeps its id in every scope that uses it."""
    folder_name: str | None = None
    """The folder's name, while the folder has no file."""
    journal: Journal | None = None
    day: str | None = None
    """The date of a log or reflection, as YYYY-MM-DD."""
