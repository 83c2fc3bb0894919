"""Finding the files that have changed since they were indexed, by `stat` alone."""

import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress

from memark.store.conflict_copies import originals_by_name
from memark.store.layout import Layout, place_of

Changes = dict[str, os.stat_result | None]
"""Library paths, each with the file's `stat`, or with None if the file is gone."""


def on_disk(db: sqlite3.Connection, layout: Layout) -> Changes:
    known = dict(db.execute("SELECT path, signature FROM files"))
    changes: Changes = {
        path: info
        for path, info in layout.markdown_files()
        if known.pop(path, None) != signature(info) and is_indexed(path) and is_unicode(path)
    }
    return changes | dict.fromkeys(known)


def of_paths(layout: Layout, paths: Iterable[str]) -> Changes:
    """For files that are known to have changed. Paths that hold no memories are left out."""
    changes: Changes = {}
    for path in paths:
        if not os.path.isabs(path) and is_indexed(path):
            changes[path] = None
            with suppress(FileNotFoundError):
                changes[path] = os.stat(layout.absolute(path))
    return changes


def watched(layout: Layout) -> list[str]:
    """The files and folders of which one changes whenever a live memory does, besides `marker_file`."""
    projects = [f"workspaces/{key}" for key in layout.project_keys()]
    folders = [".", "folders", "workspaces", *projects, *(f"{key}/folders" for key in projects)]
    places = ((path, place_of(path)) for path, _ in layout.markdown_files())
    files = [path for path, place in places if place and place.kind in ("notes", "folder")]
    return list(map(layout.absolute, folders + files))


def marker_file(layout: Layout) -> str:
    """An empty file whose time is that of the last change to the index's records."""
    return os.path.join(layout.state, "index.changed")


def mark(layout: Layout) -> None:
    with suppress(OSError), open(marker_file(layout), "ab"):
        os.utime(marker_file(layout), ns=(time.time_ns(),) * 2)


def is_indexed(path: str) -> bool:
    """Whether a file holds memories, or is a conflict copy of one that does."""
    return bool(place_of(path) or originals_by_name(path))


def signature(info: os.stat_result) -> str:
    return f"{info.st_mtime_ns}:{info.st_ctime_ns}:{info.st_size}:{info.st_ino}"


def is_unicode(path: str) -> bool:
    """Whether a file's name is valid Unicode, which SQLite requires."""
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)
