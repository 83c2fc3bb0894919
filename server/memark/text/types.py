"""Where a memory belongs and when it applies. The hook imports this module, so it must stay light."""

from typing import Literal

from memark.tuples import NamedTuple

Shelf = Literal["inbox", "archive", "trash"]
Strength = Literal["rule", "preference", "fact"]
Journal = Literal["log", "reflection"]
Guard = Literal["ask", "deny"]
TriggerKind = Literal["paths", "commands", "errors"]

SHELVES: tuple[Shelf, ...] = ("inbox", "archive", "trash")
TRIGGER_KINDS: tuple[TriggerKind, ...] = ("paths", "commands", "errors")

TEAM_FOLDER = ".memark"
"""The folder at the root of a repository that holds its team memory."""
RULE_PREFIX = "memark-"
"""How the name of a path rule starts that was exported from team memory."""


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


class When(NamedTuple):
    """A memory's triggers. It is false if there are none."""

    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return any(self)


class Citation(NamedTuple):
    """The code that a memory is about."""

    path: str
    """From the root of the checkout, with forward slashes."""
    symbol: str | None = None
    digest: str | None = None
    """The digest of that file or symbol when the memory was last known to be right."""


def is_document(origin: str) -> bool:
    """Whether an import's `origin` is a text with sections, and not another tool's JSON export."""
    return not origin.lower().endswith((".json", ".jsonl", ".ndjson"))
