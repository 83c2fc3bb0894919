"""Making another folder an exact copy of the library, settings and sync state included."""

import fnmatch
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress

from memark.store import files, tombstones
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout, is_project_file, place_of
from memark.text.ids import digest

_LEFT_BEHIND = ".state/left-behind.json"
"""A digest of each folder that this library was copied from, as it was at that time."""

_NOT_COPIED = (".state/index-*.db*", ".state/*lock", ".state/*.tmp")
"""Files that are rebuilt on demand, or that belong to running processes."""


def is_earlier_copy(other: Layout, library: Layout) -> bool:
    """Whether `library` was copied from `other`, and `other` has not changed since."""
    return _left_behind(library).get(os.path.realpath(other.root)) == _digest(other)


def copy_library(old: Layout, new: Layout) -> None:
    """Replace the library in `new` with that in `old`. The caller holds both locks.

    The new folder keeps its backups, its `.git`, and any file that is no part of a library.
    """
    has_git = os.path.lexists(new.absolute(".git"))
    copy_files(old, new, lambda path: not (has_git and path.startswith(".git/")))
    earlier = {**_left_behind(old), os.path.realpath(old.root): _digest(old)}
    write_json(new.absolute(_LEFT_BEHIND), earlier)


def copy_files(old: Layout, new: Layout, is_wanted: Callable[[str], bool]) -> None:
    """Make the wanted paths in `new` the same as in `old`, with their dates and permissions."""
    paths = list(filter(is_wanted, _paths(old)))
    for path in set(filter(is_wanted, _paths(new))).difference(paths):
        if _is_replaced(path):
            os.unlink(new.absolute(path))
            with suppress(OSError):  # an empty folder would still count as a backup or a project
                os.removedirs(os.path.dirname(new.absolute(path)))
    for path in paths:
        source, copy = old.absolute(path), new.absolute(path)
        if os.path.lexists(copy) and not _is_replaced(path):
            continue
        if os.path.realpath(source) == os.path.realpath(copy):
            continue  # an earlier move left two links to one file
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        if os.path.islink(source):
            os.symlink(os.path.realpath(source), copy + ".tmp")
        else:
            shutil.copy2(source, copy + ".tmp")
        os.replace(copy + ".tmp", copy)
    for folder in {os.path.dirname(path) for path in paths if path.startswith(".state/")}:
        shutil.copystat(old.absolute(folder), new.absolute(folder))


def markdown_paths(layout: Layout) -> list[str]:
    """List the files that hold memories or a project's settings."""
    return sorted(path for path, _ in layout.markdown_files() if _is_library_markdown(path))


def _paths(layout: Layout) -> Iterator[str]:
    for folder, folders, names in os.walk(layout.root, onerror=_raise):
        for name in (*names, *folders):
            file = os.path.join(folder, name)
            path = os.path.relpath(file, layout.root).replace(os.sep, "/")
            is_skipped = any(fnmatch.fnmatch(path, pattern) for pattern in _NOT_COPIED)
            if (os.path.islink(file) or os.path.isfile(file)) and not is_skipped:
                yield path


def _raise(error: OSError) -> None:
    raise error


def _is_replaced(path: str) -> bool:
    """Whether the new folder's version of a file gives way. Its undo history does, its backups not."""
    if path.startswith(".state/backups/"):
        return path.startswith(".state/backups/undo/")
    return path.startswith((".state/", "index-pre/files/")) or _is_library_markdown(path)


def _is_library_markdown(path: str) -> bool:
    return bool(place_of(path)) or is_project_file(path)


def _left_behind(layout: Layout) -> dict[str, str]:
    try:
        return read_json(layout.absolute(_LEFT_BEHIND))
    except ValueError:
        return {}


def _digest(layout: Layout) -> str:
    paths = [*markdown_paths(layout), tombstones.PATH]
    contents = (files.read(layout.absolute(path), 1 << 40) or b"" for path in paths)
    return digest(ascii(list(zip(paths, map(digest, contents), strict=True))))
