"""The words of a simple command, and its options."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

UNKNOWN = "\0"
"""Stands for a part of a word that is known only when the line runs."""


class Glob(str):
    """A word with wildcards that the shell expands."""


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
    options: dict[str, str]
    """Each option, with its value or "". `-rf` gives `-r` and `-f`."""
    operands: list[str]

    def value(self, *names: str) -> str | None:
        return next((self.options[name] for name in names if name in self.options), None)


def program_name(word: str) -> str:
    """`/usr/bin/Git.exe` gives `git`."""
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def read_arguments(
    words: Sequence[str], with_value: Collection[str] = (), *, stop_at_operand: bool = False
) -> Arguments:
    """Read the words after a program's name, of which the options in `with_value` take a value."""
    options: dict[str, str] = {}
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            operands += rest
        elif not word.startswith("-") or word == "-":
            operands += [word, *rest] if stop_at_operand else [word]
        elif word in with_value:
            options[word] = next(rest, "")
        elif word.startswith("--"):
            name, _, options[name] = word.partition("=")
        else:
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in with_value:
                    options[f"-{letter}"] = word[end:] or next(rest, "")
                    break
                options[f"-{letter}"] = ""
    return Arguments(options, operands)
