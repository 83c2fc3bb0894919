"""Writes docs/reference.md from the commands and the table of operations. A test keeps it fresh."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import attrs
import click

from memark.api.table import OPERATIONS
from memark.cli.main import command_line
from memark.store.settings import camel

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

_TEMPLATE = """\
# Reference

This page is written by `python scripts/reference.py`.

## Commands

`--json` after a command prints one JSON object. The exit code is 0 when it is done, 1 for problems
or a refusal, with the cause on stderr, and 2 for wrong usage. A command with `--yes` shows what it
would do and asks; with neither a terminal nor `--yes`, it is a dry run. An id can be shortened to a
unique prefix. `--help` explains each option.

With `--json`, a refusal or wrong usage prints `{{"error": {{"code", "message"}}}}`. Text may start with
a dash, as in `memark add "--force is banned"`. A single word that looks like an option goes last,
after `--`: `memark search --json -- --force`.

| Command | Options | What it does |
|---|---|---|
{commands}

## Operations

Run one as `memark op NAME JSON`, or as the language server's command `memark.NAME` with one object.
Fields in bold are required. One that takes `apply` only returns its plan without it.

| Operation | Request | What it does |
|---|---|---|
{operations}
"""


def page() -> str:
    operations = (
        _row(
            f"`{name}`",
            ", ".join(
                f"**`{camel(field.name)}`**"
                if field.default is attrs.NOTHING
                else f"`{camel(field.name)}`"
                for field in attrs.fields(operation.request)
            ),
            operation.description,
        )
        for name, operation in sorted(OPERATIONS.items())
    )
    return _TEMPLATE.format(
        commands="\n".join(_commands(command_line(), "")), operations="\n".join(operations)
    )


def _commands(group: click.Group, prefix: str) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            context = click.Context(command)
            arguments = [
                each.make_metavar(context)
                for each in command.params
                if isinstance(each, click.Argument)
            ]
            options = [
                f"`{max(each.opts, key=len)}`"
                for each in command.params
                if isinstance(each, click.Option) and not each.hidden and each.name != "as_json"
            ]
            summary = inspect.cleandoc(command.help or "").partition("\n\n")[0]
            yield _row(f"`{' '.join([prefix + name, *arguments])}`", " ".join(options), summary)
        if is_group:
            yield from _commands(command, f"{prefix}{name} ")


def _row(*cells: str) -> str:
    return "| " + " | ".join(re.sub(r"\s+", " ", cell).replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
