"""Commands on folders, tags, projects, missing files and backups. Each group lists by default."""

from typing import get_args

import click

from memark.cli.console import Console, Json, command, local_time, say, yes_option
from memark.cli.groups import Listing
from memark.cli.render import confirm_outcome, joined, visible
from memark.library.admin.backups import Kind
from memark.messages import tr

folders = Listing("folders", help="List, create, rename, reorder and delete folders.")
tags = Listing("tags", help="List, rename and delete tags.")
projects = Listing("projects", help="List projects, link two keys, or keep one local.")
missing = Listing("missing", help="Decide about files of the library that are gone or empty.")
backups = Listing("backups", help="List and clear the automatic backups.")

_kind_option = click.option("--kind", type=click.Choice(get_args(Kind)))


@command("list", folders)
def list_folders(console: Console) -> None:
    """List the folders with their counts."""
    console.show(console.call("folders.list"), _say_folders)


@command("create", folders)
@click.argument("name")
def create_folder(console: Console, name: str) -> None:
    """Make an empty folder."""
    console.show(console.call("folders.create", name=name), _say_folder)


@command("rename", folders)
@click.argument("folder")
@click.argument("name")
def rename_folder(console: Console, folder: str, name: str) -> None:
    """Give a folder a new name."""
    console.show(console.call("folders.rename", folder=folder, name=name), _say_folder)


@command("reorder", folders)
@click.argument("names", nargs=-1, required=True, metavar="FOLDER...")
def reorder_folders(console: Console, names: tuple[str, ...]) -> None:
    """Put these folders first, in this order."""
    console.show(console.call("folders.reorder", folders=names), _say_folders)


@command("delete", folders)
@click.argument("folder")
@click.option("--trash", is_flag=True, help="Trash its memories. Otherwise they become unfiled.")
@yes_option
def delete_folder(console: Console, folder: str, trash: bool, yes: bool) -> None:
    """Delete a folder."""
    confirm_outcome(
        console,
        "folders.delete",
        lambda count: (
            tr("Delete the folder, and move its memories to the trash: {count}", count=count)
            if trash
            else tr("Delete the folder, and leave its memories unfiled: {count}", count=count)
        ),
        yes=yes,
        always=True,
        folder=folder,
        contents="trash" if trash else "keep",
    )


@command("list", tags)
def list_tags(console: Console) -> None:
    """List the tags with their counts."""

    def describe(result: Json) -> None:
        for tag in result["tags"]:
            click.echo(f"{tag['count']:6}  {visible(tag['name'])}")

    console.show(console.call("tags.list"), describe)


@command("rename", tags)
@click.argument("tag")
@click.argument("name")
@yes_option
def rename_tag(console: Console, tag: str, name: str, yes: bool) -> None:
    """Rename a tag everywhere."""
    confirm_outcome(console, "tags.rename", _retagging, yes=yes, tag=tag, name=name)


@command("delete", tags)
@click.argument("tag")
@yes_option
def delete_tag(console: Console, tag: str, yes: bool) -> None:
    """Take a tag off every memory."""
    confirm_outcome(console, "tags.delete", _retagging, yes=yes, tag=tag)


@command("list", projects)
def list_projects(console: Console) -> None:
    """List the projects with their keys and counts."""

    def describe(result: Json) -> None:
        for project in result["projects"]:
            _say_project(project)

    console.show(console.call("projects.list"), describe)


@command("set", projects)
@click.argument("key", required=False)
@click.option("--name", help="The name that is shown.")
@click.option("--local-only/--synced", default=None, help="Whether to keep it from being synced.")
def set_project(
    console: Console, key: str | None, name: str | None, local_only: bool | None
) -> None:
    """Change a project, by default that of the working folder."""
    result = console.call("projects.set", key=key, name=name, localOnly=local_only)
    console.show(result, _say_project)


@command("link", projects)
@click.argument("key")
@click.argument("to")
@yes_option
def link_project(console: Console, key: str, to: str, yes: bool) -> None:
    """Make KEY stand for the project TO, which gets its memories."""
    confirm_outcome(
        console,
        "projects.link",
        lambda count: tr("Link the keys, and move memories: {count}", count=count),
        yes=yes,
        always=True,
        key=key,
        to=to,
    )


@command("unlink", projects)
@click.argument("key")
def unlink_project(console: Console, key: str) -> None:
    """Let a linked key be a project of its own again."""
    console.show(console.call("projects.unlink", key=key), _say_project)


@command("list", missing)
def list_missing(console: Console) -> None:
    """List the files that are gone or empty, and what they last held."""

    def describe(result: Json) -> None:
        for file in result["files"]:
            say(f"{file['path']} ({file['count']})", bold=True)
            for title in file["titles"]:
                click.echo("  " + visible(title))
        say(
            tr("Run memark missing restore to get them back, or memark missing trash to agree.")
            if result["files"]
            else tr("No file is missing."),
            dim=True,
        )

    console.show(console.call("missing.list"), describe)


@command("restore", missing)
@click.argument("path", required=False)
@yes_option
def restore_missing(console: Console, path: str | None, yes: bool) -> None:
    """Write their memories back."""
    confirm_outcome(
        console,
        "missing.restore",
        lambda count: tr("Restore: {count}", count=count),
        yes=yes,
        path=path,
    )


@command("trash", missing)
@click.argument("path", required=False)
@yes_option
def trash_missing(console: Console, path: str | None, yes: bool) -> None:
    """Move their memories to the trash."""
    confirm_outcome(
        console,
        "missing.trash",
        lambda count: tr("Move to the trash: {count}", count=count),
        yes=yes,
        path=path,
    )


@command("list", backups)
@_kind_option
def list_backups(console: Console, kind: str | None) -> None:
    """List the backups, newest first."""

    def describe(result: Json) -> None:
        for backup in result["backups"]:
            at = local_time(backup["at"])
            say(f"{at}  {backup['kind']:10}  {backup['bytes']:>10,} B  {backup['path']}")

    console.show(console.call("backups.list", kind=kind), describe)


@command("recover", backups)
@click.argument("path")
@yes_option
def recover_backup(console: Console, path: str, yes: bool) -> None:
    """Put a backup's memories that the library no longer has in the trash, to restore from there."""
    confirm_outcome(
        console,
        "backups.recover",
        lambda count: tr("Bring back to the trash: {count}", count=count),
        yes=yes,
        path=path,
    )


@command("prune", backups)
@_kind_option
@click.option("--keep", type=click.IntRange(min=0), default=5, show_default=True)
@yes_option
def prune_backups(console: Console, kind: str | None, keep: int, yes: bool) -> None:
    """Delete all but the newest of a kind: by default of corrupt, pre-switch and pre-purge."""
    confirm_outcome(console, "backups.prune", _deleting_backups, yes=yes, kind=kind, keep=keep)


@command("clear", backups)
@_kind_option
@yes_option
def clear_backups(console: Console, kind: str | None, yes: bool) -> None:
    """Delete every backup of a kind: by default of corrupt, pre-switch and pre-purge."""
    confirm_outcome(console, "backups.clear", _deleting_backups, yes=yes, kind=kind)


def _say_folders(result: Json) -> None:
    if not result["folders"]:
        say(tr("No folders yet."), dim=True)
    for folder in result["folders"]:
        _say_folder(folder)


def _say_folder(folder: Json) -> None:
    pending = "  " + tr("({count} pending)", count=folder["pending"]) if folder["pending"] else ""
    click.echo(f"{folder['count']:6}  {visible(folder['name'])}{pending}")


def _say_project(project: Json) -> None:
    notes = [
        project["name"],
        project["localOnly"] and tr("local only"),
        project["linkedTo"] and tr("linked to {key}", key=project["linkedTo"]),
        project["root"],
    ]
    mark = "*" if project["current"] else " "
    say(f"{project['count']:6} {mark}{project['key']}  {joined(notes)}")


def _retagging(count: int) -> str:
    return tr("Change the tags of memories: {count}", count=count)


def _deleting_backups(count: int) -> str:
    return tr("Delete backups: {count}", count=count)


COMMANDS = (folders, tags, projects, missing, backups)
