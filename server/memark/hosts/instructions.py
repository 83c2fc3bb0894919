"""Finding the instruction files that a host loads: by name, as rules, and through includes."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from memark.hosts.base import read_start
from memark.text.types import RULE_PREFIX

_MAX_INCLUDE_DEPTH = 4
_MAX_FILES = 100
CODE_OR_COMMENT = r"""(?msx)
    ^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)  # a fence
    | ^(?:[ ]{4}|\t)[^\n]*               # indented code
    | (?<!`)(`++)[^\n]*?\2               # a code span
    | <!--.*?(?:-->|\Z)"""
_INCLUDE = r"(?<!\S)@(?={first})(\S+\.md)(?!\S)"


def existing(folders: list[str], *names: str) -> list[str]:
    """List the files that have one of these relative paths in one of these folders."""
    paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in names)
    return list(filter(os.path.isfile, paths))


def with_includes(
    files: list[str], within: str | None, first: str = "[A-Za-z0-9._~/-]"
) -> list[str]:
    """Add the files that `files` include as `@path.md`, recursively, if they are `within`.

    `first` matches the characters with which the host lets an included path start.
    """
    found, level = list(files), files
    for _ in range(_MAX_INCLUDE_DEPTH):
        named = dict.fromkeys(path for file in level for path in _includes(file, first))
        level = [path for path in named if path not in found and is_within(path, within)]
        level = list(filter(os.path.isfile, level))[: max(0, _MAX_FILES - len(found))]
        found += level
    return found


def rules(folder: str, ending: str) -> Iterator[tuple[str, dict[str, object]]]:
    """Yield each file below `folder` that has this ending and was not exported, with its front matter."""
    paths = (
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.endswith(ending) and not name.startswith(RULE_PREFIX)
    )
    for path in sorted(paths)[:_MAX_FILES]:
        from memark.text import front_matter

        if os.path.isfile(path):
            yield path, front_matter.read(read_start(path))


def exported_rules(folders: list[str], place: str, ending: str) -> Iterator[str]:
    """Yield the exported path rules at `place` in these folders. A host may not follow a link."""
    for folder in folders:
        parent = os.path.join(folder, *place.split("/"))
        if os.path.isdir(parent) and is_within(parent, folder):
            with suppress(OSError), os.scandir(parent) as entries:
                yield from sorted(
                    entry.path
                    for entry in entries
                    if entry.name.startswith(RULE_PREFIX)
                    and entry.name.endswith(ending)
                    and entry.is_file(follow_symlinks=False)
                )


def claude_rules(folder: str) -> list[str]:
    """List the rules in a `.claude` folder that are not limited to certain paths."""
    found = rules(os.path.join(folder, "rules"), ".md")
    return [path for path, header in found if "paths" not in header]


def is_within(path: str, folder: str | None) -> bool:
    return not folder or os.path.realpath(path).startswith(os.path.realpath(folder) + os.sep)


def _includes(file: str, first: str) -> list[str]:
    text = read_start(file).decode("utf-8-sig", "replace")
    if "@" not in text or "\0" in text:
        return []
    folder = os.path.dirname(os.path.realpath(file))
    names = re.findall(_INCLUDE.format(first=first), re.sub(CODE_OR_COMMENT, "`", text))
    return [os.path.normpath(os.path.join(folder, os.path.expanduser(name))) for name in names]
