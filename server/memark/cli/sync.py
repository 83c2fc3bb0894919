"""Commands for sync."""

import click

COMMANDS: tuple[click.Command, ...] = ()
