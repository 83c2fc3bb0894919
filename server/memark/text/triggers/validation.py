"""Checking patterns, and saying what is wrong with one."""

import re
from collections.abc import Iterable

from memark.messages import MemarkError, tr
from memark.text.safety.invisible import find_invisible
from memark.text.triggers import globs
from memark.text.triggers.matching import command_words
from memark.text.types import TRIGGER_KINDS, Guard, TriggerKind, When

MAX_PATTERN_CHARS = 300
MAX_PATTERNS = 50
"""For each kind of trigger."""

_REGEX = re.compile(r"^\^|\\[dsw][+*]|\.\+")
_SHELL_OPERATOR = re.compile(r"(?:^|\s)(?:\|\|?|&&?|\d?>>?|<)(?:\s|$)|&&|;(?:\s|$)|\$\(|`")


def problem(kind: TriggerKind, pattern: str) -> str | None:
    """A sentence that says what is wrong with the pattern, or None if it is valid."""
    if not pattern.strip():
        return tr("The pattern is empty.")
    if len(pattern) > MAX_PATTERN_CHARS:
        return tr("A pattern can have at most {limit} characters.", limit=MAX_PATTERN_CHARS)
    if re.search("[\n\r\x85\u2028\u2029\ud800-\udfff]", pattern) or find_invisible(pattern):
        return tr("A pattern cannot contain line breaks or invisible characters.")
    if _REGEX.search(pattern) or (kind == "errors" and ".*" in pattern):
        return tr("A pattern is not a regular expression. Write plain text, with * for any text.")
    if kind == "paths":
        return _path_problem(pattern)
    return _command_problem(pattern) if kind == "commands" else _error_problem(pattern)


def are_valid(kind: TriggerKind, patterns: tuple[str, ...]) -> bool:
    return not (list_problem(kind, patterns) or any(problem(kind, pattern) for pattern in patterns))


def usable(when: When) -> When:
    """The patterns that take effect. A file that was edited by hand may have others."""
    paths, commands, errors = (
        tuple(pattern for pattern in patterns[:MAX_PATTERNS] if not problem(kind, pattern))
        for kind, patterns in zip(TRIGGER_KINDS, when, strict=True)
    )
    return When(() if only_exceptions(paths) else paths, commands, errors)


def clean_patterns(kind: TriggerKind, patterns: Iterable[str]) -> tuple[str, ...]:
    """Trim the patterns, and drop empty and repeated ones. Raises `bad-trigger`."""
    cleaned = tuple(dict.fromkeys(filter(None, map(str.strip, patterns))))
    if cause := list_problem(kind, cleaned):
        raise MemarkError("bad-trigger", cause)
    for pattern in cleaned:
        if cause := problem(kind, pattern):
            raise MemarkError("bad-trigger", invalid_message(pattern, cause))
    return cleaned


def invalid_message(pattern: str, cause: str) -> str:
    shown = pattern[:60].encode(errors="replace").decode()
    return tr('The trigger "{pattern}" is not valid.', pattern=shown) + " " + cause


def leads_outside() -> str:
    return tr("A path starts at the root of the project, and cannot lead out of it.")


def list_problem(kind: TriggerKind, patterns: tuple[str, ...]) -> str | None:
    """What is wrong with the patterns of one kind taken together."""
    if len(patterns) > MAX_PATTERNS:
        return tr("A memory can have at most {limit} triggers of each kind.", limit=MAX_PATTERNS)
    if kind == "paths" and only_exceptions(patterns):
        return tr("A path that starts with ! is an exception. Put a path to match before it.")
    return None


def guard_problem(when: When, guard: Guard | None) -> str | None:
    if guard and not (when.paths or when.commands):
        return tr("A guard needs a path or a command to stop.")
    return None


def only_exceptions(paths: tuple[str, ...]) -> bool:
    return bool(paths) and all(path.startswith("!") for path in paths)


def _path_problem(pattern: str) -> str | None:
    pattern = pattern.removeprefix("!")
    tokens = globs.TOKEN.findall(pattern)
    if re.match(r"~[/\\]|[A-Za-z]:[/\\]|\$HOME\b", pattern) or ".." in pattern.split("/"):
        return leads_outside()
    if re.search(r"\\(?:\w|\*\*|$)", pattern):
        return tr("Separate folders with /, also on Windows.")
    if "[" in tokens or tokens.count("{") != tokens.count("}"):
        return tr("A bracket or a brace has no partner. Put a backslash before a literal one.")
    if "[[:" in pattern:
        return tr("Named classes are not supported. Write a range, such as [0-9].")
    if len(globs.alternatives(pattern)) > globs.MAX_ALTERNATIVES:
        return tr("The braces give more than {limit} patterns.", limit=globs.MAX_ALTERNATIVES)
    if not pattern.strip("./"):
        return tr("The path names no file. Write ** for all files.")
    return None


def _command_problem(pattern: str) -> str | None:
    try:
        words = command_words(pattern)
    except ValueError:
        return tr("A quote is not closed.")
    if _SHELL_OPERATOR.search(re.sub(r"\"[^\"]*\"|'[^']*'", "_", pattern)):
        return tr("A pattern is one command, without pipes, lists or redirections.")
    if re.match(r"-|\w+=|\$?$", words[0]) or not "".join(words).strip("*"):
        return tr("Start with the name of a program, as in: git push --force")
    return None


def _error_problem(pattern: str) -> str | None:
    # Counting bytes lets a short Chinese word through.
    if len("".join(pattern.replace("*", "").split()).encode()) < 3:
        return tr("The text is so short that almost any output would match. Quote more of it.")
    return None
