"""Periodic work on a library. Servers do it in the background, and commands when they run."""

import os
from contextlib import suppress

from memark.api.table import run
from memark.library.library import Library
from memark.library.lifecycle import retention
from memark.messages import MemarkError
from memark.transfer import following


def purge_expired(library: Library) -> None:
    """Purge the trashed memories and the tombstones that have expired."""
    if os.path.isdir(library.layout.root):
        run(library, lambda: retention.expire(library))


def follow_sources(library: Library, *, refresh: bool = True) -> None:
    """Propose the changes that were made to the files that memories were imported from."""
    run(library, lambda: following.follow_sources(library.index, lambda: library), refresh=refresh)


def refresh_warnings(library: Library) -> None:
    """Follow imports' sources, and store the warnings that memories carry. This runs git."""
    from memark.diagnostics import per_memory  # most commands never need it

    follow_sources(library)
    run(library, lambda: per_memory.refresh(library))


def try_refresh_warnings(library: Library) -> None:
    """Like `refresh_warnings`, for commands that must also work on a read-only library."""
    with suppress(MemarkError):
        refresh_warnings(library)
