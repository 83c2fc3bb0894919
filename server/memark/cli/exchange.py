"""Commands for journals, import, export and settings."""

import click

COMMANDS: tuple[click.Command, ...] = ()
