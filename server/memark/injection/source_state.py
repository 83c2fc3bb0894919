"""What was last found in each file that memories were imported from. It stays on this machine."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout


class Checked(NamedTuple):
    token: str = ""
    """Changes whenever the file does, or a memory that was imported from it."""
    sections: tuple[str, ...] | None = None
    """A short digest of each section of the file, or None if it has never been read."""
    gone: tuple[str, ...] = ()
    """The ids of the live memories whose section is no longer there."""


def load(layout: Layout) -> dict[str, Checked]:
    try:
        return {path: Checked(*fields) for path, fields in read_json(_file(layout)).items()}
    except (ValueError, TypeError):
        return {}


def store(layout: Layout, checked: Mapping[str, Checked]) -> None:
    write_json(_file(layout), load(layout) | dict(checked))


def _file(layout: Layout) -> str:
    return os.path.join(layout.state, "sources.json")
