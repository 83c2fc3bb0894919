"""Failures and repairs that happened in the background, kept for the user to see."""

import contextlib
import json
import os
import time
from typing import Literal

from memark.tuples import NamedTuple

KEEP = 100

_WAIT_SECONDS = 5


class Logged(NamedTuple):
    at: float
    where: str
    message: str
    level: Literal["error", "notice"] = "error"
    command: str | None = None
    """A command that helps, for a terminal to show. It is not stored."""


class ErrorLog:
    def __init__(self, path: str) -> None:
        self.path = path
        self._unseen: list[Logged] = []
        self._reported: set[str] = set()

    def record(
        self,
        where: str,
        message: str,
        level: Literal["error", "notice"] = "error",
        command: str | None = None,
    ) -> None:
        """Add an entry. This never fails, since its callers are already handling a failure."""
        entry = Logged(time.time(), where, message[:2000], level, command)
        self._unseen = [*self._unseen[1 - KEEP :], entry]
        with contextlib.suppress(OSError):
            if os.path.isdir(os.path.dirname(self.path)):  # taking the lock would recreate it
                self._append(entry)

    def record_once(self, where: str, message: str, command: str | None = None) -> None:
        """Record an error that recurs. It is logged once, and shown once by each process."""
        if message not in self._reported:
            self._reported.add(message)
            if any(entry.message == message for entry in self.recent()):
                self._unseen.append(Logged(time.time(), where, message, command=command))
            else:
                self.record(where, message, command=command)

    def recent(self) -> list[Logged]:
        """The entries of all processes, newest first."""
        entries = []
        for line in reversed(self._lines()[-KEEP:]):
            with contextlib.suppress(ValueError, TypeError, RecursionError):
                entry = Logged(**json.loads(line))
                if 0 <= entry.at < 1e11:
                    entries.append(entry)
        return entries

    def clear(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self.path)

    def take_unseen(self) -> list[Logged]:
        """Return the entries that this process has recorded and not yet shown, and forget them."""
        unseen, self._unseen = self._unseen, []
        return unseen

    def _append(self, entry: Logged) -> None:
        """Append under a lock. Without one, trimming would drop another writer's new entry."""
        from filelock import FileLock

        from memark.store.files import write_private

        stored = {key: value for key, value in entry._asdict().items() if key != "command"}
        with FileLock(f"{self.path}.lock").acquire(_WAIT_SECONDS, poll_interval=0.005):
            with open(self.path, "a", encoding="ascii") as file:
                file.write(json.dumps(stored) + "\n")
            if len(lines := self._lines()) > KEEP:
                write_private(self.path, b"".join(lines[-KEEP:]), durable=False)

    def _lines(self) -> list[bytes]:
        if not os.path.exists(self.path):
            return []
        with open(self.path, "rb") as file:
            return file.readlines()
