"""What a tool call does: the commands that it runs, and the files that it reads or changes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from memark.hosts.tool_calls import ToolCall
from memark.store.checkouts import repository
from memark.store.layout import Layout
from memark.text.shell.words import UNKNOWN, Command, Glob, in_folder, program_name
from memark.tuples import NamedTuple

if TYPE_CHECKING:
    from memark.text.shell.git_commands import Listing

MAX_FILES = 5000
"""How many files are looked at in a folder that is removed, or for a pattern with `**`."""
_MAX_SEARCHED_BYTES = 1 << 20
"""A larger file is taken to contain what a search looks for."""
_GIT_SECONDS = 3

_DISPOSABLE = frozenset(
    (".git", "node_modules", ".venv", "venv", "__pycache__", "dist", "build", "target", ".next")
)
"""Removing one of these is routine, and they hold copies of files that a pattern may be about."""


class File(NamedTuple):
    path: str
    """Absolute, without `..`. A file that is reached through a link is listed under both paths."""
    changes: bool
    removes: bool = False


class FolderChange(NamedTuple):
    """A change to files in a folder that the call does not name. Only guards need to list them."""

    folder: str
    files: Callable[[], list[str]]


class Actions(NamedTuple):
    commands: list[Sequence[str]]
    files: list[File]
    folder_changes: Sequence[FolderChange] = ()


def actions_of(call: ToolCall) -> Actions:
    files = [
        file
        for use, paths in (("read", call.reads), ("write", call.writes), ("remove", call.removes))
        for path in paths
        for file in _resolved(os.path.join(call.folder, os.path.expanduser(path)), use)
    ]
    if not call.command:
        return Actions([], files)
    from memark.text.shell.lines import commands_in

    commands = commands_in(call.command, call.folder, repository(call.folder)[0], os.environ)
    changes: list[FolderChange] = []
    for command in commands:
        files += _files_of(command, changes)
        if command.words and program_name(command.words[0]) == "git":
            changes += _discarded_by(command)
    return Actions([command.words for command in commands], list(dict.fromkeys(files)), changes)


def _files_of(command: Command, changes: list[FolderChange]) -> Iterator[File]:
    """The files that a command names. What it changes below them is added to `changes`."""
    from memark.text.shell.files import files_of

    folder = command.folder or ""
    for path, use, sources in files_of(command):
        if use == "mention" and not os.path.isfile(path):
            continue
        if sources and (path.endswith("/") or os.path.isdir(path)):
            origins = [
                found.rstrip("/")
                for source in sources
                for found in _matching(in_folder(folder, source), folder)
            ]
            targets = [os.path.join(path, os.path.basename(origin)) for origin in origins]
            changes += [
                FolderChange(target, partial(_replaced, origin, target))
                for origin, target in zip(origins, targets, strict=True)
                if use == "copy" and os.path.isdir(target)
            ]
        elif use == "overwrite":
            targets = list(filter(os.path.lexists, _matching(path, folder)))
        else:
            targets = [path] if use in ("mention", "read") else _matching(path, folder)
        for target in targets:
            yield from _resolved(target, use)
            if use == "recurse" and os.path.isdir(target):
                changes.append(FolderChange(target, partial(files_below, target)))


def _replaced(source: str, target: str) -> list[str]:
    """The files in the folder `target` that a copy of the folder `source` replaces."""
    return list(
        filter(os.path.isfile, (target + path[len(source) :] for path in files_below(source)))
    )


def _discarded_by(command: Command) -> list[FolderChange]:
    from memark.text.shell.git_commands import discarded_by, read_git

    git = read_git(command.words[1:])
    folder = os.path.join(command.folder or "", git.folder)
    listings = discarded_by(git) if os.path.isabs(folder) and UNKNOWN not in folder else []
    return [FolderChange(folder, partial(_listed_by_git, folder, listing)) for listing in listings]


def _listed_by_git(folder: str, listing: "Listing") -> list[str]:
    from memark.store.git import git_bytes

    root, files = repository(os.path.realpath(folder))[0], list[str]()
    for name in git_bytes(folder, *listing.arguments, seconds=_GIT_SECONDS).split(b"\0")[:-1]:
        path = os.path.join(root, os.fsdecode(name).rstrip("/"))
        if len(files) > MAX_FILES:
            break
        if not name.endswith(b"/"):
            files.append(path)
        elif listing.includes_folders:
            files += [path, *files_below(path)]
    return files


def files_below(folder: str) -> list[str]:
    """The first `MAX_FILES` files and folders, nearest first. Links are not followed."""
    is_skipped = os.path.islink(folder) or os.path.basename(folder) in _DISPOSABLE
    return [] if is_skipped else list(islice(_walk(folder), MAX_FILES))


class Place(NamedTuple):
    relative: str
    """From the root of the checkout, with forward slashes. A folder's ends with one."""
    is_in_project: bool
    """If false, the file is in another repository, where only global memories apply."""


class Checkouts:
    """Finds the checkout that a path is in, for a session of `project` that started in `folder`."""

    def __init__(self, layout: Layout, project: str | None, folder: str) -> None:
        self._layout, self._project = layout, project
        self._folder = os.path.realpath(folder)
        self._git = repository(self._folder)[1]
        self._root_of = cache(self._find_root)

    def place(self, path: str) -> Place | None:
        is_folder = os.path.isdir(path)
        found = self._root_of(path if is_folder else os.path.dirname(path))
        if found is None:
            return None
        relative = path[len(found[0]) :].replace(os.sep, "/").strip("/")
        return Place(relative + "/" * is_folder, found[1])

    def _find_root(self, folder: str) -> tuple[str, bool] | None:
        """The innermost checkout of the project, which can be a worktree inside another."""
        folders = [folder]
        while (parent := os.path.dirname(folders[-1])) != folders[-1]:
            folders.append(parent)
        roots = [root for root in folders if os.path.exists(os.path.join(root, ".git"))]
        for root in roots:
            if repository(root)[1] == self._git or (
                self._project and self._project_at(root)[0] == self._project
            ):
                return root, True
        if self._git is None:
            own = self._project_at(self._folder)[1] if self._project or not roots else None
            for root in folders:
                if os.path.realpath(root) == own:
                    return root, True
        return (roots[0], False) if roots else None

    def _project_at(self, folder: str) -> tuple[str | None, str]:
        """The key and the root of a folder's project."""
        from memark.store.projects import project_at  # not needed within the session's own clone

        project = project_at(self._layout, folder)
        return (project.key, project.root or folder) if project else (None, folder)


def _resolved(path: str, use: str) -> Iterator[File]:
    parent, name = os.path.split(path)
    # Removing a link leaves its target as it is.
    keeps_link = use == "remove" and name not in ("", ".", "..")
    real = os.path.join(os.path.realpath(parent), name) if keeps_link else os.path.realpath(path)
    plain = os.path.abspath(path)
    # After a link, `..` leads somewhere else than it seems to.
    is_same = plain != real and os.path.realpath(plain) == os.path.realpath(real)
    for found in (real, plain) if is_same else (real,):
        yield File(found, use not in ("mention", "read"), use == "remove")


def _matching(path: str, folder: str) -> list[str]:
    """What a word expands to in `folder`. Without a match, `**` gives nothing, as `find` would."""
    if not isinstance(path, Glob):
        return [path]
    import glob

    start, recurses, name = path.partition("/**/")
    if recurses:
        tops = [start] if os.path.exists(start) else glob.glob(start)
        below = (
            found
            for top in tops
            for found in (files_below(top.rstrip("/")) if os.path.isdir(top) else [top])
        )
        matches = [found for found in below if fnmatchcase(found, f"*/{name}")]
    else:
        matches = list(islice(glob.iglob(path), MAX_FILES)) or [str(path)]
    return [found for found in matches if _is_listed(found, path, folder)]


def _is_listed(path: str, search: Glob, folder: str) -> bool:
    printed = path.removeprefix(os.path.join(folder, ""))
    spellings = (printed, f"{printed}/", printed.removeprefix("./"))
    if any(fnmatchcase(text, pattern) for pattern in search.excluded for text in spellings):
        return False
    if not search.text:
        return True
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        data = file.read(_MAX_SEARCHED_BYTES)
    return len(data) == _MAX_SEARCHED_BYTES or search.text.lower().encode() in data.lower()


def _walk(top: str) -> Iterator[str]:
    pending = deque([top])
    while pending:
        try:
            with os.scandir(pending.popleft()) as entries:
                for entry in entries:
                    if entry.name not in _DISPOSABLE:
                        yield entry.path
                        if entry.is_dir(follow_symlinks=False):
                            pending.append(entry.path)
        except OSError:
            continue
