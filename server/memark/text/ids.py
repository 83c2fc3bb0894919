"""Ids and digests."""

import hashlib
import os
import re
import unicodedata

MEMORY_ID = re.compile(r"mem_[0-9a-f]{32}")

_MAX_TITLE_BYTES = 72
_ID_DIGITS = 6


def new_id() -> str:
    """A random memory id. It is never derived from text, a path or a line."""
    return "mem_" + os.urandom(16).hex()


def digest(data: bytes | str) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def folder_id(name: str) -> str:
    """A new folder's id. It comes from the name, so devices that create the same folder agree."""
    return "fld_" + digest(name)[:16]


def file_stem(memory_id: str, title: str) -> str:
    """The title's words, then part of the id, so that two branches never choose the same name."""
    name = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower())).encode()
    if len(name) > _MAX_TITLE_BYTES:
        name = name[: _MAX_TITLE_BYTES + 1].rpartition(b"-")[0] or name[:_MAX_TITLE_BYTES]
    return f"{name.decode(errors='ignore') or 'memory'}-{memory_id[-_ID_DIGITS:]}"
