"""Commands for logs, notes, reflections and links."""

import sys
from functools import partial
from itertools import groupby

import click

from memark.cli.console import Console, Json, command, say, short_id, styled, yes_option
from memark.cli.groups import Listing
from memark.library.memories.daily_logs import OLD_DAYS
from memark.messages import tr
from memark.transfer.incoming import decode

_project_option = click.option(
    "--project", is_flag=True, help="Only for the project of the working folder."
)


@command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
def log(console: Console, words: tuple[str, ...]) -> None:
    """Add an entry to today's log of this project. - reads it from stdin."""
    console.show(console.call("journal.log", note=_text(words)), _say_written)


@command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--title", help="Without one, the first line is the title.")
@_project_option
def note(console: Console, words: tuple[str, ...], title: str | None, project: bool) -> None:
    """Add a note to your memory. - reads it from stdin."""
    written = console.call("journal.note", text=_text(words), title=title, project=project)
    console.show(written, _say_written)


@command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--day", metavar="YYYY-MM-DD", help="By default, today.")
def reflect(console: Console, words: tuple[str, ...], day: str | None) -> None:
    """Set this project's reflection for a day. - reads it from stdin."""
    console.show(console.call("journal.reflect", text=_text(words), day=day), _say_written)


@command()
@click.option("--days", type=click.IntRange(0, 36_500), default=OLD_DAYS, show_default=True)
@click.option("--summary", metavar="TEXT", help="File this and archive the logs. - is stdin.")
@click.option("--digest", help="Refuse unless the logs are those that were shown with this digest.")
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
@click.option("--title", help="By default, the file's name.")
@click.option("--note", default="", help="What is in it, and when to read it.")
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
    """Put the link to a file in the trash. The file stays."""
    remove = partial(console.call, "links.remove", path=path)
    console.confirm(remove(), _say_links, partial(remove, apply=True), yes=yes)


def _text(words: tuple[str, ...]) -> str:
    return decode(sys.stdin.buffer.read()) if words == ("-",) else " ".join(words)


def _say_written(written: Json) -> None:
    say(written["id"] or tr("Done."))


def _say_old_logs(old: Json) -> None:
    for day, logs in groupby(old["logs"], lambda each: each["day"]):
        say(day, bold=True)
        say("\n".join(each["text"] for each in logs))
    counted = tr(
        "Old log entries: {count}, and {remaining} more after these. Digest: {digest}",
        count=len(old["logs"]),
        remaining=old["remaining"],
        digest=old["digest"],
    )
    say(counted if old["logs"] else tr("No old logs need a summary."), dim=True)
    for path in old["unanchored"]:
        say(tr("{path} is left out until you run memark migrate on it.", path=path), fg="yellow")


def _say_links(result: Json) -> None:
    if not result["links"]:
        say(tr("No file is linked. Add one with: memark link add PATH"), dim=True)
    for each in result["links"]:
        gone = "" if each["exists"] else "  " + styled(tr("(missing)"), fg="red")
        click.echo(f"{styled(short_id(each['id']), fg='cyan')}  {styled(each['path'])}{gone}")
