"""The `memark` command line."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

from memark.cli.groups import Root

_DAILY = "setup status add import review list search show edit set trash undo"
_SECTIONS = {
    "Start here": "setup status add import connect review inject",
    "Find and change": "list search show edit set move duplicate merge undo history",
    "Inbox, archive and trash": "accept reject archive trash restore purge retention tombstones",
    "Organise": "folders tags projects topics link",
    "Agents": "session capacity doctor disconnect",
    "Team memory": "share team",
    "Daily logs": "log note reflect maintain",
    "Files": "check migrate rollback compact replace resolve missing backups",
    "Sync and settings": "sync export config location semantic errors",
    "For programs": "op lsp mcp hook",
}
_MODULES = (
    "programs memories history lifecycle review organising.folders organising.tags "
    "organising.projects storage.missing storage.backups search inject sessions storage.files "
    "transfer daily_logs settings hosts sharing team sync setup"
)
"""The modules of `commands`, in the order that they are searched. Costly imports come last."""


@click.group(
    cls=Root,
    daily=_DAILY.split(),
    sections={heading: names.split() for heading, names in _SECTIONS.items()},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Run memark COMMAND --help for details. With --json, a command prints one JSON object.",
)
@click.version_option(package_name="memark", message="memark %(version)s")
def memark() -> None:
    """Long-term memory for coding agents, in Markdown that you own."""


def command_line(wanted: str | None = None) -> click.Group:
    """Load every command, or only as many modules as it takes to find the `wanted` one."""
    for module in _MODULES.split():
        if wanted in memark.commands:
            break
        for found in import_module(f"memark.cli.commands.{module}").COMMANDS:
            memark.add_command(found)
    return memark


def _wanted_command() -> str | None:
    if "_MEMARK_COMPLETE" in os.environ:  # the last word may be an unfinished command's name
        return next(iter(os.environ.get("COMP_WORDS", "").split()[1:-1]), None)
    return next(iter(sys.argv[1:]), None)


def run() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the parent process closed it
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        commands = command_line(_wanted_command())
        # On Windows, click would expand $VAR, ~ and * in text, which can put a secret in a memory.
        commands(prog_name="memark", windows_expand_args=False)
    finally:
        try:
            if not sys.stdout.closed:  # the language server closes it
                sys.stdout.flush()
        except OSError:  # already reported; closing stops Python from repeating it at exit
            with suppress(OSError):
                sys.stdout.close()
