"""Turning paths, as a shell completes them or an agent's tools name them, into trigger patterns.

A pattern starts at the root of the checkout. An absolute path, or one that starts at a working
folder further down, would be a valid pattern too, but its guard would never stop anything.
"""

import os
from collections.abc import Container
from itertools import accumulate, takewhile

from memark.library.library import Library
from memark.messages import MemarkError
from memark.store import projects
from memark.text.triggers.changes import TriggerChanges
from memark.text.triggers.validation import invalid_message, leads_outside
from memark.text.types import Home


def from_root(
    library: Library, changes: TriggerChanges, home: Home | None, kept: Container[str] = ()
) -> TriggerChanges:
    """Rewrite the new paths, which are those not in `kept`. Raises `bad-trigger`.

    A global memory uses the current checkout.
    """
    changes = changes.cleaned()
    if not changes.paths:
        return changes
    checkout = projects.checkout(library.layout, library.cwd, home.project if home else None)
    if not (checkout and checkout.root):
        return changes
    root, cwd = os.path.realpath(checkout.root), os.path.realpath(library.cwd or checkout.root)
    return changes._replace(
        paths=[path if path in kept else _pattern(path, root, cwd) for path in changes.paths]
    )


def _pattern(given: str, root: str, cwd: str) -> str:
    if given.startswith("!"):
        return "!" + _pattern(given[1:], root, cwd)
    names = [name for name in given.split("/") if name not in ("", ".")]
    if given.startswith("/"):
        inside = _below(root, names, root)
        if inside is None and _below(os.path.expanduser("~"), names, root) is not None:
            raise MemarkError("bad-trigger", invalid_message(given, leads_outside()))
    else:
        inside = _from_working_folder(names, root, cwd) if "/" in given.rstrip("/") else None
    if inside is None:
        return given
    if not inside:
        return "**"
    return "/" * (len(inside) == 1) + "/".join(inside) + "/" * given.endswith("/")


def _below(folder: str, names: list[str], root: str) -> list[str] | None:
    """The rest of an absolute path that leads through `folder`.

    None if the checkout has that path too, as a Rails project in `/app` has `/app/models/`.
    """
    real = os.path.realpath(folder)
    for count in range(1, _existing(os.sep, names) + 1):
        if os.path.realpath(os.path.join(os.sep, *names[:count])) == real:
            return names[count:] if _existing(root, names) < count else None
    return None


def _from_working_folder(names: list[str], root: str, cwd: str) -> list[str] | None:
    """The path from the root, if more of it exists in the working folder than at the root."""
    if cwd.startswith(root + os.sep) and _existing(cwd, names) > _existing(root, names):
        return [*os.path.relpath(cwd, root).split(os.sep), *names]
    return None


def _existing(folder: str, names: list[str]) -> int:
    """How many of a path's first names exist in a folder."""
    paths = accumulate(names, os.path.join, initial=folder)
    return len(list(takewhile(os.path.lexists, paths))[1:])
