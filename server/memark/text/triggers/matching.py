"""Finding the pattern that a path, a command or an error matches. The hook imports this module.

The patterns must be valid, as those of `Entry.when` are.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from memark.text.triggers import globs
from memark.text.types import When

_WINDOWS_SUFFIXES = (".exe", ".cmd", ".bat")
_MAX_PATTERN_LETTERS, _MAX_ARGUMENT_LETTERS = 3, 4
"""With more letters after one dash, a word is taken for a long option, such as `-delete`."""


def match_path(patterns: Sequence[str], path: str, *, ignore_case: bool = False) -> str | None:
    """The last pattern that matches, or None if there is none or it is an exception (`!`).

    `path` starts at the root of the checkout and has forward slashes. A folder's ends with `/`.
    """
    path = _composed(path.casefold() if ignore_case else path)
    for pattern in reversed(patterns):
        glob = _composed(pattern.casefold() if ignore_case else pattern)
        if globs.matches(glob.removeprefix("!"), path):
            return None if pattern.startswith("!") else pattern
    return None


def match_command(patterns: Sequence[str], words: Sequence[str]) -> str | None:
    """The first pattern that matches one simple command, given as its unquoted words."""
    for pattern in patterns if words else ():
        program, *wanted = command_words(pattern)
        if _is_program(program, words[0]) and _has_arguments(wanted, words[1:]):
            return pattern
    return None


def match_error(patterns: Sequence[str], text: str) -> str | None:
    """The first pattern that a command's output or a prompt contains."""
    text = _folded_once(text) if patterns else ""
    return next((pattern for pattern in patterns if _fits(f"*{folded(pattern)}*", text)), None)


def command_words(pattern: str) -> list[str]:
    """Quotes keep a word with spaces together. Raises ValueError if one is not closed."""
    if "'" not in pattern and '"' not in pattern:
        return pattern.split()
    import shlex  # few patterns need it

    return shlex.split(pattern)


def folded(text: str) -> str:
    """The text in lower case, without terminal colours, and with spaces only between ASCII words."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;?]*+[A-Za-z]", "", text)
    text = " ".join(_composed(text.casefold()).split())
    return re.sub(r" (?:(?<![a-z0-9] )|(?![a-z0-9]))", "", text) if " " in text else text


def keywords(when: When) -> dict[str, list[str]]:
    """By kind of trigger, words of which any matching text contains at least one, once folded."""
    return {
        kind: sorted({words[0] if words else "" for words in patterns})
        for kind, patterns in required_words(when).items()
    }


def required_words(when: When) -> dict[str, list[tuple[str, ...]]]:
    """By kind, and for each pattern, the words that a matching text contains, the longest first.

    The index stores them, so that the hook reads only the few patterns that may match.
    """
    literals = {
        "paths": [
            "".join(token if len(token) == 1 else "*" for token in globs.TOKEN.findall(glob))
            for pattern in when.paths
            if not pattern.startswith("!")
            for glob in globs.alternatives(pattern)
        ],
        "commands": [
            "*".join([_program_path(program), *map(_literal, arguments)])
            for program, *arguments in map(command_words, when.commands)
        ],
        "errors": list(when.errors),
    }
    return {
        kind: [
            tuple(sorted(re.findall(r"\w+", folded(text)), key=len, reverse=True)) for text in texts
        ]
        for kind, texts in literals.items()
        if texts
    }


def _literal(word: str) -> str:
    return "*".join(_short_options(word, _MAX_PATTERN_LETTERS)) or word


def _has_arguments(wanted: Sequence[str], arguments: Sequence[str]) -> bool:
    """In that order. `-rf` is also `-f -r`, and `--env prod` is also `--env=prod`."""
    spellings = []
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        spellings.append(argument)
        if argument.startswith("--") and "=" in argument:
            spellings += argument.split("=", 1)
        elif argument.startswith("--") and any(word.startswith(f"{argument}=") for word in wanted):
            spellings.append(f"{argument}={following}")
    start = 0
    for word in wanted:
        places = range(start, len(spellings))
        if letters := _short_options(word, _MAX_PATTERN_LETTERS):
            given = {at: _short_options(spellings[at], _MAX_ARGUMENT_LETTERS) for at in places}
            found = [next((at for at in places if letter in given[at]), -1) for letter in letters]
            start = min(found)  # the next word may be an option in the same argument
        else:
            start = next((at + 1 for at in places if _fits(word, spellings[at])), -1)
        if start < 0:
            return False
    return True


def _short_options(word: str, limit: int) -> str:
    letters = word[1:]
    return letters if word[:1] == "-" and letters.isalpha() and len(letters) <= limit else ""


def _is_program(pattern: str, word: str) -> bool:
    """`deploy.sh` and `scripts/deploy.sh` both match `./scripts/deploy.sh`."""
    wanted = _program_path(pattern)
    names = _program_path(word).split("/")
    if wanted in ("python", "pip"):  # also `pip3` and `python3.12`
        return names[-1].rstrip("0123456789.") == wanted
    return _fits(wanted, "/".join(names[-wanted.count("/") - 1 :]))


def _program_path(word: str) -> str:
    path = word.replace("\\", "/").removeprefix("./")
    return path[:-4] if path.lower().endswith(_WINDOWS_SUFFIXES) else path


def _fits(pattern: str, text: str) -> bool:
    """Whether all of the text matches a pattern whose only wildcard is `*`."""
    if "*" not in pattern:
        return pattern == text
    first, *middle, last = pattern.split("*")
    if not text.startswith(first):
        return False
    position = len(first)
    for part in middle:
        if (found := text.find(part, position)) < 0:
            return False
        position = found + len(part)
    return text.endswith(last, position)


def _composed(text: str) -> str:
    """macOS may spell an accented letter as two characters."""
    if text.isascii():
        return text
    import unicodedata  # most text does not need it

    return unicodedata.normalize("NFC", text)


_folded_once = lru_cache(maxsize=1)(folded)
