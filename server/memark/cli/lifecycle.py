"""Commands that move memories between the shelves."""

import functools
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import click

from memark.cli.console import Console, Json, command, say, yes_option
from memark.cli.render import confirm_outcome, visible
from memark.messages import tr

ids_argument = click.argument("ids", nargs=-1, required=True, metavar="ID...")


def destination_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that name a folder and a scope, and passes them on as `to`."""

    @click.option("--folder", help='A folder\'s name. It is made if there is none; "" is for none.')
    @click.option("--project", is_flag=True, help="The project of the working folder.")
    @click.option("--project-key", metavar="KEY", help="Another project. See memark projects.")
    @click.option("--global", "everywhere", is_flag=True, help="For every project.")
    @functools.wraps(function)
    def run(
        console: Console,
        folder: str | None,
        project: bool,
        project_key: str | None,
        everywhere: bool,
        **others: Any,
    ) -> None:
        if everywhere and (project or project_key):
            raise click.UsageError(tr("A memory is either global or of one project."))
        scope = "global" if everywhere else "project" if project else None
        to = {"folder": folder, "scope": scope, "projectKey": project_key}
        function(console, to=to, **others)

    return run


@command()
@click.argument("ids", nargs=-1, metavar="ID...")
@click.option("--all", "every", is_flag=True, help="All of the inbox that needs no decision.")
@destination_options
@click.option("--replaces", multiple=True, metavar="ID", help="A live memory to archive for it.")
@click.option("--separately", is_flag=True, help="Make a revision a memory of its own.")
@yes_option
def accept(
    console: Console, ids: tuple[str, ...], every: bool, to: Json, yes: bool, **options: Any
) -> None:
    """Accept memories from the inbox."""
    _require_choice(ids, every=every)
    confirm_outcome(
        console,
        "accept",
        lambda count: tr("Accept: {count}", count=count),
        yes=yes,
        ids=ids,
        all=every,
        **to,
        **options,
    )


@command()
@ids_argument
@yes_option
def archive(console: Console, ids: tuple[str, ...], yes: bool) -> None:
    """Keep memories out of lists, searches and sessions."""
    confirm_outcome(
        console, "archive", lambda count: tr("Archive: {count}", count=count), yes=yes, ids=ids
    )


@command()
@ids_argument
@yes_option
def trash(console: Console, ids: tuple[str, ...], yes: bool) -> None:
    """Move memories to the trash."""
    confirm_outcome(
        console,
        "trash",
        lambda count: tr("Move to the trash: {count}", count=count),
        yes=yes,
        ids=ids,
    )


@command()
@ids_argument
@destination_options
@yes_option
def restore(console: Console, ids: tuple[str, ...], to: Json, yes: bool) -> None:
    """Take memories out of the archive or the trash."""
    confirm_outcome(
        console,
        "restore",
        lambda count: tr("Restore: {count}", count=count),
        yes=yes,
        ids=ids,
        **to,
    )


@command()
@click.argument("ids", nargs=-1, metavar="ID...")
@click.option("--all", "every", is_flag=True, help="Empty the trash.")
@click.option("--older-than", type=int, metavar="DAYS", help="All that was trashed before then.")
@yes_option
def purge(
    console: Console, ids: tuple[str, ...], every: bool, older_than: int | None, yes: bool
) -> None:
    """Delete memories of the trash for good."""
    if older_than is not None and not ids and not every:
        confirm_outcome(console, "trash.prune", _purging, yes=yes, days=older_than)
        return
    if older_than is not None:
        raise click.UsageError(tr("--older-than goes with neither ids nor --all."))
    _require_choice(ids, every=every)
    confirm_outcome(console, "purge", _purging, yes=yes, ids=ids, all=every)


@command()
@ids_argument
@click.option("--title", help="By default, that of the first.")
@click.option("--body", help="By default, the text of all.")
@destination_options
@yes_option
def merge(console: Console, to: Json, yes: bool, **fields: Any) -> None:
    """Write one memory in place of several, which are archived."""

    def describe(result: Json) -> None:
        click.echo(f"{visible(result['title'], bold=True)}\n\n{visible(result['body'])}\n")
        say(tr("Archive: {count}", count=len(result["archived"])), bold=True)
        if result["id"]:
            say(result["id"])

    console.propose("merge", describe, yes=yes, **fields, **to)


@command()
@click.argument("days", type=int, required=False)
@yes_option
def retention(console: Console, days: int | None, yes: bool) -> None:
    """Show how long the trash is kept, or keep it for DAYS. 0 is for ever."""
    if days is not None:
        confirm_outcome(
            console,
            "trash.retention",
            lambda count: f"{_period(days)}\n{_purging(count)}",
            yes=yes,
            always=True,
            days=days,
        )
        return

    def describe(status: Json) -> None:
        say(tr("In the trash: {count} ({chars} characters)", **status))
        say(_period(status["days"]))
        say(tr("Tombstones: {tombstones}, kept for {tombstoneDays} days.", **status))

    console.show(console.call("trash.status"), describe)


@command()
@click.option("--all", "every", is_flag=True, help="However recent they are.")
@click.option("--older-than", type=int, metavar="DAYS", help="By default, tombstoneDays.")
@yes_option
def tombstones(console: Console, every: bool, older_than: int | None, yes: bool) -> None:
    """Forget the ids of purged memories, which keep sync and imports from bringing them back."""

    def describe(result: Json) -> None:
        say(tr("Forget tombstones: {count}. Left: {remaining}.", **result))
        if result["unsent"]:
            say(tr("Kept until they have been synced: {unsent}", **result), fg="yellow")

    console.propose(
        "tombstones.prune", describe, itemgetter("count"), yes=yes, all=every, days=older_than
    )


def _period(days: int) -> str:
    if not days:
        return tr("The trash is kept for ever.")
    return tr("The trash is kept for {days} days.", days=days)


def _purging(count: int) -> str:
    return tr("Delete for good: {count}", count=count)


def _require_choice(ids: tuple[str, ...], *, every: bool) -> None:
    if bool(ids) == every:
        raise click.UsageError(tr("Give either ids or --all."))


COMMANDS = (accept, archive, trash, restore, purge, merge, retention, tombstones)
