"""The `team` commands."""

import click

from memark.cli.commands.sharing import export

team = click.Group("team", help="Manage the team memory in this repository's .memark/ folder.")
team.add_command(export)

COMMANDS = (team,)
