"""The stale paths that a server last found. Reading them runs no git."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from memark.index.entry import Entry
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout


class StalePath(NamedTuple):
    path: str
    renamed_to: str | None


def stale_paths(layout: Layout, entries: Iterable[Entry]) -> dict[str, list[StalePath]]:
    """By id, for those of `entries` whose text is still the one that was checked."""
    stored = _load(layout)
    found = ((entry.id, stored.get(_key(entry))) for entry in entries) if stored else ()
    return {key: [StalePath(*each) for each in paths] for key, paths in found if paths}


def stamp(layout: Layout) -> str:
    """A token that differs whenever the findings do."""
    try:
        return str(os.stat(_file(layout)).st_mtime_ns)
    except OSError:
        return ""


def store(layout: Layout, findings: Mapping[Entry, list[StalePath]]) -> None:
    value = {_key(entry): [list(each) for each in paths] for entry, paths in findings.items()}
    if value != _load(layout):
        write_json(_file(layout), value)


def _key(entry: Entry) -> str:
    return f"{entry.id}:{entry.text_digest[:16]}"


def _load(layout: Layout) -> dict[str, Any]:
    try:
        return read_json(_file(layout))
    except ValueError:
        return {}


def _file(layout: Layout) -> str:
    return os.path.join(layout.state, "stale-paths.json")
