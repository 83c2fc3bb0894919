"""Ids and digests."""

import hashlib
import os
import re

MEMORY_ID = re.compile(r"mem_[0-9a-f]{32}")


def new_id() -> str:
    """A random memory id. It is never derived from text, a path or a line."""
    return "mem_" + os.urandom(16).hex()


def digest(data: bytes | str) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def folder_id(name: str) -> str:
    """A new folder's id. It comes from the name, so devices that create the same folder agree."""
    return "fld_" + digest(name)[:16]
