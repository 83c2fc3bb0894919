"""The `memark` command line."""

import io
import json
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

from memark.api.table import OPERATIONS, call
from memark.cli.console import Console, command, say
from memark.cli.groups import Root
from memark.messages import tr

_SECTIONS = {
    "Start here": "add import connect review inject",
    "Find and change": "list search show edit set move duplicate merge undo",
    "Inbox, archive and trash": "accept archive trash restore purge retention tombstones",
    "Organise": "folders tags projects topics link",
    "Agents": "session capacity doctor disconnect",
    "Journals": "log note reflect maintain",
    "Files": "check migrate rollback compact replace missing backups",
    "Sync and settings": "sync export config location semantic errors",
    "For programs": "op lsp mcp hook",
}
_AREAS = ("memories", "files", "search", "sessions", "transfer", "hosts", "sync")


@click.group(
    cls=Root,
    sections={heading: names.split() for heading, names in _SECTIONS.items()},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="memark COMMAND --help explains one. With --json, a command prints one JSON object.",
)
@click.version_option(package_name="memark", message="memark %(version)s")
def memark() -> None:
    """Long-term memory for coding agents, in Markdown that you own."""


@command("op", memark)
@click.argument("name", required=False)
@click.argument("request", default="{}", metavar="[JSON]")
def op(console: Console, name: str | None, request: str) -> None:
    """Run any operation with a JSON request (- reads it from stdin), or list them all."""
    if name is None:
        described = {each.name: each.description for each in OPERATIONS.values()}
        rows = (f"{key:24}{text.partition('. ')[0].rstrip('.')}" for key, text in described.items())
        console.show({"operations": described}, lambda _: say("\n".join(rows)))
        return
    try:
        arguments = json.loads(sys.stdin.buffer.read() if request == "-" else request)
    except (ValueError, RecursionError) as error:
        raise click.UsageError(tr("The request is not valid JSON: {cause}", cause=error)) from error
    result = call(console.library, name.removeprefix("memark."), arguments)
    console.show(result, lambda _: say(json.dumps(result, ensure_ascii=False, indent=2)))


@memark.command()
@click.option("--stdio", is_flag=True, hidden=True, help="Some clients pass this.")
def lsp(stdio: bool) -> None:
    """Run the language server on stdio."""
    from memark.lsp.server import create_server

    create_server().start_io()


def command_line(wanted: str | None = None) -> click.Group:
    """With every command, or with no more than it takes to have the one that is wanted."""
    for area in _AREAS:
        if wanted in memark.commands:
            break
        for each in import_module(f"memark.cli.{area}").COMMANDS:
            memark.add_command(each)
    return memark


def run() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # whoever started us closed it
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command_line(next(iter(sys.argv[1:]), None))(prog_name="memark")
    finally:
        try:
            if not sys.stdout.closed:  # the language server closes it
                sys.stdout.flush()
        except OSError:  # the command has reported it, and Python would again as it exits
            with suppress(OSError):
                sys.stdout.close()
