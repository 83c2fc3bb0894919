"""Describing a change to a file in a checkout, for the previews of sharing and exporting."""

from typing import Literal

from attrs import frozen

from memark.messages import MemarkError, tr
from memark.text.diff import unified


@frozen
class FileChange:
    path: str
    """The path from the root of the checkout."""
    action: Literal["create", "update", "delete"]
    diff: str


def file_change(path: str, before: bytes | None, after: bytes | None) -> FileChange:
    diff = unified((before or b"").decode(), (after or b"").decode(), path)
    if before is None:
        return FileChange(path, "create", diff)
    return FileChange(path, "delete" if after is None else "update", diff)


def no_repository() -> MemarkError:
    return MemarkError(
        "no-project",
        tr("Team memory is kept in a project's Git repository. Change to a folder in one."),
    )
