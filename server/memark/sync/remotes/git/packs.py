"""A downloaded Git pack. dulwich holds each object in memory, so their sizes are checked first."""

import io
import struct
import zlib
from typing import IO

from dulwich.errors import ApplyDeltaError
from dulwich.pack import UnresolvedDeltas
from dulwich.repo import Repo

from memark.sync.merge import state

MAX_OBJECT_BYTES = 100 << 20

_CHUNK = 1 << 13
_OFFSET_DELTA, _REFERENCE_DELTA = 6, 7
_ID_BYTES = 20


def add_to(repo: Repo, pack: IO[bytes], name: str) -> None:
    """Raises `zlib.error` or one of dulwich's own if the pack is damaged, or does not fit `repo`."""
    if not fits(pack):
        raise state.too_large(name)
    pack.seek(0)
    try:
        repo.object_store.add_thin_pack(pack.read, None)
    except (AssertionError, ValueError, struct.error, ApplyDeltaError, UnresolvedDeltas) as error:
        raise zlib.error from error


def fits(pack: IO[bytes]) -> bool:
    """Whether every object is within the limit. Raises `zlib.error` for a damaged pack."""
    pack.seek(8)
    for _ in range(int.from_bytes(pack.read(4))):
        header = _varint(pack)
        kind, size = header >> 4 & 7, header >> 7 << 4 | header & 15
        if size > MAX_OBJECT_BYTES:
            return False
        if kind == _OFFSET_DELTA:
            _varint(pack)
        elif kind == _REFERENCE_DELTA:
            pack.read(_ID_BYTES)
        start = _skip_data(pack, size)
        if kind in (_OFFSET_DELTA, _REFERENCE_DELTA):
            # A delta starts with the size of its base, and then that of its result.
            delta = io.BytesIO(start)
            if max(_varint(delta), _varint(delta)) > MAX_OBJECT_BYTES:
                return False
    return True


def _skip_data(pack: IO[bytes], size: int) -> bytes:
    """Move past data that unpacks to `size` bytes, and return the first few of those."""
    stream, start = zlib.decompressobj(), b""
    while not stream.eof:
        chunk = pack.read(_CHUNK)
        data = stream.decompress(chunk)
        if not chunk or (size := size - len(data)) < 0:
            raise zlib.error
        start += data[: 32 - len(start)]
    pack.seek(-len(stream.unused_data), io.SEEK_CUR)
    return start


def _varint(file: IO[bytes]) -> int:
    """Read a number stored as seven bits in each byte, the lowest bits first."""
    number = 0
    for shift in range(0, 70, 7):
        if byte := file.read(1):
            number |= (byte[0] & 127) << shift
            if byte[0] < 128:
                return number
    raise zlib.error
