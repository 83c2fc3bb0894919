"""Noticing that a file has changed since memories were imported from it.

The hook calls this on every prompt. While nothing has changed, it costs one `stat` for each file.
"""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from memark.index import filters, queries
from memark.index.connection import Index
from memark.index.filters import Filter
from memark.injection import source_state
from memark.injection.source_state import Checked
from memark.messages import MemarkError
from memark.text.types import is_document

if TYPE_CHECKING:
    from memark.library.library import Library


def follow_sources(
    index: Index, library: Callable[[], "Library"], where: Filter = filters.EVERYTHING
) -> None:
    """Propose the new text of each reworded section, and record the sections that are gone.

    `library` is called only if a file has to be read. A library that is locked or read-only is left
    as it is, until the next call.
    """
    tokens = queries.followed_sources(index, where)
    if not (stats := {path: _stat(path) for path in tokens if is_document(path)}):
        return
    known = source_state.load(index.layout)
    changed = {
        path: known.get(path, Checked())
        for path, info in stats.items()
        if known.get(path, Checked()).token != _token(info, tokens[path])
    }
    if not changed or not os.access(index.layout.root, os.W_OK):
        return
    try:
        edited = {
            path: last for path, last in changed.items() if _is_newer(index, path, stats[path])
        }
        checked = {
            path: last._replace(gone=()) for path, last in changed.items() if path not in edited
        }
        if edited:
            from memark.transfer.source_changes import propose_changes

            checked |= propose_changes(library(), edited)
            tokens = queries.followed_sources(index, where)
        source_state.store(
            index.layout,
            {
                path: found._replace(token=_token(stats[path], tokens.get(path, "")))
                for path, found in checked.items()
            },
        )
    except (MemarkError, OSError) as error:
        if getattr(error, "code", "") not in ("locked", "read-only"):
            index.layout.errors.record_once("import", str(error))


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, ValueError):
        return None


def _token(info: os.stat_result | None, records: str) -> str:
    return f"{records} {info and (info.st_size, info.st_mtime_ns, info.st_ctime_ns)}"


def _is_newer(index: Index, path: str, info: os.stat_result | None) -> bool:
    """Whether the file may have changed since the first memory was imported from it."""
    if info is None:
        return True
    earlier = filters.at_most("created", max(info.st_mtime, info.st_ctime))
    return bool(index.count(filters.IMPORTED_PART & filters.having(origin=path) & earlier))
