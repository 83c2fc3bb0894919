"""Commands for library files that are gone, empty or cut off."""

import click

from memark.cli.console import Console, Json, command, say
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.cli.render import confirm_outcome, restore_headline, trash_headline, visible
from memark.messages import tr

missing = Listing(
    "missing",
    help="Restore or trash the memories of library files that are gone, empty or cut off.",
)


@command("list", missing)
def list_missing(console: Console) -> None:
    """List the files that are gone, empty or cut off, and the memories that they lost."""

    def describe(result: Json) -> None:
        for file in result["files"]:
            say(f"{file['path']} ({file['count']})", bold=True)
            if file["cutOff"]:
                say(tr("The file ends inside the first of these memories."), fg="yellow")
            for title in file["titles"]:
                click.echo("  " + visible(title))
        say(
            tr(
                "Run memark missing restore to get these memories back, or memark missing trash to move them to the trash."
            )
            if result["files"]
            else tr("No file is missing."),
            dim=True,
        )

    console.show(console.call("missing.list"), describe)


@command("restore", missing)
@click.argument("path", required=False)
@yes_option
def restore_missing(console: Console, path: str | None, yes: bool) -> None:
    """Restore the memories of one missing file, or of all of them."""
    confirm_outcome(
        console,
        "missing.restore",
        restore_headline,
        yes=yes,
        path=path,
    )


@command("trash", missing)
@click.argument("path", required=False)
@yes_option
def trash_missing(console: Console, path: str | None, yes: bool) -> None:
    """Move the memories of one missing file, or of all of them, to the trash."""
    confirm_outcome(
        console,
        "missing.trash",
        trash_headline,
        yes=yes,
        path=path,
    )


COMMANDS = (missing,)
