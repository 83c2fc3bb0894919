"""Commands for daily logs, notes, reflections and links to files."""

import re
import sys
from functools import partial
from itertools import groupby

import click

from memark.api.operations.transfer import read_text
from memark.api.table import OPERATIONS
from memark.cli.console import Console, Json, command, say, short_id, styled
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.messages import tr, trn

_project_option = click.option(
    "--project", is_flag=True, help="Save it for the current project only."
)


@command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
def log(console: Console, words: tuple[str, ...]) -> None:
    """Add an entry to today's log for this project. Use - to read it from stdin."""
    if re.fullmatch("(mem|blk)_[0-9a-f]+", given := " ".join(words)):
        advice = tr("To see a memory's versions, run: memark history {id}", id=given)
        if console.interactive:
            raise click.UsageError(advice)
        say(advice, err=True, fg="yellow")
    console.show(console.call("journal.log", note=_text(words)), _say_written)


@command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--title", help="The title. By default, the note's first line.")
@_project_option
def note(console: Console, words: tuple[str, ...], title: str | None, project: bool) -> None:
    """Save a note as a memory. Use - to read it from stdin."""
    written = console.call("journal.note", text=_text(words), title=title, project=project)
    console.show(written, _say_written)


@command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--day", metavar="YYYY-MM-DD", help="The day to reflect on. By default, today.")
def reflect(console: Console, words: tuple[str, ...], day: str | None) -> None:
    """Set this project's reflection for a day. Use - to read it from stdin."""
    console.show(console.call("journal.reflect", text=_text(words), day=day), _say_written)


@command()
@click.option(
    "--days",
    type=click.IntRange(0, 36_500),
    default=OPERATIONS["journal.old"].default("days"),
    show_default=True,
    help="Include only logs older than this many days.",
)
@click.option(
    "--summary", metavar="TEXT", help="Save this summary and archive the logs. Use - for stdin."
)
@click.option(
    "--digest", help="Fail if the logs have changed since they were shown with this digest."
)
@yes_option
def maintain(
    console: Console, days: int, summary: str | None, digest: str | None, yes: bool
) -> None:
    """Show this project's old logs, or replace them with a summary."""
    old = console.call("journal.old", days=days)
    if summary is None:
        console.show(old, _say_old_logs)
        return
    request = {"summary": _text((summary,)), "digest": digest or old["digest"], "days": days}
    console.confirm(
        old,
        lambda result: _say_old_logs(result) if "logs" in result else _say_written(result),
        partial(console.call, "journal.maintain", **request),
        yes=yes,
        needed=bool(old["logs"]),
    )


@click.group(cls=Listing)
def link() -> None:
    """Tell agents about files outside the library."""


@command("add", link)
@click.argument("path")
@click.option("--title", help="The memory's title. By default, the file's name.")
@click.option(
    "--note", default="", help="What the file contains, and when an agent should read it."
)
@_project_option
def add_link(console: Console, path: str, title: str | None, note: str, project: bool) -> None:
    """Add a memory that points to a file or folder."""
    added = console.call("links.add", path=path, title=title, note=note, project=project)
    console.show(added, _say_written)


@command("list", link)
def list_links(console: Console) -> None:
    """List the linked files."""
    console.show(console.call("links.list"), _say_links)


@command("remove", link)
@click.argument("path")
@yes_option
def remove_link(console: Console, path: str, yes: bool) -> None:
    """Move the link to a file to the trash. The file itself is not touched."""
    remove = partial(console.call, "links.remove", path=path)
    console.confirm(remove(), _say_links, partial(remove, apply=True), yes=yes)


def _text(words: tuple[str, ...]) -> str:
    return read_text(sys.stdin.buffer) if words == ("-",) else " ".join(words)


def _say_written(written: Json) -> None:
    say(written["id"] or tr("Done."))


def _say_old_logs(old: Json) -> None:
    for day, logs in groupby(old["logs"], lambda entry: entry["day"]):
        say(day, bold=True)
        say("\n".join(entry["text"] for entry in logs))
    counted = trn(
        "{count} old log entry is shown, with {remaining} more to follow. Digest: {digest}",
        "{count} old log entries are shown, with {remaining} more to follow. Digest: {digest}",
        len(old["logs"]),
        remaining=old["remaining"],
        digest=old["digest"],
    )
    say(counted if old["logs"] else tr("No old logs need a summary."), dim=True)
    for path in old["unanchored"]:
        say(tr("{path} is left out until you run memark migrate on it.", path=path), fg="yellow")


def _say_links(result: Json) -> None:
    if not result["links"]:
        say(tr("No file is linked. Add one with: memark link add PATH"), dim=True)
    for linked in result["links"]:
        gone = "" if linked["exists"] else "  " + styled(tr("(missing)"), fg="red")
        click.echo(f"{styled(short_id(linked['id']), fg='cyan')}  {styled(linked['path'])}{gone}")


COMMANDS = (log, note, reflect, maintain, link)
