"""The stored results of the stale-path check, which the hook reads without running git.

They hold the paths that are stale in any of a project's worktrees.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from memark.index.entry import Entry
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.tuples import NamedTuple


class StalePath(NamedTuple):
    path: str
    renamed_to: str | None


def stale_paths(
    layout: Layout, entries: Iterable[Entry], root: str | None = None
) -> dict[str, list[StalePath]]:
    """The stale paths of each entry by id, if its text has not changed since the check.

    With the `root` of a checkout, only those that are stale there.
    """
    stored = _load(layout)
    found = ((entry.id, stored.get(_key(entry))) for entry in entries) if stored else ()
    return {
        key: missing
        for key, paths in found
        if (missing := missing_in(root, [StalePath(*path) for path in paths or ()]))
    }


def missing_in(root: str | None, paths: list[StalePath]) -> list[StalePath]:
    """The paths that a checkout lacks, each with a new name only if the checkout has that."""
    if root is None:
        return paths
    missing: dict[str, str | None] = {}
    for path, new in paths:
        if not (missing.get(path) or os.path.lexists(os.path.join(root, path))):
            missing[path] = new if new and os.path.lexists(os.path.join(root, new)) else None
    return [StalePath(*item) for item in missing.items()]


def change_token(layout: Layout) -> str:
    """A value that changes whenever the stored results do."""
    try:
        return str(os.stat(results_file(layout)).st_mtime_ns)
    except OSError:
        return ""


def store(layout: Layout, findings: Mapping[Entry, list[StalePath]]) -> None:
    value = {_key(entry): [list(path) for path in paths] for entry, paths in findings.items()}
    if value != _load(layout):
        write_json(results_file(layout), value)


def _key(entry: Entry) -> str:
    return f"{entry.id}:{entry.text_digest[:16]}"


def _load(layout: Layout) -> dict[str, Any]:
    try:
        return read_json(results_file(layout))
    except ValueError:
        return {}


def results_file(layout: Layout) -> str:
    return os.path.join(layout.state, "stale-paths.json")
