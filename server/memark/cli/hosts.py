"""Commands for connecting agents."""

import click

COMMANDS: tuple[click.Command, ...] = ()
