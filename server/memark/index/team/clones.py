"""Git clones, and what the user has decided about each one's team memory on this machine.

The decisions are kept in the library's `.state/team/`, so nothing in a repository can make them.
"""

import os
from typing import Any, NamedTuple

from memark.store.checkouts import fingerprint, repository
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.text.types import TEAM_FOLDER


class Clone(NamedTuple):
    id: str
    """The same in all worktrees of a clone and after a move, and different in any other clone."""
    root: str
    """The top of this working tree."""
    git: str
    """The Git folder that the worktrees share."""


class Trust(NamedTuple):
    ref: str | None
    """The full name of the trusted ref. None in a repository that has no remote."""
    remote: str | None
    """The address of the ref's remote when the user trusted it. Another address is not trusted."""
    root: str
    """The working tree in which the user trusted it."""


def clone_at(layout: Layout, folder: str | None) -> Clone | None:
    """The clone that a folder is in, unless its `.memark/` is, or could be, a personal library."""
    if not folder or not os.path.isdir(folder):
        return None
    root, git = repository(os.path.realpath(folder))
    if git is None or root in (os.path.realpath(os.path.expanduser("~")), os.path.dirname(root)):
        return None
    library = os.path.realpath(layout.root) + os.sep
    if library.startswith(os.path.join(root, TEAM_FOLDER, "")) or f"{root}{os.sep}".startswith(
        library
    ):
        return None
    try:
        identity = fingerprint(git) or str(os.stat(git).st_ino)
    except OSError:
        return None
    return Clone(identity.replace(":", "-"), root, git)


def state_file(layout: Layout, clone_id: str, name: str) -> str:
    return os.path.join(layout.state, "team", f"{clone_id}.{name}.json")


def load(layout: Layout, clone_id: str, name: str) -> dict[str, Any]:
    """A damaged file counts as empty, so that it grants nothing."""
    try:
        return read_json(state_file(layout, clone_id, name))
    except ValueError:
        return {}


def save(layout: Layout, clone_id: str, name: str, value: dict[str, Any]) -> None:
    layout.create()
    write_json(state_file(layout, clone_id, name), value, durable=True)


def trust_of(layout: Layout, clone_id: str) -> Trust | None:
    stored = load(layout, clone_id, "trust")
    is_valid = set(stored) == set(Trust._fields) and isinstance(stored["root"], str)
    is_valid = is_valid and all(isinstance(value, str | None) for value in stored.values())
    return Trust(**stored) if is_valid else None
