"""Which tombstones sync has no more need of.

The remote remembers a purge for good, so a device that returns after any time still learns of it.
A tombstone is therefore needed only until a sync has taken note of it.
"""

import os
from collections.abc import Mapping

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.tombstones import Tombstone


def may_expire(layout: Layout, tombstones: Mapping[str, Tombstone]) -> set[str]:
    """The ids among these that can be forgotten: all of them, in a library that has never synced."""
    if not os.path.exists(_path(layout)):
        return set(tombstones)
    try:
        sent = read_json(_path(layout))
    except ValueError:
        return set()
    return {key for key, tombstone in tombstones.items() if sent.get(key) == tombstone.at}


def record(layout: Layout, sent: Mapping[str, Tombstone]) -> None:
    write_json(_path(layout), {key: tombstone.at for key, tombstone in sent.items()})


def _path(layout: Layout) -> str:
    return os.path.join(layout.state, "sync", "purges.json")
