"""Patterns for the files that a search lists, which another command may then change."""

import re
from collections.abc import Sequence
from itertools import pairwise

from memark.text.shell.words import Glob, program_name, read_arguments

SEARCH_OPTIONS = (
    *("-e", "-f", "-A", "-B", "-C", "-m", "-g", "-t", "--regexp", "--glob", "--type"),
    *("--include", "--exclude", "--exclude-dir"),
)
"""The options of `grep` and its like that take a value."""
_MAX_PATTERNS = 20


def found_by(words: Sequence[str]) -> list[Glob]:
    """What `find` finds. Of its tests, only those of names and excluded paths are applied."""
    end = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), None)
    names, excluded = [], []
    is_skipping = "-o" in words  # without it, what is pruned is also acted on
    for before, test, value, after in zip(
        words, words[1:], words[2:], [*words[3:], ""], strict=False
    ):
        if test not in ("-name", "-iname", "-path", "-ipath"):
            continue
        pattern = f"*/{value}" if "name" in test else value
        if before in ("!", "-not"):
            excluded.append(pattern)
        elif after == "-prune" and is_skipping:
            excluded += [pattern, f"{pattern}/*"]
        elif "name" in test:
            names.append(value)
    between = "/" if ("-maxdepth", "1") in pairwise(words) else "/**/"
    return _patterns(words[1:end], between, names, excluded)


def listed_by_grep(words: Sequence[str]) -> Sequence[str]:
    """What `grep`, `rg` or `git grep` lists, given the words from `grep` or `rg` on."""
    arguments = read_arguments(words[1:], SEARCH_OPTIONS)
    given = arguments.all("-e", "--regexp")
    patterns, places = given or arguments.operands[:1], arguments.operands[not given :]
    is_recursive = program_name(words[0]) != "grep" or arguments.has("-r", "-R", "--recursive")
    if not (is_recursive and arguments.has("-l", "--files-with-matches")):
        return places
    globs = arguments.all("-g", "--glob")
    names = arguments.all("--include") + [glob for glob in globs if glob[:1] != "!"]
    left_out = arguments.all("--exclude", "--exclude-dir")
    left_out += [glob[1:].removeprefix("**/") for glob in globs if glob[:1] == "!"]
    excluded = [
        f"{above}{name.rstrip('/')}{below}"
        for name in left_out
        for above in ("", "*/")
        for below in ("", "/*")
    ]
    text = "|".join(patterns).replace("\\b", "")
    is_plain = re.fullmatch(r"[\w @/:=-]+", text, re.A) and not arguments.has("-v")
    return _patterns(places, "/**/", names, excluded, text if is_plain else "")


def listed_by_git(pathspecs: Sequence[str]) -> list[Glob]:
    """What `git ls-files` lists, and also the files beside those that Git does not track."""
    return [Glob(f"./**/{spec}" if "*" in spec else f"{spec}/**/*") for spec in pathspecs or ["."]]


def _patterns(
    folders: Sequence[str], between: str, names: list[str], excluded: list[str], text: str = ""
) -> list[Glob]:
    if len(names) * len(folders) > _MAX_PATTERNS:
        names = []
    return [
        Glob(folder + between + name, excluded[: 4 * _MAX_PATTERNS], text)
        for folder in folders or ["."]
        for name in names or ["*"]
    ]
