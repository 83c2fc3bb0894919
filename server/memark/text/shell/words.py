"""The words of a simple command, and its options."""

import os
from collections.abc import Collection, Sequence

from memark.tuples import NamedTuple

UNKNOWN = "\0"
"""Stands for a part of a word that is known only when the line runs."""
MAX_PATH_CHARS = 4096
"""A longer word is data, such as an encoded image."""


class Glob(str):
    """A word with wildcards that the shell expands, or a pattern for the files that a search lists."""

    excluded: Sequence[str]
    """Patterns for the paths that the search leaves out, from the folder that it runs in."""
    text: str
    """What each file that it lists contains."""

    def __new__(cls, pattern: str, excluded: Sequence[str] = (), text: str = "") -> "Glob":
        glob = super().__new__(cls, pattern)
        glob.excluded, glob.text = excluded, text
        return glob


class Command(NamedTuple):
    """A simple command. One inside a wrapper, such as `sudo`, is also a command of its own."""

    words: Sequence[str]
    """Without quotes. Empty for a redirection that belongs to no simple command."""
    folder: str | None
    """Where it runs, or None after a `cd` to an unknown place."""
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    """The files that its output is redirected to."""
    stdin: str = ""
    is_wrapper: bool = False


class Arguments(NamedTuple):
    options: list[tuple[str, str]]
    """Each option, with its value or "". `-rf` gives `-r` and `-f`."""
    operands: list[str]

    def all(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]

    def has(self, *names: str) -> bool:
        return bool(self.all(*names))

    def value(self, *names: str) -> str | None:
        return next(reversed(self.all(*names)), None)


def in_folder(folder: str, word: str) -> str:
    """A word as a path, which is a `Glob` if the word is one. An unknown part becomes `_`."""
    path = os.path.join(folder, word.replace(UNKNOWN, "_"))
    return Glob(path, word.excluded, word.text) if isinstance(word, Glob) else path


def program_name(word: str) -> str:
    """`/usr/bin/Git.exe` gives `git`."""
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def read_arguments(
    words: Sequence[str], with_value: Collection[str] = (), *, stop_at_operand: bool = False
) -> Arguments:
    """Read the words after a program's name, of which the options in `with_value` take a value."""
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            operands += rest
        elif not word.startswith("-") or word == "-":
            operands += [word, *rest] if stop_at_operand else [word]
        elif word in with_value:
            options.append((word, next(rest, "")))
        elif word.startswith("--"):
            name, _, value = word.partition("=")
            options.append((name, value))
        else:
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in with_value:
                    options.append((f"-{letter}", word[end:] or next(rest, "")))
                    break
                options.append((f"-{letter}", ""))
    return Arguments(options, operands)
