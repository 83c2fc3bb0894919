"""Writing the commands that start this install of Memark on any PATH, and recognising them."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple

from memark.hosts.base import Host
from memark.store.environment import variable

LIBRARY_VARIABLES = ("MEMARK_DIR", "MEMARK_CONFIG", "XDG_CONFIG_HOME")

NEVER_FAIL = "; exit 0"
"""The end of a command whose failure would block a tool call, as it would once Memark is removed."""

_PROGRAM = re.compile(r"(?:.*[/\\])?memark(?:\.exe)?", re.S | re.I)
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.S)


class Launch(NamedTuple):
    """A command line that starts Memark, with the variables that are set for it."""

    program: tuple[str, ...]
    """The words up to and including `memark`."""
    arguments: tuple[str, ...]
    environment: dict[str, str]


def this_install(*arguments: str) -> Launch:
    # Without -P, a module in the project's folder would be imported in place of Python's or ours.
    return Launch((sys.executable, "-P", "-m", "memark"), arguments, _library_variables())


def hook_command(host: Host, *, windows: bool = os.name == "nt") -> str:
    launch = this_install("hook", host.id)
    program, *rest = *launch.program, *launch.arguments
    if not windows:
        settings = [f"{name}={shlex.quote(value)}" for name, value in launch.environment.items()]
        return " ".join([*settings, shlex.join([program, *rest])])
    program = program.replace("\\", "/")
    if not re.fullmatch(r"[\w:/.-]+", program):
        powershell = "& '" + program.replace("'", "''") + "'"
        program = shlex.quote(program) if host.windows_shell == "bash" else powershell
    return " ".join([program, *rest])


def read_hook(command: object) -> Launch | None:
    """Parse a hook's shell command, if it runs `memark hook` and nothing else."""
    if not isinstance(command, str):
        return None
    lexer = shlex.shlex(
        command.removeprefix("& ").removesuffix(NEVER_FAIL), posix=True, punctuation_chars=True
    )
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        return None
    if any(word and not word.strip("();<>|&") for word in words):
        return None
    environment = {}
    while words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
        environment[assignment[1]] = assignment[2]
        del words[0]
    return parse_launch(words, "hook", environment)


def parse_launch(command: Sequence[object], verb: str, variables: object) -> Launch | None:
    """Parse a command line and its variables from a config, if it runs `memark VERB`."""
    words = [str(word) for word in command]
    given = variables if isinstance(variables, dict) else {}
    for at in range(1, len(words)):
        if words[at] == verb and _PROGRAM.fullmatch(words[at - 1]):
            environment = {name: str(value) for name, value in given.items()}
            return Launch(tuple(words[:at]), tuple(words[at:]), environment)
    return None


def _library_variables() -> dict[str, str]:
    """Collect the variables that locate the library. Hosts do not pass on the shell's."""
    found = {
        f"MEMARK_{name}": os.path.abspath(os.path.expanduser(named[1]))
        for name in ("DIR", "CONFIG")
        if (named := variable(name))
    }
    if folder := os.environ.get("XDG_CONFIG_HOME"):
        found["XDG_CONFIG_HOME"] = folder
    return found
