"""What was last found in each file that memories were imported from. It stays on this machine."""

import os
from collections.abc import Mapping

from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.tuples import NamedTuple

SOURCE_GONE = "source-gone"
"""In a memory's `dismissed`, this says that the user keeps it although its section is gone."""


class Checked(NamedTuple):
    token: str = ""
    """Changes whenever the file does, or a memory that was imported from it."""
    sections: tuple[str, ...] | None = None
    """A short digest of each section of the file, or None if it has never been read."""
    gone: tuple[str, ...] = ()
    """The ids of the live memories whose section is no longer there."""


def gone_from_source(index: Index, where: filters.Filter = filters.EVERYTHING) -> list[Entry]:
    """The live memories whose section is gone, and about which the user has not decided.

    One that the team has merged was moved on purpose, and is no longer the user's to decide about.
    """
    gone = {(path, key) for path, found in load(index.layout).items() for key in found.gone}
    if not gone:
        return []
    listed = filters.with_ids(key for _, key in gone) & filters.ACTIVE & filters.WITH_TEAM & where
    return [
        entry
        for entry in index.select(listed, orders.IN_FILES)
        if (entry.meta_value("origin"), entry.id) in gone
        and SOURCE_GONE not in (entry.meta_value("dismissed") or ())
    ]


def load(layout: Layout) -> dict[str, Checked]:
    try:
        return {path: Checked(*fields) for path, fields in read_json(_file(layout)).items()}
    except (ValueError, TypeError):
        return {}


def store(layout: Layout, checked: Mapping[str, Checked]) -> None:
    write_json(_file(layout), load(layout) | dict(checked))


def _file(layout: Layout) -> str:
    return os.path.join(layout.state, "sources.json")
