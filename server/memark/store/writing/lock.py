"""Locks across processes and threads. A lock is released when its process dies."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memark.messages import MemarkError, tr
from memark.store.files import require_writable
from memark.store.layout import Layout

WAIT_SECONDS = 60.0


@contextmanager
def locked(
    layout: Layout, name: str = "lock", wait: float = WAIT_SECONDS
) -> Iterator[Callable[[], None]]:
    """Hold a lock, by default the one for writing. Raises `locked` after `wait` seconds.

    Yields a guard to call before each write. It raises if the lock's file has been deleted,
    because another process could then be holding a new one.
    """
    from filelock import FileLock, Timeout  # this imports asyncio, which readers do not need

    path = os.path.join(layout.state, name)
    require_writable(layout.state)
    layout.create()
    lock = FileLock(path)
    try:
        lock.acquire(timeout=wait, poll_interval=0.005)
    except Timeout as error:
        raise MemarkError(
            "locked", tr("Another Memark process is busy with {path}. Try again.", path=layout.root)
        ) from error
    try:
        inode = _inode(path)

        def guard() -> None:
            if inode is None or _inode(path) != inode:
                raise MemarkError(
                    "lock-lost",
                    tr("{path} was removed during a write. Try again.", path=layout.state),
                )

        try:
            yield guard
        except (OSError, sqlite3.Error):
            guard()  # if a deleted lock caused the failure, report that instead
            raise
    finally:
        lock.release()


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None
