"""Finding the trigger that a prompt names. A prompt is prose, so most of its words are neither
paths nor commands: "make sure it is clean" does not name `make clean`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from memark.text.language.word_lists import FILLER_WORDS, GENERAL_WORDS
from memark.text.triggers.matching import command_words, match_command, match_error, match_path
from memark.text.types import TriggerKind, When

_MAX_PATHS = 100
_EXTRA_ARGUMENTS = 4
"""How many other words may stand among a command's arguments in prose."""
_CODE = re.compile(r"`+([^`]+)`")
_PATH = re.compile(r"@\S.*|.*[/\\].*|.*\.[A-Za-z]\w*|[A-Z][a-z]+file|[A-Z]{6,}")
_CLAUSE_END = re.compile(r"[\n`;|&,，。；！？]|[.!?:](?:\s|$)")
_WORD = re.compile(r"[^\s\"'`()<>,;!?\u3000-\u9fff\uff00-\uffef]+")
_VERBS = frozenset([*FILLER_WORDS, *GENERAL_WORDS, "test", "kill", "touch", "sort", "install"])
"""Programs with these names count only in backticks, after "run", or with their arguments."""


class Mentions:
    """The paths, commands and errors in one prompt. `root` is the folder of the checkout."""

    def __init__(self, prompt: str, root: str | None = None) -> None:
        self._prompt = prompt
        self._root = root.replace("\\", "/").rstrip("/") + "/" if root else ""
        self._code = [span.strip() for span in _CODE.findall(prompt)]

    def named(self, when: When) -> tuple[TriggerKind, str] | None:
        """The kind and the pattern of the first trigger that the prompt names."""
        for path in self._paths if when.paths else ():
            if pattern := match_path(when.paths, path):
                return "paths", pattern
        for pattern in when.commands:
            if self._names_command(pattern):
                return "commands", pattern
        pattern = match_error(when.errors, self._prompt)
        return ("errors", pattern) if pattern else None

    @cached_property
    def _paths(self) -> list[str]:
        whole = self._prompt.replace("\\", "/")
        words = _WORD.findall(whole.replace(self._root, "./") if self._root else whole)
        paths = []
        for word in dict.fromkeys(words):
            word = re.sub(r"(?::\d+)+$|#L\d+\S*$", "", word.rstrip(".:"))
            word = re.sub(
                r"^(\*\*?)([^*]+)\1$|^\[(.+)\]$", r"\2\3", word
            )  # emphasis, or a link's text
            if "://" not in word and (word in self._code or _PATH.fullmatch(word)):
                path = word.removeprefix("@").removeprefix("./")
                if path and not path.startswith(("/", "~", "../")):
                    # A name without an extension may be a folder's.
                    paths += [path] if "." in path[-6:] else [path, path.rstrip("/") + "/"]
        return paths[:_MAX_PATHS]

    def _names_command(self, pattern: str) -> bool:
        program, *arguments = command_words(pattern)
        for span in self._code:
            if any(match_command([pattern], words) for _, words in _tails(span, program)):
                return True
        for before, words in _tails(self._prompt, program):
            if not arguments:
                if program not in _VERBS or before in ("run", "$"):
                    return True
            elif _starts_with(words, arguments[0]) and match_command(
                [pattern], words[: 1 + len(arguments) + _EXTRA_ARGUMENTS]
            ):
                return True
        return False


def _tails(text: str, program: str) -> Iterator[tuple[str, list[str]]]:
    """For each place where the program is named, the word before it and the rest of its clause."""
    for clause in _CLAUSE_END.split(text):
        words = _WORD.findall(clause)
        for at, word in enumerate(words):
            if _fits_program(program, word):
                yield (words[at - 1].lower() if at else ""), words[at:]


def _fits_program(program: str, word: str) -> bool:
    return bool(match_command([_quoted(program)], [word]))


def _starts_with(words: Sequence[str], argument: str) -> bool:
    """Whether only options stand between the program and this argument."""
    if argument.startswith("-"):  # prose has no options, so one is evidence enough
        return True
    first = next((word for word in words[1:] if not word.startswith("-")), "")
    return bool(match_command([f"_ {_quoted(argument)}"], ["_", first]))


def _quoted(word: str) -> str:
    if not any(character in word for character in " '\""):
        return word
    import shlex  # few patterns need it

    return shlex.quote(word)
