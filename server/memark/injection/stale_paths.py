"""The stored results of the stale-path check, which the hook reads without running git."""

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
    """The stale paths of each entry by id, if its text has not changed since the check."""
    stored = _load(layout)
    found = ((entry.id, stored.get(_key(entry))) for entry in entries) if stored else ()
    return {key: [StalePath(*path) for path in paths] for key, paths in found if paths}


def change_token(layout: Layout) -> str:
    """A value that changes whenever the stored results do."""
    try:
        return str(os.stat(_file(layout)).st_mtime_ns)
    except OSError:
        return ""


def store(layout: Layout, findings: Mapping[Entry, list[StalePath]]) -> None:
    value = {_key(entry): [list(path) for path in paths] for entry, paths in findings.items()}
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
