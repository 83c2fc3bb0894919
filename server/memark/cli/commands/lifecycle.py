"""Commands that accept, reject, archive, trash, restore, purge and merge memories."""

from functools import partial
from operator import itemgetter
from typing import Any

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command, say
from memark.cli.options import destination_options, ids_argument, yes_option
from memark.cli.render import (
    accept_headline,
    archive_headline,
    confirm_outcome,
    reject_headline,
    restore_headline,
    shelf_notes,
    trash_headline,
    visible,
)
from memark.messages import MemarkError, tr, trn

_from_option = click.option(
    "--from",
    "origin",
    metavar="PATH",
    help="Take everything in the inbox that was imported from this file or folder.",
)


@command()
@click.argument("ids", nargs=-1, metavar="ID...", shell_complete=completion.ids)
@click.option(
    "--all",
    "every",
    is_flag=True,
    help="Accept everything in the inbox that needs no further decision.",
)
@_from_option
@destination_options
@click.option(
    "--replaces",
    multiple=True,
    metavar="ID",
    help="Archive this live memory, which the accepted one replaces.",
    shell_complete=completion.ids,
)
@click.option(
    "--separately", is_flag=True, help="Accept a revision as a new memory, and keep the original."
)
@yes_option
def accept(
    console: Console,
    ids: tuple[str, ...],
    every: bool,
    origin: str | None,
    to: Json,
    yes: bool,
    **options: Any,
) -> None:
    """Accept memories from the inbox."""
    ids += _pending_from(console, origin)
    _require_choice(ids, every=every)
    confirm_outcome(
        console,
        "accept",
        accept_headline,
        yes=yes,
        ids=ids,
        all=every,
        **to,
        **options,
    )


@command()
@click.argument("ids", nargs=-1, metavar="ID...", shell_complete=completion.ids)
@_from_option
@yes_option
def reject(console: Console, ids: tuple[str, ...], origin: str | None, yes: bool) -> None:
    """Reject memories in the inbox, which moves them to the trash."""
    if not ids and origin is None:
        raise click.UsageError(tr("Give ids or --from."))
    ids += _pending_from(console, origin)
    confirm_outcome(console, "reject", reject_headline, yes=yes, ids=ids)


@command()
@ids_argument
@yes_option
def archive(console: Console, ids: tuple[str, ...], yes: bool) -> None:
    """Archive memories, which hides them from lists, searches and sessions."""
    confirm_outcome(console, "archive", archive_headline, yes=yes, ids=ids)


@command()
@ids_argument
@yes_option
def trash(console: Console, ids: tuple[str, ...], yes: bool) -> None:
    """Move memories to the trash."""
    confirm_outcome(
        console,
        "trash",
        trash_headline,
        yes=yes,
        ids=ids,
    )


@command()
@ids_argument
@destination_options
@yes_option
def restore(console: Console, ids: tuple[str, ...], to: Json, yes: bool) -> None:
    """Restore memories from the archive or the trash."""
    confirm_outcome(
        console,
        "restore",
        restore_headline,
        yes=yes,
        notes=shelf_notes,
        ids=ids,
        **to,
    )


@command()
@click.argument("ids", nargs=-1, metavar="ID...", shell_complete=completion.ids)
@click.option("--all", "every", is_flag=True, help="Empty the trash.")
@click.option(
    "--older-than",
    type=int,
    metavar="DAYS",
    help="Purge everything that was trashed more than DAYS days ago.",
)
@yes_option
def purge(
    console: Console, ids: tuple[str, ...], every: bool, older_than: int | None, yes: bool
) -> None:
    """Permanently delete memories from the trash."""
    if older_than is not None and not ids and not every:
        confirm_outcome(console, "trash.prune", _purge_headline, yes=yes, days=older_than)
        return
    if older_than is not None:
        raise click.UsageError(tr("--older-than cannot be combined with ids or --all."))
    _require_choice(ids, every=every)
    confirm_outcome(console, "purge", _purge_headline, yes=yes, ids=ids, all=every)


@command()
@ids_argument
@click.option("--title", help="The new title. By default, the first memory's title.")
@click.option("--body", help="The new body. By default, the text of all the memories.")
@click.option(
    "--enable/--disable",
    "enabled",
    default=None,
    help="Whether it is sent to models. By default, only if all the memories are enabled.",
)
@destination_options
@yes_option
def merge(console: Console, to: Json, yes: bool, **fields: Any) -> None:
    """Merge several memories into a new one, and archive the originals."""

    def describe(result: Json) -> None:
        click.echo(f"{visible(result['title'], bold=True)}\n\n{visible(result['body'])}\n")
        say(archive_headline(len(result["archived"])), bold=True)
        for warning in result["warnings"]:
            say(warning, fg="yellow")
        if result["id"]:
            say(result["id"])

    call = partial(console.call, "merge", **fields, **to)
    preview = call()
    apply = partial(call, versions=preview["versions"], apply=True)
    console.confirm(preview, describe, apply, yes=yes)


@command()
@click.argument("days", type=int, required=False)
@yes_option
def retention(console: Console, days: int | None, yes: bool) -> None:
    """Show or set how many days the trash is kept. 0 keeps it forever."""
    if days is not None:
        confirm_outcome(
            console,
            "trash.retention",
            lambda count: f"{_retention_period(days)}\n{_purge_headline(count)}",
            yes=yes,
            always=True,
            days=days,
        )
        return

    def describe(status: Json) -> None:
        say(
            trn(
                "The trash has {count} memory ({chars} characters).",
                "The trash has {count} memories ({chars} characters).",
                status["count"],
                chars=status["chars"],
            )
        )
        say(_retention_period(status["days"]))
        say(
            trn(
                "There is {count} tombstone. Tombstones are kept for {days} days.",
                "There are {count} tombstones. Tombstones are kept for {days} days.",
                status["tombstones"],
                days=status["tombstoneDays"],
            )
        )

    console.show(console.call("trash.status"), describe)


@command()
@click.option(
    "--all", "every", is_flag=True, help="Delete all tombstones, however recent they are."
)
@click.option(
    "--older-than",
    type=int,
    metavar="DAYS",
    help="Delete those older than DAYS days. By default, the tombstoneDays setting.",
)
@yes_option
def tombstones(console: Console, every: bool, older_than: int | None, yes: bool) -> None:
    """Delete old tombstones, which stop sync and imports from restoring purged memories."""

    def describe(result: Json) -> None:
        say(
            trn(
                "Delete {count} tombstone, and keep {remaining}.",
                "Delete {count} tombstones, and keep {remaining}.",
                result["count"],
                remaining=result["remaining"],
            )
        )
        if result["unsent"]:
            say(
                trn(
                    "{count} tombstone is kept until it has been synced.",
                    "{count} tombstones are kept until they have been synced.",
                    result["unsent"],
                ),
                fg="yellow",
            )

    console.propose(
        "tombstones.prune", describe, itemgetter("count"), yes=yes, all=every, days=older_than
    )


def _retention_period(days: int) -> str:
    if not days:
        return tr("The trash is kept forever.")
    return trn("The trash is kept for {count} day.", "The trash is kept for {count} days.", days)


def _purge_headline(count: int) -> str:
    return trn("Permanently delete {count} memory", "Permanently delete {count} memories", count)


def _pending_from(console: Console, origin: str | None) -> tuple[str, ...]:
    if origin is None:
        return ()
    page = console.call("list", shelf="inbox", origin=origin, reverse=True, limit=0, allIds=True)
    if not page["ids"]:
        raise MemarkError(
            "not-found", tr("Nothing in the inbox was imported from {path}.", path=origin)
        )
    return tuple(page["ids"])


def _require_choice(ids: tuple[str, ...], *, every: bool) -> None:
    if bool(ids) == every:
        raise click.UsageError(tr("Give either ids or --all."))


COMMANDS = (accept, reject, archive, trash, restore, purge, merge, retention, tombstones)
