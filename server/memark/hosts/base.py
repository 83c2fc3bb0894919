"""What all hosts have in common."""

from typing import Literal, NamedTuple

MAX_ID_CHARS = 200
"""The longest session id that Memark accepts from a host."""

_LOADED_BYTES = 32 * 1024
"""Codex reads no more of its instruction files than this."""


class HostLimits(NamedTuple):
    """How much text a host takes from a hook, and which files it needs no copy of."""

    host: str | None = None
    cap: int | None = None
    unit: Literal["utf-16", "utf-8"] = "utf-16"
    """What `cap` counts: characters as JavaScript counts them, or bytes."""
    own_files: tuple[str, ...] = ()
    """Files that the host loads by itself."""


def read_start(path: str, limit: int = _LOADED_BYTES) -> bytes:
    """Read as much of a file as every host loads, or nothing if the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except OSError:
        return b""
