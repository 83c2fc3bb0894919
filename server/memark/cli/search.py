"""Commands for searching and topics."""

import click

COMMANDS: tuple[click.Command, ...] = ()
