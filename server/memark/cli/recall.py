"""Commands on what a model gets to see."""

import click

from memark.cli.console import Console, command, say


@command()
@click.option("--all", "everything", is_flag=True, help="As for a session that loads every memory.")
def inject(console: Console, everything: bool) -> None:
    """Show the text that a model would be given."""
    console.show(console.call("inject"), lambda result: say(result["text"]))


COMMANDS = (inject,)
