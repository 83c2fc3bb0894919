"""Path patterns: those of `.gitignore`, with braces.

A pattern is matched one path segment at a time, and `fnmatch` never backtracks over a `*`. The time
is therefore bounded by the product of the two lengths, whatever the pattern.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

MAX_ALTERNATIVES = 64

TOKEN = re.compile(r"\\.|\[[!^]?+\]?+[^\]/]*\]|.", re.S)
"""An escaped character, a class of characters, or any other single character."""


def alternatives(pattern: str) -> list[str]:
    """Expand the braces. Expansion stops once there are more than `MAX_ALTERNATIVES` results."""
    if "{" not in pattern:
        return [pattern]
    expanded: list[str] = []
    pending = [pattern]
    while pending and len(expanded) <= MAX_ALTERNATIVES:
        current = pending.pop()
        if choices := _expand_one_group(current):
            pending += reversed(choices)
        else:
            expanded.append(current)
    return expanded


def standard_globs(patterns: Iterable[str]) -> list[str]:
    """Globs from the root, without braces or commas, for tools that do not know `.gitignore`'s rules.

    Those tools have no exceptions either, so the globs can match more than the patterns do.
    """
    found = []
    for pattern in (pattern for pattern in patterns if not pattern.startswith("!")):
        for glob in alternatives(pattern):
            is_anchored = "/" in glob.rstrip("/") or glob == "**"
            path = "/".join(part for part in glob.split("/") if part not in ("", "."))
            path = ("" if is_anchored else "**/") + path.replace("\\,", ",").replace(",", "?")
            name = path.rpartition("/")[2]
            if not glob.endswith("/") or name == "**":
                found.append(path)
            if name != "**" and (glob.endswith("/") or "." not in name[1:]):
                found.append(f"{path}/**")
    return list(dict.fromkeys(found))


def matches(pattern: str, path: str) -> bool:
    """Whether the pattern matches the path or a folder that it is in. A folder's path ends with `/`."""
    names = [name for name in path.split("/") if name]
    return any(_matches(glob, names, path.endswith("/")) for glob in alternatives(pattern))


def _matches(glob: str, names: list[str], is_folder: bool) -> bool:
    segments = [segment for segment in glob.split("/") if segment not in ("", ".")]
    if not segments:
        return False
    is_anchored = "/" in glob.rstrip("/")
    needs_folder = glob.endswith("/")
    if segments[-1] == "**" and len(segments) > 1:
        # `build/**` also matches the folder itself, because removing it changes what is inside.
        segments, needs_folder = segments[:-1], True
    # Each position is a number of names that the segments so far can match.
    positions = [0] if is_anchored else list(range(len(names)))
    for segment in segments:
        if not positions:
            return False
        if segment == "**":
            positions = list(range(positions[0], len(names) + 1))
        else:
            # Compiling a pattern takes far longer than comparing a plain name.
            is_plain = not any(mark in segment for mark in "*?[\\")
            wildcard = _for_fnmatch(segment)
            positions = [
                position + 1
                for position in positions
                # The first test lets `app/[id]/` match a folder that really has this name.
                if position < len(names)
                and (
                    names[position] == segment
                    or (not is_plain and fnmatchcase(names[position], wildcard))
                )
            ]
    return bool(positions) and (is_folder or not needs_folder or positions[0] < len(names))


def _for_fnmatch(segment: str) -> str:
    """`fnmatch` has no backslash, and negates a class only with `!`."""

    def convert(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith("\\"):
            return f"[{token[-1]}]" if token[-1] in "*?[" else token[-1]
        return "[!" + token[2:] if token.startswith("[^") else token

    return TOKEN.sub(convert, segment) if "\\" in segment or "[^" in segment else segment


def _expand_one_group(pattern: str) -> list[str]:
    """Expand the first group to close. Braces without a comma, as in `{{name}}`, are plain text."""
    open_groups: list[list[int]] = []
    for token in TOKEN.finditer(pattern):
        if token[0] == "{":
            open_groups.append([token.start()])
        elif token[0] in (",", "}") and open_groups:
            open_groups[-1].append(token.start())
            if token[0] == "}" and len(cuts := open_groups.pop()) > 2:
                before, after = pattern[: cuts[0]], pattern[token.end() :]
                choices = (pattern[cuts[at] + 1 : cuts[at + 1]] for at in range(len(cuts) - 1))
                return [before + choice + after for choice in choices]
    return []
