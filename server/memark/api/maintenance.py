"""Periodic work on a library. Servers do it in the background, and commands when they run."""

import os
from contextlib import suppress

from memark.api.table import run
from memark.library.library import Library
from memark.library.lifecycle import retention
from memark.messages import MemarkError


def purge_expired(library: Library) -> None:
    """Purge the trashed memories and the tombstones that have expired."""
    if os.path.isdir(library.layout.root):
        run(library, lambda: retention.expire(library))


def refresh_warnings(library: Library) -> None:
    """Store the warnings that injected memories carry, such as stale paths. This runs git."""
    from memark.diagnostics import per_memory  # most commands never need it

    run(library, lambda: per_memory.refresh(library))


def try_refresh_warnings(library: Library) -> None:
    """Like `refresh_warnings`, for commands that must also work on a read-only library."""
    with suppress(MemarkError):
        refresh_warnings(library)
