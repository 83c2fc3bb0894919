"""Tombstones: the ids of purged memories, kept so that neither sync nor an import restores them.

A tombstone is ignored while a record has its id, so undoing a purge does not need to remove it.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from memark.messages import tr
from memark.store import backups
from memark.store.json_file import read_json
from memark.store.layout import Layout

PATH = ".state/tombstones.json"


class Tombstone(NamedTuple):
    at: float
    """Seconds since the epoch."""
    digest: str
    """The digest of the purged text. A version with another digest is an edit, and survives."""


def load(layout: Layout) -> dict[str, Tombstone]:
    try:
        stored = read_json(layout.absolute(PATH))
        return {key: Tombstone(float(at), str(text)) for key, (at, text) in stored.items()}
    except (ValueError, TypeError):
        folder = backups.set_aside(layout, layout.absolute(PATH))
        layout.errors.record(
            "tombstones",
            tr("The list of purged ids was damaged, and was moved to {path}.", path=folder),
        )
        return {}


def dump(tombstones: Mapping[str, Tombstone]) -> bytes:
    return json.dumps(tombstones, sort_keys=True).encode()
