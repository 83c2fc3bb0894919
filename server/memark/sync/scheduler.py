"""Syncing in the background of a server."""

import contextlib
import logging
import sqlite3
import threading
import time
from collections.abc import Callable

from memark.library.library import Library
from memark.messages import MemarkError, use_language
from memark.store.settings import Settings
from memark.sync import run
from memark.sync.local.replica import change_token_of
from memark.sync.status import read_status

POLL_SECONDS = 1.0
QUIET_SECONDS = 12.0
LONGEST_SECONDS = 60.0
PULL_SECONDS = 600.0
FIRST_RETRY_SECONDS = 60.0
LAST_RETRY_SECONDS = 300.0
DENIED_SECONDS = 1800.0
"""Servers lock an account whose wrong password keeps coming."""
SHUTDOWN_SECONDS = 20.0


class Scheduler:
    """Pulls on starting and every ten minutes, and pushes 12 s after the last change, or within 60 s.

    Several processes can each have a scheduler. The first one syncs, and the others find it done.
    """

    def __init__(
        self,
        library: Library,
        locale: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._library, self._locale, self._clock = library, locale, clock
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._loop, name="sync", daemon=True)
        self._setup: tuple[object, ...] = ()
        self._change_token: str | None = None
        self._first_change: float | None = None
        self._last_change = 0.0
        self._next_pull = 0.0
        self._not_before = 0.0
        self._failures = 0

    def start(self) -> None:
        """Start the background thread. While sync is off, nothing is sent."""
        self._thread.start()

    def stop(self) -> None:
        """Push any waiting changes and stop. This blocks for up to 20 s, and never raises."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(SHUTDOWN_SECONDS)

    def tick(self, *, last: bool = False) -> None:
        """Look at the library, and sync if it is time to."""
        settings, now = self._library.settings(), self._clock()
        self._reset_back_off(settings, now)
        if settings.sync_backend == "off":
            return
        use_language(settings.language, self._locale)
        self._library.refresh()
        waiting = settings.auto_push and self._note_changes(now)
        if last:
            due = waiting
        else:
            pull_due = settings.auto_pull and now >= self._next_pull
            due = now >= self._not_before and (pull_due or (waiting and self._push_is_due(now)))
        if due:
            self._sync(push=settings.auto_push, wait=SHUTDOWN_SECONDS / 2 if last else 0)

    def _loop(self) -> None:
        last = False
        while True:
            try:
                self.tick(last=last)
            except (MemarkError, OSError, sqlite3.Error):
                pass  # the library cannot be read just now, which its other users report
            except Exception:
                logging.getLogger(__name__).exception("Sync failed")
                self._back_off(0)
            if last:
                break
            last = self._stopping.wait(POLL_SECONDS)
        with contextlib.suppress(sqlite3.Error):
            self._library.index.close()

    def _reset_back_off(self, settings: Settings, now: float) -> None:
        """A new remote, or a success by hand or in another process, ends the back-off."""
        setup = (
            self._library.layout.root,
            settings.sync_backend,
            settings.sync_url,
            settings.sync_user,
            settings.sync_branch,
        )
        if setup != self._setup:
            self._setup, self._next_pull = setup, now
            self._failures, self._not_before = 0, now
        elif self._failures and read_status(self._library.layout).outcome != "error":
            self._failures, self._not_before = 0, now

    def _note_changes(self, now: float) -> bool:
        if (change_token := change_token_of(self._library)) != self._change_token:
            self._change_token, self._last_change = change_token, now
        if not run.has_unsent_changes(self._library):
            self._first_change = None
        elif self._first_change is None:
            self._first_change = now
        return self._first_change is not None

    def _push_is_due(self, now: float) -> bool:
        assert self._first_change is not None
        # A change is noticed up to one poll late, and so is the moment to push.
        latest = self._first_change + LONGEST_SECONDS - 2 * POLL_SECONDS
        return now >= min(self._last_change + QUIET_SECONDS, latest)

    def _sync(self, *, push: bool, wait: float) -> None:
        try:
            run.run(self._library, push=push, wait=wait)
        except MemarkError as error:
            if error.code in ("conflict", "missing-file"):  # trying again costs no request
                self._not_before = self._clock() + QUIET_SECONDS
            elif error.code == "remote-denied":
                self._back_off(DENIED_SECONDS)
            elif error.code != "locked":
                self._back_off(getattr(error, "retry_after", 0))
        except (OSError, sqlite3.Error):
            self._back_off(0)
        else:
            self._first_change, self._failures = None, 0
            self._next_pull = self._clock() + PULL_SECONDS

    def _back_off(self, asked: float) -> None:
        pause = min(FIRST_RETRY_SECONDS * 2 ** min(self._failures, 10), LAST_RETRY_SECONDS)
        self._failures += 1
        self._not_before = self._clock() + max(pause, asked)
