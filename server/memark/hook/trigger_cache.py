"""Storing what the quick test needs: the words of all triggers, and the files that they come from."""

import marshal
import os
import sqlite3
import time
from contextlib import suppress

from memark.hook import quick_test
from memark.index import changes, cited_paths, filters, queries
from memark.index.connection import Index
from memark.index.team import current
from memark.text.triggers.matching import required_words
from memark.text.types import TRIGGER_KINDS

Signatures = list[tuple[str, quick_test.Signature]]


def signatures_if_outdated(index: Index) -> Signatures | None:
    """Call this before refreshing the index, so that any later edit outdates the new cache.

    Returns None also if a file is so new that a second edit could leave its signature the same.
    """
    if quick_test.load(index.layout.root) is not None:
        return None
    paths = changes.watched(index.layout) + current.watched_files(index)
    signatures = [(path, quick_test.signature(path)) for path in paths]
    for modified in (signature[0] for _, signature in signatures if signature):
        tick = 2e9 if modified % 1_000_000_000 == 0 else 2e7
        if abs(time.time_ns() - modified) < tick:
            return None
    return signatures


def store(index: Index, signatures: Signatures) -> None:
    """The cache has the triggers of every project and team, since the quick test does not know the project."""
    try:
        current.refresh_all(index)
    except sqlite3.OperationalError:  # another process is indexing
        return
    if not set(current.watched_files(index)) <= dict(signatures).keys():
        return
    marker = changes.marker_file(index.layout)
    signatures = [*signatures, (marker, quick_test.signature(marker))]
    live = filters.STANDING & filters.ACTIVE & filters.ANY_OWNER
    words: dict[str, set[tuple[str, ...]]] = {kind: set() for kind in (*TRIGGER_KINDS, "guarded")}
    for memory in queries.triggered(index, live):
        for kind, patterns in required_words(memory.when).items():
            words[kind].update(patterns)
        if memory.guard and memory.when.paths:
            words["guarded"].add(())
    for citing in cited_paths.citing(index, live):
        words["paths"].update(
            tuple(path.casefold().replace("/", " ").split()) for path in citing.paths
        )
    stored = index.layout.root, signatures, {kind: list(found) for kind, found in words.items()}
    path = quick_test.cache_file(index.layout.root)
    with suppress(OSError):  # without the cache, each call only takes longer
        with open(temporary := f"{path}.{os.getpid()}", "wb") as file:
            file.write(marshal.dumps(stored))
        os.replace(temporary, path)
