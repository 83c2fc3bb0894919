"""Folders and Git clones on this machine, and the record of which project each one belongs to.

This runs in the hook, so it reads `.git` and runs no git.
"""

import contextlib
import os
import re
from typing import Any

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.text.git import git_urls
from memark.tuples import NamedTuple


class Checkout(NamedTuple):
    """A Git working tree, or a folder without Git."""

    root: str
    main: str
    """The root of the clone that a worktree belongs to. Otherwise the same as `root`."""
    remote: str | None
    """The `git_urls.location` of `origin`."""
    clone: str | None
    """Identifies a clone through moves and changes of remote. None without Git, empty if unknown."""
    inode: int


def checkout_of(root: str, git: str | None) -> Checkout:
    main = os.path.dirname(git) if git and os.path.basename(git) == ".git" else root
    try:
        inode = os.stat(main).st_ino
    except OSError:
        inode = 0
    return Checkout(root, main, git and _origin(git), git and fingerprint(git), inode)


def repository(folder: str) -> tuple[str, str | None]:
    """The top of the working tree, and the Git folder that all its worktrees share.

    Outside a repository, that is the folder itself and None.
    """
    root = folder
    while not os.path.exists(git := os.path.join(root, ".git")):
        if root == os.path.dirname(root):
            return folder, None
        root = os.path.dirname(root)
    if os.path.isfile(git):
        git = os.path.join(root, _text(git).removeprefix("gitdir:").strip())
    return root, os.path.realpath(os.path.join(git, _text(os.path.join(git, "commondir")).strip()))


def superproject(root: str) -> tuple[str, str] | None:
    """The `repository` that has the working tree at `root` as a submodule, if any."""
    outer, git = repository(os.path.dirname(root))
    if not git or not (modules := _text(os.path.join(outer, ".gitmodules"))):
        return None
    paths = re.findall(r"^[ \t]*path[ \t]*=(.+)", modules, re.M | re.I)
    roots = (os.path.realpath(os.path.join(outer, path.strip().strip('"'))) for path in paths)
    return (outer, git) if root in roots else None


class Registry:
    """The checkouts that have been seen, by their `main` folder, each with its project's key."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._path = os.path.join(layout.state, "checkouts.json")
        try:
            stored = read_json(self._path)
        except ValueError:
            stored = {}
        self._entries: dict[str, Any] = {
            folder: entry
            for folder, entry in stored.items()
            if isinstance(entry, dict)
            and isinstance(entry.get("key"), str)
            and all(isinstance(entry.get(name, 0), str | None) for name in ("remote", "clone"))
        }

    def keys_by_folder(self) -> dict[str, str]:
        return {folder: entry["key"] for folder, entry in self._entries.items()}

    def earlier_keys(self, checkout: Checkout) -> list[str]:
        """The keys recorded for this clone, then for this folder, then for this remote."""
        entries = self._entries.values()
        own = [entry for entry in entries if checkout.clone and entry["clone"] == checkout.clone]
        if (here := self._entries.get(checkout.main)) and _is_same(here, checkout):
            own.append(here)
        own += [entry for entry in entries if _has_same_remote(entry, checkout)]
        return [entry["key"] for entry in own]

    def keys_of_clones(self) -> set[str]:
        return {entry["key"] for entry in self._entries.values() if entry["clone"] is not None}

    def moved_away(self, checkout: Checkout) -> list[str]:
        """The keys recorded for folders that are gone, and that `checkout` may be a new name for."""
        parent, name = os.path.split(checkout.main)
        return [
            entry["key"]
            for folder, entry in self._entries.items()
            if not entry["remote"]
            and (
                entry.get("inode") == checkout.inode
                or os.path.basename(entry.get("folder") or folder) == name
                or ("inode" not in entry and os.path.dirname(folder) == parent)
            )
            and not os.path.isdir(folder)
        ]

    def record(self, checkout: Checkout, key: str, *, keep_replaced: bool) -> None:
        """With `keep_replaced`, another clone that was recorded in this folder stays on record."""
        entry = {
            "remote": checkout.remote,
            "clone": checkout.clone,
            "inode": checkout.inode,
            "key": key,
        }
        replaced = self._entries.get(checkout.main)
        if replaced == entry or not os.path.isdir(self._layout.state):
            return
        if replaced and keep_replaced and not _is_same(replaced, checkout):
            # That clone may have been moved, and must find its project when it is seen again.
            name = f"{checkout.main}#{replaced['clone']}"
            self._entries[name] = {**replaced, "folder": checkout.main}
        self._entries[checkout.main] = entry
        with contextlib.suppress(OSError):  # the next call tries again
            write_json(self._path, self._entries)


def _is_same(entry: dict[str, Any], checkout: Checkout) -> bool:
    """Whether the checkout that was recorded in a folder is the one that is there now."""
    if entry["clone"] is None or (checkout.clone and checkout.clone == entry["clone"]):
        return True
    if entry["remote"] or checkout.remote:
        return _has_same_remote(entry, checkout)
    if entry["clone"] and checkout.clone:
        # A restored backup has new inodes and the old times.
        return bool(entry["clone"].partition(":")[2] == checkout.clone.partition(":")[2])
    return bool(entry.get("inode", checkout.inode) == checkout.inode)


def _has_same_remote(entry: dict[str, Any], checkout: Checkout) -> bool:
    if not (entry["remote"] and checkout.remote):
        return False
    return git_urls.canonical(entry["remote"]) == git_urls.canonical(checkout.remote)


def remote_urls(git: str) -> dict[str, str]:
    """By name, the URL of each remote."""
    config = _text(os.path.join(git, "config"))
    sections = re.findall(r'^\s*\[remote "(.+)"\]([^\0]*?)(?=^\s*\[|\Z)', config, re.M)
    urls: dict[str, str] = {}
    for name, section in sections:
        if url := re.search(r"^\s*url\s*=\s*(.+)", section, re.M | re.I):
            urls.setdefault(name, url[1].strip().strip('"'))
    return urls


def _origin(git: str) -> str | None:
    url = remote_urls(git).get("origin")
    return None if url is None else git_urls.location(url)


def fingerprint(git: str) -> str:
    """The inode and time of a file that Git writes once, when it creates the clone."""
    try:
        info = os.stat(os.path.join(git, "description"))
    except OSError:
        return ""
    return f"{info.st_ino}:{info.st_mtime_ns}"


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(1 << 20)
    except OSError:
        return ""
