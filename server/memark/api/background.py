"""Maintenance that nobody asks for. Servers run it in the background, and commands in passing."""

import os
from contextlib import suppress

from memark.api.table import run
from memark.library.library import Library
from memark.library.lifecycle import retention
from memark.messages import MemarkError


def purge_expired(library: Library) -> None:
    """Purge the trash and the tombstones that have expired."""
    if os.path.isdir(library.layout.root):
        run(library, lambda: retention.expire(library))


def refresh_stale_paths(library: Library) -> None:
    """Store the warnings about stale paths that injected memories carry. This runs git."""
    from memark.diagnostics import stale_paths

    run(library, lambda: stale_paths.refresh(library))


def try_refresh_stale_paths(library: Library) -> None:
    """For commands that must also work on a read-only library."""
    with suppress(MemarkError):
        refresh_stale_paths(library)
