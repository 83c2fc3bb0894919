"""Listing the files of a folder that an import reads, and saying which ones it leaves out."""

import os

from memark.hosts.registry import all_hosts
from memark.messages import tr
from memark.transfer import known_files
from memark.transfer.incoming import too_large

MAX_FILES = 10_000
MAX_ENTRIES = 200_000
"""The most directory entries of any kind that one import looks at."""
MAX_FOLDER_DEPTH = 16

MARKDOWN_ENDINGS = (
    *(".md", ".markdown", ".clinerules", ".windsurfrules"),
    *(ending for host in all_hosts() for ending in host.markdown_endings),
)

_PLAIN_TEXT_ENDINGS = ("", ".txt")


def files_in(top: str, warnings: list[str]) -> dict[str, str]:
    """Map the real path of each file to import to its name, and add to `warnings` for the rest.

    In a tool's rules folder, plain text files count as well as Markdown. A link that leads out of
    `top` is followed only in the user's own rules, since a clone's link could point to any file.
    """
    found: dict[str, str] = {}
    user_places = known_files.user_places()
    pending, visited, looked_at = [(top, 0)], {os.path.realpath(top)}, 0
    while pending:
        folder, depth = pending.pop()
        if depth > MAX_FOLDER_DEPTH:
            raise too_large(tr("{limit} levels of nesting", limit=MAX_FOLDER_DEPTH))
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        if (looked_at := looked_at + len(entries)) > MAX_ENTRIES:
            raise too_large(tr("{limit} files", limit=f"{MAX_ENTRIES:,}"))
        is_users_own = known_files.is_in(folder, user_places)
        has_rules = is_users_own or known_files.is_rules_folder(folder)
        for entry in filter(_is_candidate, entries):
            is_folder = os.path.isdir(entry.path)
            if not is_folder and not _is_text(entry, has_rules):
                if has_rules:
                    warnings.append(not_text(entry.path))
            elif entry.is_symlink() and not (
                is_users_own or entry.path in user_places or known_files.is_within(entry.path, top)
            ):
                warnings.append(
                    tr("{path} links out of the folder, and was left out.", path=entry.path)
                )
            elif not is_folder:
                found.setdefault(os.path.realpath(entry.path), entry.path)
            elif (real := os.path.realpath(entry.path)) not in visited and not _is_alias(
                entry, top
            ):
                visited.add(real)
                pending.append((entry.path, depth + 1))
        if len(found) > MAX_FILES:
            raise too_large(tr("{limit} files", limit=f"{MAX_FILES:,}"))
    return found


def not_text(path: str) -> str:
    return tr("{path} is not a Markdown or plain text file, and was left out.", path=path)


def _is_alias(entry: os.DirEntry[str], top: str) -> bool:
    """Whether a link leads to a folder inside `top`, which is read under its own name."""
    return entry.is_symlink() and known_files.is_within(entry.path, top)


def _is_candidate(entry: os.DirEntry[str]) -> bool:
    is_hidden = entry.name.startswith(".") and entry.name not in known_files.TOOL_FOLDERS
    return not is_hidden and entry.name not in known_files.DEPENDENCY_FOLDERS


def _is_text(entry: os.DirEntry[str], has_rules: bool) -> bool:
    name = entry.name.lower()
    is_plain = has_rules and os.path.splitext(name)[1] in _PLAIN_TEXT_ENDINGS
    return (is_plain or name.endswith(MARKDOWN_ENDINGS)) and os.path.isfile(entry.path)
