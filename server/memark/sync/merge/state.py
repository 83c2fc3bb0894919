"""The state that devices exchange. Every later release must read this format; docs/sync.md defines it."""

import json
from collections.abc import Mapping
from typing import Any

from memark.messages import MemarkError, tr
from memark.sync.merge.register import Register, Version, canonical
from memark.text.ids import digest

FORMAT = "memark-sync"
VERSION = 1
MAX_BYTES = 256 << 20
"""The limit for a whole state, unpacked."""

Item = Mapping[str, Register]
"""A memory, a folder or a project, field by field."""

State = dict[str, str]
"""Encoded items by key. Equal items have equal text, so only changed ones are decoded."""


def encode(item: Item) -> str:
    return canonical(
        {name: [field.heads, sorted(field.past)] for name, field in item.items() if field.heads}
    )


def decode(line: str | None) -> Item:
    """Raises ValueError, TypeError or AttributeError for a line of another shape."""
    if line is None:
        return {}
    return {
        name: Register(tuple(map(Version._make, heads)), frozenset(past))
        for name, (heads, past) in json.loads(line).items()
    }


def may_have_conflict(line: str) -> bool:
    """A quick test that holds for every item with several text heads, and for few others."""
    return '"],["' in line or 'null],["' in line


def dump(state: State, **notes: Any) -> bytes:
    """A header line with a checksum, then a line for each item: its key, a tab and its JSON."""
    body = "".join([f"{key}\t{state[key]}\n" for key in sorted(state)]).encode()
    header = {"format": FORMAT, "version": VERSION, "sha256": digest(body), **notes}
    return json.dumps(header).encode() + b"\n" + body


def size(state: State) -> int:
    """An upper bound for the bytes of the state's files, headers included."""
    return (64 << 10) + sum(len(key) + len(line.encode()) + 2 for key, line in state.items())


def load(data: bytes, name: str) -> tuple[State, dict[str, Any]]:
    """The items of a file, and its header. Raises `damaged-remote` or `newer-remote`."""
    first, _, body = data.partition(b"\n")
    header = read_header(first, name)
    if header.get("sha256") != digest(body):
        raise damaged(name)
    try:
        return dict(line.split("\t", 1) for line in body.decode().split("\n")[:-1]), header
    except ValueError:
        raise damaged(name) from None


def read_header(data: bytes, name: str) -> dict[str, Any]:
    try:
        header = json.loads(data)
    except (ValueError, RecursionError):
        raise damaged(name) from None
    match header:
        case {"format": str(kind), "version": int(version)} if kind == FORMAT:
            if version > VERSION:
                raise MemarkError(
                    "newer-remote",
                    tr("The remote was written by a newer Memark. Upgrade, then sync again."),
                )
            return dict(header)
    raise damaged(name)


def too_large(name: str) -> MemarkError:
    return MemarkError(
        "remote-too-large",
        tr(
            "{name} is larger than sync allows, so nothing was synced. Give Memark a remote of its own, or make a large project local only.",
            name=name[:200],
        ),
    )


def damaged(name: str) -> MemarkError:
    return MemarkError(
        "damaged-remote",
        tr(
            "The remote is damaged at {name}, so nothing was synced. Put an earlier version back, or empty the remote and sync each device again.",
            name=name[:200],
        ),
    )
