"""A remote that is a folder of files, on a server that can neither lock nor compare and swap.

Nothing is ever overwritten. Each upload has a new name, and includes the content of every file that
its device had read. The device then deletes only those files, so two racing uploads both stay until
a later upload merges them.
"""

import gzip
import io
import os
import re
import zlib
from typing import NamedTuple, Protocol

from memark.messages import MemarkError
from memark.sync.merge import state
from memark.sync.merge.merge import join_states
from memark.sync.merge.state import State
from memark.sync.protocol import ATTEMPTS, Fetched
from memark.sync.remotes import errors

ABANDONED_SECONDS = 3600

_UNMEASURED = 16 << 20
# Version 0.1 uploads to `.part`, an ending that Nextcloud and ownCloud forbid.
_UPLOAD = re.compile(r"memark-[0-9a-f]{32}\.(state\.gz|upload|part)")


class Listed(NamedTuple):
    name: str
    size: int | None
    age: float
    """Seconds, by the server's own clock."""


class Folder(Protocol):
    def listing(self) -> list[Listed]: ...

    def get(self, name: str) -> bytes | None:
        """The file's content, or None if the file is gone."""

    def put(self, name: str, data: bytes) -> None: ...

    def move(self, name: str, to: str) -> None: ...

    def delete(self, name: str) -> None: ...


class Uploads:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._abandoned: list[str] = []

    def fetch(self, token: str | None) -> Fetched | None:
        current = None
        for _ in range(ATTEMPTS):
            ours = sorted(file for file in self._folder.listing() if _UPLOAD.fullmatch(file.name))
            complete = [file for file in ours if file.name.endswith(".state.gz")]
            self._abandoned = [
                file.name for file in ours if file not in complete and file.age > ABANDONED_SECONDS
            ]
            previous, current = current, " ".join(f"{file.name}:{file.size}" for file in complete)
            if current == token:
                return None
            if not complete and previous != current:
                continue  # a listing that is made during an upload can miss both the old and the new
            states = []
            for file in complete:
                if (data := self._folder.get(file.name)) is None:
                    break  # another device has just merged it into a newer one
                states.append(_unpack(data, file.name))
            else:
                return Fetched(join_states(states), current)
        raise errors.busy()

    def push(self, merged: State, token: str) -> str:
        data = gzip.compress(state.dump(merged), compresslevel=3, mtime=0)
        stem = f"memark-{os.urandom(16).hex()}"
        self._folder.put(f"{stem}.upload", data)
        self._folder.move(f"{stem}.upload", f"{stem}.state.gz")
        try:
            for name in (*(part.partition(":")[0] for part in token.split()), *self._abandoned):
                self._folder.delete(name)
        except MemarkError:
            pass  # they do no harm, and the next upload deletes them
        return f"{stem}.state.gz:{len(data)}"


def _unpack(data: bytes, name: str) -> State:
    """The data is already unpacked if the server sent it with `Content-Encoding: gzip`."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _gunzip(data, name)
        except (zlib.error, EOFError, gzip.BadGzipFile):
            raise state.damaged(name) from None
    return state.load(data, name)[0]


def _gunzip(data: bytes, name: str) -> bytes:
    """A small file can unpack to any size, so one that grows large is measured before it is kept."""
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        if len(start := file.read(_UNMEASURED)) < _UNMEASURED:
            return start
        if file.seek(state.MAX_BYTES + 1) > state.MAX_BYTES:
            raise state.too_large(name)
    return gzip.decompress(data)
