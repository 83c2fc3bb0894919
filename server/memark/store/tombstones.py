"""Tombstones: the ids of purged memories, kept so that neither sync nor an import restores them.

A tombstone is ignored while a record has its id, so undoing a purge does not need to remove it.
The remote remembers a purge forever, so a tombstone may expire once a sync has uploaded it.
"""

import json
import os
from collections.abc import Mapping
from typing import NamedTuple

from memark.messages import tr
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.writing import backups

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


def may_expire(layout: Layout, tombstones: Mapping[str, Tombstone]) -> set[str]:
    """The ids that sync no longer needs. In a library that has never synced, that is all of them."""
    if not os.path.exists(_synced_path(layout)):
        return set(tombstones)
    try:
        sent = read_json(_synced_path(layout))
    except ValueError:
        return set()
    return {key for key, tombstone in tombstones.items() if sent.get(key) == tombstone.at}


def record_synced(layout: Layout, sent: Mapping[str, Tombstone]) -> None:
    write_json(_synced_path(layout), {key: tombstone.at for key, tombstone in sent.items()})


def _synced_path(layout: Layout) -> str:
    return os.path.join(layout.state, "sync", "purges.json")
