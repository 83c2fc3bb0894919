"""Commands for folders."""

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command, say
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.cli.render import confirm_outcome, visible
from memark.messages import tr, trn

folders = Listing("folders", help="List, create, rename, reorder and delete folders.")


@command("list", folders)
def list_folders(console: Console) -> None:
    """List the folders, and how many memories each has."""
    console.show(console.call("folders.list"), _say_folders)


@command("create", folders)
@click.argument("name")
def create_folder(console: Console, name: str) -> None:
    """Create an empty folder."""
    console.show(console.call("folders.create", name=name), _say_folder)


@command("rename", folders)
@click.argument("folder", shell_complete=completion.folders)
@click.argument("name")
def rename_folder(console: Console, folder: str, name: str) -> None:
    """Rename a folder."""
    console.show(console.call("folders.rename", folder=folder, name=name), _say_folder)


@command("reorder", folders)
@click.argument(
    "names", nargs=-1, required=True, metavar="FOLDER...", shell_complete=completion.folders
)
def reorder_folders(console: Console, names: tuple[str, ...]) -> None:
    """Put these folders first, in this order."""
    console.show(console.call("folders.reorder", folders=names), _say_folders)


@command("delete", folders)
@click.argument("folder", shell_complete=completion.folders)
@click.option(
    "--trash",
    is_flag=True,
    help="Move its memories to the trash. By default, they are kept in no folder.",
)
@yes_option
def delete_folder(console: Console, folder: str, trash: bool, yes: bool) -> None:
    """Delete a folder."""
    confirm_outcome(
        console,
        "folders.delete",
        lambda count: (
            trn(
                "Delete the folder, and move its {count} memory to the trash",
                "Delete the folder, and move its {count} memories to the trash",
                count,
            )
            if trash
            else trn(
                "Delete the folder, and keep its {count} memory in no folder",
                "Delete the folder, and keep its {count} memories in no folder",
                count,
            )
        ),
        yes=yes,
        always=True,
        folder=folder,
        contents="trash" if trash else "keep",
    )


def _say_folders(result: Json) -> None:
    if not result["folders"]:
        say(tr("No folders yet."), dim=True)
    for folder in result["folders"]:
        _say_folder(folder)


def _say_folder(folder: Json) -> None:
    pending = "  " + tr("({count} pending)", count=folder["pending"]) if folder["pending"] else ""
    click.echo(f"{folder['count']:6}  {visible(folder['name'])}{pending}")


COMMANDS = (folders,)
