"""When another tool applies a rule file: always, to some paths, when it seems relevant, or on request."""

import re
from typing import Literal, NamedTuple

from memark.hosts.registry import all_hosts
from memark.text.triggers import validation
from memark.transfer import known_files
from memark.transfer.incoming import shorten
from memark.transfer.readers import header as fields

_Mode = Literal["always", "paths", "described", "manual"]

_PATH_KEYS = (
    *dict.fromkeys(host.globs_key for host in all_hosts() if host.globs_key),
    "fileMatchPattern",
)
"""The last is Kiro's. Windsurf and Cline use the same keys as hosts do."""
_OPTIONAL_ENDINGS = tuple(filter(None, (host.optional_rule_ending for host in all_hosts())))
_MODES: dict[tuple[str, str], _Mode] = {
    ("alwaysApply", "true"): "always",
    # Windsurf
    ("trigger", "always_on"): "always",
    ("trigger", "model_decision"): "described",
    ("trigger", "manual"): "manual",
    # Kiro
    ("inclusion", "always"): "always",
    ("inclusion", "auto"): "described",
    ("inclusion", "manual"): "manual",
}
_ALL_FILES = {"*", "**", "**/*"}
_MAX_DESCRIPTION_CHARS = 500


class Condition(NamedTuple):
    paths: tuple[str, ...] = ()
    """Valid path triggers."""
    other_paths: tuple[str, ...] = ()
    """All of the patterns, if they cannot all be triggers. They are then kept in words."""
    description: str = ""
    """Set if the model decides from this text whether the rule applies."""
    manual: bool = False


def condition_of(header: str, path: str | None) -> Condition:
    items = [item for key in _PATH_KEYS for item in fields.items(header, key)]
    patterns = [pattern for item in items for pattern in _patterns_in(item)]
    description = " ".join(" ".join(fields.lines(header, "description")).split())
    mode = _mode(header, path or "", bool(patterns))
    if mode == "manual" or (mode == "described" and not description):
        return Condition(manual=True)
    has_exception = any(pattern.startswith("!") for pattern in patterns)
    if mode != "paths" or (_ALL_FILES & set(patterns) and not has_exception):
        patterns = []
    if folder := path and known_files.governed_folder(path):
        patterns = [_within(folder, pattern) for pattern in patterns or ["**"]]
    elif validation.only_exceptions(tuple(patterns)):
        patterns.insert(0, "**")
    paths = tuple(dict.fromkeys(patterns))
    description = shorten(description, _MAX_DESCRIPTION_CHARS) if mode == "described" else ""
    if validation.are_valid("paths", paths):
        return Condition(paths, (), description)
    return Condition((), paths, description)


def _patterns_in(item: str) -> list[str]:
    """Taken as one pattern, `*.ts; *.tsx` or `*.@(ts|tsx)` would never match a file."""
    item = re.sub(
        r"@\(([^()|]*\|[^()]*)\)", lambda group: "{" + group[1].replace("|", ",") + "}", item
    )
    parts = re.split(r"[;|，、] ?| (?=\*)", item)
    return parts if all("*" in part for part in parts) and "{" not in item else [item]


def _mode(header: str, path: str, has_patterns: bool) -> _Mode:
    for (key, value), mode in _MODES.items():
        if fields.word(header, key) == value:
            return mode
    if has_patterns:
        return "paths"
    # In any other file without patterns, a description is only a summary.
    is_optional = (
        (header and path.lower().endswith(_OPTIONAL_ENDINGS))
        or fields.has(header, "alwaysApply")
        or fields.word(header, "trigger") == "glob"
        or fields.word(header, "inclusion") == "filematch"
    )
    return "described" if is_optional else "always"


def _within(folder: str, pattern: str) -> str:
    """A pattern of a rule in a subfolder, as seen from the root of the repository."""
    sign, glob = "!" * pattern.startswith("!"), pattern.removeprefix("!")
    if glob.startswith(f"{folder}/"):
        return pattern
    depth = "" if "/" in glob.rstrip("/") or glob == "**" else "**/"
    literal = re.sub(r"^!|[*?\[{}]", r"\\\g<0>", folder)
    return f"{sign}{literal}/{depth}{glob.removeprefix('./').lstrip('/')}"
