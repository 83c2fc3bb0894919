"""Noticing what other processes and hand edits have changed, by polling."""

import contextlib
import os
from typing import Literal

from memark.api.table import run
from memark.citations import results
from memark.index.sqlite_file import SharedFile
from memark.injection import stale_paths
from memark.library.library import Library
from memark.store.layout import Layout
from memark.store.projects import project_file
from memark.store.settings import config_file
from memark.sync.status import status_file

Change = Literal["library", "sessions", "settings", "sync", "errors"]


class RecordWatcher:
    """Watches the memories. A poll costs one `stat` of each library file."""

    def __init__(self) -> None:
        self._revision: str | None = None

    def poll(self, library: Library) -> bool:
        """Whether a record, folder or file status has changed. The first poll says yes."""
        previous, self._revision = self._revision, run(library, lambda: library.index.revision())
        return self._revision != previous


class StateWatcher:
    """Watches what the index does not cover. A poll never waits for indexing."""

    def __init__(self) -> None:
        self._tokens: dict[Change, object] = {}

    def poll(self, library: Library) -> list[Change]:
        """The kinds of state that have changed. The first poll returns all of them."""
        previous, self._tokens = self._tokens, _change_tokens(library.layout)
        return [kind for kind, token in self._tokens.items() if token != previous.get(kind)]


def _change_tokens(layout: Layout) -> dict[Change, object]:
    sessions = SharedFile(layout, "sessions").path
    projects = [layout.absolute(project_file(key)) for key in layout.project_keys()]
    return {
        "library": (
            stale_paths.change_token(layout),
            results.change_token(layout),
            *map(_file_token, projects),
        ),
        "sessions": (_file_token(sessions), _file_token(sessions + "-wal")),
        "settings": _file_token(config_file(layout)),
        "sync": _file_token(status_file(layout)),
        "errors": _file_token(layout.errors.path),
    }


def _file_token(path: str) -> tuple[object, ...]:
    """An empty file counts as missing, because merely reading a database creates an empty log."""
    with contextlib.suppress(OSError):
        if (info := os.stat(path)).st_size:
            return path, info.st_mtime_ns, info.st_size, info.st_ino
    return (path,)
