"""Counts of what happened in a session, such as the failures of one command.

Each count is the size of a file. The hook's quick test can read that without loading SQLite, and
parallel hooks can add to it without a lock.
"""

import os
import time
from binascii import crc32

_KEPT_SECONDS = 30 * 86_400
_WRAPPERS = ("sudo", "env", "time", "timeout", "npx", "uv", "run", "exec")
_NOT_ATTEMPTS = frozenset(
    "cd export source . set echo grep rg ls cat head tail find test [ which diff cmp sed".split()  # noqa: SIM905
)
"""Programs that only prepare the real command, or whose failure is an ordinary answer."""


class Tally:
    def __init__(self, root: str, session: str, name: str) -> None:
        """`root` is the library's folder. No name is stored, since a command may hold a secret."""
        digests = (f"{crc32(text.encode(errors='replace')):08x}" for text in (session, name))
        self._folder = os.path.join(root, ".state", "tallies")
        self._path = os.path.join(self._folder, "-".join(digests))

    def count(self) -> int:
        try:
            return os.stat(self._path).st_size
        except OSError:
            return 0

    def add(self) -> bool:
        """Return False if the count cannot be stored."""
        try:
            os.makedirs(self._folder, exist_ok=True)
            if not self.count():
                self._forget_old()
            with open(self._path, "ab") as file:
                file.write(b".")
        except OSError:
            return False
        return True

    def reset(self) -> bool:
        """Return True in only one of the processes that reset it at the same time."""
        try:
            os.remove(self._path)
        except OSError:
            return False
        return True

    def _forget_old(self) -> None:
        with os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(entry.path)


def failures(root: str, session: str, line: str) -> Tally | None:
    """The failures of a shell line. Lines with the same program and first argument count together,
    because the attempt that works often differs by an option or a variable.
    """
    for command in line[:2000].replace("&&", "\n").replace(";", "\n").splitlines():
        words = [
            word
            for word in command.partition("|")[0].split()
            if word not in _WRAPPERS and word[0] not in "->0123456789" and "=" not in word
        ]
        if words and words[0] not in _NOT_ATTEMPTS:
            return Tally(root, session, f"failures of {' '.join(words[:2])}")
    return None
