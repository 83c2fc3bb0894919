"""Where other tools keep their files, and whose memory a file therefore holds."""

import glob
import os
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath

from memark.hosts.base import in_home
from memark.hosts.registry import all_hosts
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.store.projects import Project
from memark.transfer.incoming import Kind

IN_ANY_FOLDER = tuple(dict.fromkeys(name for host in all_hosts() for name in host.nested_files))
"""Instruction files, and folders of them, that apply to the folder that holds them."""
IN_A_PROJECT = (
    *IN_ANY_FOLDER,
    "MEMORY.md",
    *(name for host in all_hosts() for name in host.project_files),
    # The files of tools that are not hosts:
    ".clinerules",
    ".kiro/steering",
    ".windsurfrules",
    ".windsurf/rules",
    ".serena/memories",
    "memory-bank",
    "memory.jsonl",
)
TOOL_FOLDERS = {name.partition("/")[0] for name in IN_A_PROJECT if name.startswith(".")}
DEPENDENCY_FOLDERS = {"node_modules", "site-packages", "__pycache__"}

_MANIFESTS = (
    "package.json",
    "pyproject.toml",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
)
_SERVER_MEMORY = "_npx/*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json*"


def on_this_machine() -> list[str]:
    """The places outside a project where other tools keep memory. Some may not exist."""
    home = os.path.expanduser("~")
    npm_caches = (os.path.join(home, ".npm"), os.path.join(home, "AppData", "Local", "npm-cache"))
    return [
        *(
            path
            for host in all_hosts()
            for pattern in host.user_files()
            for path in _matching(host.home(), pattern)
        ),
        *_other_tools_folders(),
        *filter(None, [os.environ.get("MEMORY_FILE_PATH")]),
        *(path for cache in npm_caches for path in _matching(cache, _SERVER_MEMORY)),
    ]


def user_places() -> list[str]:
    """List the files and folders that hold memory for all of the user's projects.

    Each is listed as it is named and as it resolves, since it may link into a dotfiles repository.
    """
    names = ((host, name) for host in all_hosts() for name in host.user_files() if "*" not in name)
    return _both_spellings(
        [*(os.path.join(host.home(), name) for host, name in names), *_other_tools_folders()]
    )


def is_in(path: str, places: Iterable[str]) -> bool:
    """Whether a path, as it is named or as it resolves, is one of these places or inside one."""
    spellings = [os.path.normcase(os.path.join(name, "")) for name in _both_spellings([path])]
    prefixes = tuple(os.path.normcase(os.path.join(place, "")) for place in places)
    return any(name.startswith(prefixes) for name in spellings)


def may_come_from_a_clone(path: str) -> bool:
    """Whether a file or folder is in a repository, so that somebody else may have written it."""
    in_repository = repository_of(path) or repository_of(os.path.dirname(path))
    return bool(in_repository) and not is_in(path, user_places())


def is_rules_folder(folder: str) -> bool:
    """Whether a folder is, or is inside, one where a tool keeps its rules or its memory."""
    name = os.path.join(folder, "").replace(os.sep, "/")
    return any(f"/{known}/" in name for known in IN_A_PROJECT)


def dsh_folders() -> list[str]:
    """List the folders where DSH's memory plug-ins keep their libraries."""
    profile = os.environ.get("DSH_PROFILE_DIR")
    homes = (
        os.environ.get("DSH_HOME"),
        profile and os.path.join(profile, "..", ".."),
        os.path.expanduser("~/.dsh"),
    )
    return list(
        dict.fromkeys(os.path.abspath(os.path.join(home, "memory")) for home in homes if home)
    )


def kind_of(path: str) -> Kind:
    """The tool that a Markdown file or a folder of them belongs to."""
    parts = path.lower().split(os.sep)
    # Hosts are asked from the last to the first, whose folder can hold whole worktrees.
    kinds = (host.import_kind for host in reversed(all_hosts()) if host.owns_file(parts))
    return next(kinds, "markdown")


def is_instruction_file(path: str) -> bool:
    """Whether agents read this file as instructions, so that it is never taken for an export."""
    name = os.path.basename(path)
    if name.lower() == "memory.md":  # also a likely name for an export
        return name == "MEMORY.md" and bool(repository_of(os.path.dirname(path)))
    names = {known.rpartition("/")[2].lower() for known in IN_A_PROJECT}
    return name.lower() in names or kind_of(path) != "markdown"


def governed_folder(path: str) -> str:
    """The subfolder of a repository that an instruction file is about. Empty for the whole of it."""
    folder, name = os.path.split(path)
    is_nested = name.lower() in map(str.lower, IN_ANY_FOLDER) or nested_source(path) != path
    root = is_nested and repository_of(folder)
    if not root or is_in(path, user_places()):
        return ""
    parts = PurePath(os.path.realpath(folder)).relative_to(root).parts
    return "/".join(takewhile(lambda part: part not in TOOL_FOLDERS, parts))


def package_of(path: str) -> str:
    """The subfolder of a repository that a file is about: the one that it governs, or its package."""
    if governed := governed_folder(path):
        return governed
    if not may_come_from_a_clone(path) or not (root := repository_of(os.path.dirname(path))):
        return ""
    inner = PurePath(os.path.realpath(os.path.dirname(path))).relative_to(root)
    for folder in (inner, *inner.parents)[:-1]:
        if any(os.path.isfile(os.path.join(root, folder, name)) for name in _MANIFESTS):
            return folder.as_posix()
    return ""


def nested_source(path: str) -> str:
    """Return the folder of `IN_ANY_FOLDER` that a file is in, or else the file itself."""
    for name in IN_ANY_FOLDER:
        above, folder, _ = path.partition(os.sep + os.path.normpath(name) + os.sep)
        if folder:
            return above + folder.rstrip(os.sep)
    return path


def repository_of(folder: str) -> str | None:
    """The top of the Git working tree that a folder is in. A home folder's does not count."""
    home, folder = os.path.realpath(os.path.expanduser("~")), os.path.realpath(folder)
    while folder not in (home, os.path.dirname(folder)):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = os.path.dirname(folder)
    return None


def project_of(library: Library, folder: str) -> Project | None:
    """The project that the files in a folder are about. None if they are about no single one."""
    here = library.project()
    for host in all_hosts():
        if (roots := host.projects_of(folder)) is None:
            continue
        if here and here.root in roots:
            return here
        if len(roots) != 1:
            raise MemarkError(
                "no-project",
                tr(
                    "No single project on this machine fits {path}. Choose whether to import it into this project or globally.",
                    path=folder,
                ),
                command="memark import PATH [--project | --global]",
            )
        return projects.project_at(library.layout, roots[0])
    if _is_in_a_hosts_home(folder):
        return None
    folder, parts = os.path.realpath(folder), os.path.realpath(folder).split(os.sep)
    tool = next((n for n, part in enumerate(parts) if part in TOOL_FOLDERS), None)
    root = repository_of(folder) or (None if tool is None else os.sep.join(parts[:tool]))
    if root is None and here and here.root and is_within(folder, here.root):
        return here
    return projects.project_at(library.layout, root)


def is_within(path: str, folder: str) -> bool:
    inner, outer = (os.path.join(os.path.realpath(name), "") for name in (path, folder))
    return os.path.normcase(inner).startswith(os.path.normcase(outer))


def is_same(one: str, other: str) -> bool:
    return is_within(one, other) and is_within(other, one)


def _other_tools_folders() -> list[str]:
    return [in_home(".kiro", "steering"), *dsh_folders()]


def _is_in_a_hosts_home(folder: str) -> bool:
    homes = (home for host in all_hosts() for home in (host.home(), host.default_home()))
    return is_in(folder, _both_spellings([*homes, in_home(".kiro")]))


def _both_spellings(paths: Iterable[str]) -> list[str]:
    return [spell(path) for path in paths for spell in (os.path.abspath, os.path.realpath)]


def _matching(folder: str, pattern: str) -> list[str]:
    return sorted(map(os.path.normpath, glob.glob(os.path.join(glob.escape(folder), pattern))))
