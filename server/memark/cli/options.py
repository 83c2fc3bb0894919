"""Options and arguments that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from memark.api.table import OPERATIONS
from memark.cli import completion
from memark.cli.console import Console
from memark.messages import tr

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
ids_argument = click.argument(
    "ids", nargs=-1, required=True, metavar="ID...", shell_complete=completion.ids
)


def choices(operation: str, field: str) -> click.Choice[str]:
    """The type of an option that takes the same values as a field of an operation's request."""
    return click.Choice(OPERATIONS[operation].choices(field))


def trigger_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options for triggers and a guard. One that is not given has the value None."""

    def patterns(flag: str, metavar: str, help: str) -> Callable[[Any], Any]:
        return click.option(
            f"--{flag}",
            f"{flag}s",
            multiple=True,
            metavar=metavar,
            callback=lambda _context, _option, given: given or None,
            help=f"{help} Repeat it for more.",
        )

    options = (
        patterns("path", "GLOB", "Send it when an agent reads or changes a matching file."),
        patterns("command", "WORDS", "Send it when an agent runs a command with these words."),
        patterns("error", "TEXT", "Send it when a command's output contains this text."),
        click.option(
            "--guard",
            type=click.Choice(["ask", "deny", "none"]),
            help="Stop a matching command or file change: ask you first, or refuse it.",
        ),
    )
    for option in reversed(options):
        function = option(function)
    return function


def destination_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that name a folder and a scope, and pass them to the command as `to`."""

    @click.option(
        "--folder",
        help='The folder, which is created if needed. Use "" for no folder.',
        shell_complete=completion.folders,
    )
    @click.option("--project", is_flag=True, help="Put it in the current project.")
    @click.option(
        "--project-key",
        metavar="KEY",
        help="Put it in another project. memark projects lists the keys.",
    )
    @click.option("--global", "everywhere", is_flag=True, help="Make it apply to every project.")
    @functools.wraps(function)
    def run(
        console: Console,
        folder: str | None,
        project: bool,
        project_key: str | None,
        everywhere: bool,
        **others: Any,
    ) -> None:
        if everywhere and (project or project_key):
            raise click.UsageError(
                tr("A memory is either global or belongs to one project, not both.")
            )
        scope = "global" if everywhere else "project" if project else None
        to = {"folder": folder, "scope": scope, "projectKey": project_key}
        function(console, to=to, **others)

    return run
