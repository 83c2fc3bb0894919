"""Git clones, and what the user has decided about each one's team memory on this machine.

The decisions are kept in the library's `.state/team/`, so nothing in a repository can make them.
"""

import os
from contextlib import suppress
from typing import Any

from memark.store.checkouts import fingerprint, repository, superproject
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.text.types import TEAM_FOLDER
from memark.tuples import NamedTuple

DECISIONS = ("trust", "accepted", "muted")
"""The names of a clone's state files that decide which memories count."""


class Clone(NamedTuple):
    id: str
    """The same in all worktrees of a clone and after a move, and different in any other clone."""
    root: str
    """The top of this working tree."""
    git: str
    """The Git folder that the worktrees share."""

    @property
    def has_team_folder(self) -> bool:
        return os.path.isdir(os.path.join(self.root, TEAM_FOLDER))


class Trust(NamedTuple):
    ref: str | None
    """The full name of the trusted ref. None in a repository that has no remote."""
    remote: str | None
    """The address of the ref's remote when the user trusted it. Another address is not trusted."""
    is_default: bool
    """Whether the ref was trusted as the remote's default branch, and not by its name."""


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


def trusted_clone(layout: Layout, folder: str | None) -> Clone | None:
    """The trusted clone that a folder is in. A submodule without trust has its superproject's."""
    if not os.path.isdir(state_folder(layout)):
        return None
    clone = clone_at(layout, folder)
    while clone and not trust_of(layout, clone.id):
        outer = superproject(clone.root)
        clone = clone_at(layout, outer[0]) if outer else None
    return clone


def all_trusted(layout: Layout) -> list[Clone]:
    """The trusted clones that are still where they were last seen."""
    folder = state_folder(layout)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    ids = [name.removesuffix(".trust.json") for name in names if name.endswith(".trust.json")]
    found = ((key, clone_at(layout, str(load(layout, key, "seen").get("root", "")))) for key in ids)
    return [clone for key, clone in found if clone and clone.id == key]


def note_seen(layout: Layout, clone: Clone) -> None:
    """Record where a clone is, unless its recorded place is still right.

    The main working tree is preferred, since it outlasts the others.
    """
    known = clone_at(layout, str(load(layout, clone.id, "seen").get("root", "")))
    if not known or known.id != clone.id:
        main = clone_at(layout, os.path.dirname(clone.git))
        root = main.root if main and main.id == clone.id else clone.root
        with suppress(OSError):
            save(layout, clone.id, "seen", {"root": root})


def state_folder(layout: Layout) -> str:
    return os.path.join(layout.state, "team")


def state_file(layout: Layout, clone_id: str, name: str) -> str:
    return os.path.join(state_folder(layout), f"{clone_id}.{name}.json")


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
    trust = Trust(stored.get("ref"), stored.get("remote"), stored.get("is_default") is True)
    is_valid = all(isinstance(value, str | None) for value in trust[:2])
    return trust if is_valid and "ref" in stored else None


def muted(layout: Layout, clone_id: str) -> set[str]:
    """The ids of the team memories that this user does not want."""
    return set(load(layout, clone_id, "muted"))
