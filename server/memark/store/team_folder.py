"""The `.memark/` folder of a working tree. Anybody may have committed it, so no link is followed.

Paths are from the root of the checkout, with forward slashes.
"""

import os
from pathlib import PurePath
from typing import NamedTuple

from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import Layout
from memark.text.team import team_files
from memark.text.team.team_files import TeamMemory
from memark.text.types import TEAM_FOLDER


class Location(NamedTuple):
    root: str
    path: str

    @property
    def absolute(self) -> str:
        return os.path.join(self.root, *self.path.split("/"))


class Listing(NamedTuple):
    files: list[str]
    skipped: list[str]
    """Links, submodules, and Markdown files whose name or depth keeps them from counting."""


def locate(layout: Layout, path: str) -> Location | None:
    """Where an absolute path is, if it is a team folder or inside one. A library is neither."""
    parts = PurePath(path).parts
    if TEAM_FOLDER not in parts:
        return None
    at = len(parts) - 1 - parts[::-1].index(TEAM_FOLDER)
    root = os.path.realpath(os.path.join(*parts[:at]))
    folder = os.path.join(os.path.realpath(os.path.join(root, TEAM_FOLDER)), "")
    library = os.path.join(os.path.realpath(layout.root), "")
    is_home = root == os.path.realpath(os.path.expanduser("~"))
    if is_home or library.startswith(folder) or folder.startswith(library):
        return None
    return Location(root, "/".join(parts[at:]))


def listing(root: str) -> Listing:
    """List the folder in a stable order. It may be missing. Raises `oversized`."""
    if is_foreign(root, TEAM_FOLDER):
        return Listing([], [TEAM_FOLDER])
    found, skipped, count, size = [], [], 0, 0
    pending = [TEAM_FOLDER] if os.path.isdir(os.path.join(root, TEAM_FOLDER)) else []
    while pending:
        folder = pending.pop()
        with os.scandir(os.path.join(root, folder)) as entries:
            for entry in entries:
                path, count = f"{folder}/{entry.name}", count + 1
                require_within_limits(count)
                if entry.name.startswith(".") or entry.name.lower() == "readme.md":
                    continue
                if entry.is_symlink() or (entry.is_dir() and _is_foreign(entry.path)):
                    skipped.append(path)
                elif entry.is_dir():
                    pending.append(path)
                elif entry.is_file() and team_files.is_memory_file(path):
                    found.append(path)
                    # A file over its own limit costs only itself.
                    size += min(entry.stat().st_size, team_files.MAX_FILE_BYTES + 1)
                    require_within_limits(count, size)
                elif _is_misnamed(path):
                    skipped.append(path)
    return Listing(sorted(found), sorted(skipped))


def read(root: str, path: str) -> bytes | None:
    """A file's bytes, up to one more than the limit. None if it is missing or `is_foreign`."""
    if is_foreign(root, path):
        return None
    return files.read(Location(root, path).absolute, team_files.MAX_FILE_BYTES)


def memories(root: str) -> list[tuple[str, TeamMemory]]:
    """Every whole memory in the working tree, with its file's path."""
    return [
        (path, found)
        for path in listing(root).files
        for found in team_files.read(path, read(root, path) or b"").memories
    ]


def writable_path(root: str, path: str) -> str:
    """The absolute path to give to `Change.replace_file`. Refuses one that `is_foreign`."""
    if is_foreign(root, path):
        raise MemarkError(
            "not-a-file",
            tr(
                "{path} is a link or a submodule, or is inside one, so Memark does not write it.",
                path=path,
            ),
        )
    return Location(root, path).absolute


def is_skipped(root: str, path: str) -> bool:
    return is_foreign(root, path) or _is_misnamed(path)


def is_foreign(root: str, path: str) -> bool:
    """Whether a path, or a folder on the way to it, is a link or another repository."""
    parts = path.split("/")
    return any(_is_foreign(os.path.join(root, *parts[: end + 1])) for end in range(len(parts)))


def require_within_limits(entries: int, size: int = 0) -> None:
    if entries > team_files.MAX_FILES or size > team_files.MAX_TOTAL_BYTES:
        raise MemarkError(
            "oversized",
            tr(
                "The folder .memark has more than {files} files, or more than {size} MiB of memories.",
                files=team_files.MAX_FILES,
                size=team_files.MAX_TOTAL_BYTES >> 20,
            ),
        )


def _is_misnamed(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name.endswith(".md") and name != "readme.md" and not team_files.is_memory_file(path)


def _is_foreign(path: str) -> bool:
    return os.path.islink(path) or os.path.lexists(os.path.join(path, ".git"))
