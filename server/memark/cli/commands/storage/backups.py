"""Commands for the automatic backups."""

import click

from memark.cli.console import Console, Json, command, local_time, say
from memark.cli.groups import Listing
from memark.cli.options import choices, yes_option
from memark.cli.render import confirm_outcome
from memark.messages import trn

backups = Listing("backups", help="List, recover from and delete the automatic backups.")
_kind_option = click.option(
    "--kind", type=choices("backups.list", "kind"), help="Only backups of this kind."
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
    """Recover lost memories from a backup into the trash, where you can restore them."""
    confirm_outcome(
        console,
        "backups.recover",
        lambda count: trn(
            "Recover {count} memory into the trash",
            "Recover {count} memories into the trash",
            count,
        ),
        yes=yes,
        path=path,
    )


@command("prune", backups)
@_kind_option
@click.option("--keep", type=click.IntRange(min=0), default=5, show_default=True)
@yes_option
def prune_backups(console: Console, kind: str | None, keep: int, yes: bool) -> None:
    """Delete all but the newest backups of a kind.

    Without --kind, this applies to the kinds corrupt, pre-switch and pre-purge.
    """
    confirm_outcome(console, "backups.prune", _delete_headline, yes=yes, kind=kind, keep=keep)


@command("clear", backups)
@_kind_option
@yes_option
def clear_backups(console: Console, kind: str | None, yes: bool) -> None:
    """Delete every backup of a kind.

    Without --kind, this applies to the kinds corrupt, pre-switch and pre-purge.
    """
    confirm_outcome(console, "backups.clear", _delete_headline, yes=yes, kind=kind)


def _delete_headline(count: int) -> str:
    return trn("Delete {count} backup", "Delete {count} backups", count)


COMMANDS = (backups,)
