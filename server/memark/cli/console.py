"""What all commands share: `--json`, asking before a change, errors, and safe output."""

import functools
import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

import click

from memark.api import maintenance
from memark.api.operations.memories import conflicted_files
from memark.api.table import call
from memark.cli.groups import Command, echo_error
from memark.library.library import Library
from memark.messages import MemarkError, tr, use_language, with_command

Json = dict[str, Any]


_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Console:
    """One run of a command."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.library = Library(cwd=working_folder())
        if sys.stderr.isatty():
            self.library.progress = _show_progress

    def call(self, operation: str, /, **arguments: object) -> Json:
        """Run an operation. Arguments are in camel case, and those that are None are left out."""
        return call(
            self.library,
            operation,
            {key: value for key, value in arguments.items() if value is not None},
        )

    def show(self, result: Json, as_text: Callable[[Json], None]) -> None:
        if self.as_json:
            click.echo(json.dumps(result, ensure_ascii=False))
        else:
            as_text(result)

    def confirm(
        self,
        preview: Json,
        describe: Callable[[Json], None],
        apply: Callable[[], Json],
        *,
        yes: bool,
        needed: bool = True,
        closing: Callable[[Json], str | None] = lambda _: None,
    ) -> Json:
        """Show a plan, and apply it if the user agrees. Without a terminal, it is a dry run.

        `describe` is called once: with `yes` for the result, whose `applied` is true, and otherwise
        for the plan. `closing` gives the last line after a change, such as what to do next.
        """
        if yes:
            result = apply()
        elif needed and self.interactive:
            describe(preview)
            if not click.confirm(tr("Go ahead?"), err=True):
                return preview
            result = apply()
            say(closing(result) or tr("Done."), fg="green")
            return result
        else:
            result = preview
        self.show(result, describe)
        if yes and not self.as_json and (last := closing(result)):
            say(last, fg="green")
        if needed and not yes and not self.as_json:
            say(tr("This was a dry run. Add --yes to apply it."), dim=True)
        return result

    def propose(
        self,
        operation: str,
        describe: Callable[[Json], None],
        needed: Callable[[Json], object] = bool,
        /,
        *,
        yes: bool,
        closing: Callable[[Json], str | None] = lambda _: None,
        **arguments: object,
    ) -> None:
        """Call `confirm` for an operation that takes `apply`.

        `needed` tells from the plan whether the operation would change anything.
        """
        preview = {} if yes else self.call(operation, **arguments)
        apply = functools.partial(self.call, operation, **arguments, apply=True)
        is_needed = yes or bool(needed(preview))
        self.confirm(preview, describe, apply, yes=yes, needed=is_needed, closing=closing)

    def warn_of_unread_files(self) -> None:
        """Name the files whose memories may be missing from what was just shown."""
        for path in conflicted_files(self.library):
            message = tr(
                "{path} has a problem, so some of its memories may be left out. Run memark check.",
                path=path,
            )
            say(message, err=True, fg="yellow")
        for file in self.call("missing.list")["files"]:
            message = (
                tr("{path} seems to be cut off. Run memark missing to decide.", path=file["path"])
                if file["cutOff"]
                else tr("{path} is gone or empty. Run memark missing to decide.", path=file["path"])
            )
            say(message, err=True, fg="yellow")

    @property
    def on_screen(self) -> bool:
        """Whether the user reads the output. A script's output stays the same between releases."""
        return not self.as_json and sys.stdout.isatty()

    @property
    def interactive(self) -> bool:
        return self.on_screen and sys.stdin.isatty()


def command(
    name: str | None = None, group: click.Group | None = None
) -> Callable[[Callable[..., None]], click.Command]:
    """Declare a command whose function takes a `Console` first. An error exits with 1."""

    def declare(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def invoke(as_json: bool, **options: object) -> None:
            console = None
            try:
                console = Console(as_json)
                use_language(console.library.settings().language)
                maintenance.purge_expired(console.library)
                function(console, **options)
            except BrokenPipeError:
                raise
            except (MemarkError, OSError) as error:
                message = with_command(str(error), getattr(error, "command", None))
                if as_json:
                    with suppress(OSError):  # stdout may be what has failed
                        echo_error(getattr(error, "code", "io-error"), message)
                say(message, err=True, fg="red")
                sys.exit(1)
            finally:
                for entry in console.library.layout.errors.take_unseen() if console else ():
                    say(with_command(entry.message, entry.command), err=True, fg="yellow")

        with_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")(
            invoke
        )
        declared = group.command if group else click.command
        return declared(name, cls=Command)(with_json)

    return declare


def say(text: str = "", *, err: bool = False, **style: Any) -> None:
    """Print a line of plain text, in one style."""
    click.echo(styled(text, **style), err=err)


def styled(text: str, **style: Any) -> str:
    """Style text for a terminal, and escape the control characters in it."""
    text = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return click.style(text, **style) if style and not os.environ.get("NO_COLOR") else text


def say_diff(diff: str) -> None:
    for line in diff.split("\n") if diff else ():
        say(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]))


def short_id(memory_id: str) -> str:
    return memory_id[:12]


def local_time(timestamp: str | None) -> str:
    """Format an operation's timestamp in the local time zone."""
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}" if timestamp else ""


def working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError as error:
        message = tr("The working folder no longer exists. Change into one that does.")
        raise MemarkError("not-found", message) from error


def short_path(path: str) -> str:
    here = os.getcwd() + os.sep
    return path.removeprefix(here)


def _show_progress(task: str, done: int, total: int) -> None:
    click.echo("\r\x1b[K" + ("" if done >= total else f"{task} {done}/{total}"), err=True, nl=False)
