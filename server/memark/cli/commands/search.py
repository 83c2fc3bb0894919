"""Commands for searching and topics."""

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command, say, short_id, styled
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.messages import tr, trn


@command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=0), default=10, show_default=True)
@click.option(
    "--in", "shelf", type=click.Choice(["live", "inbox", "archive", "trash"]), default="live"
)
@click.option("--folder", help="Search only this folder.", shell_complete=completion.folders)
@click.option(
    "--tag",
    "tags",
    multiple=True,
    help="Find only memories with this tag. Repeat it for more.",
    shell_complete=completion.tags,
)
@click.option("--archived", is_flag=True, help="Also search the archive.")
@click.option("--disabled", is_flag=True, help="Also find disabled memories.")
@click.option("--all-projects", is_flag=True, help="Also search other projects.")
def search(
    console: Console,
    words: tuple[str, ...],
    limit: int,
    shelf: str,
    folder: str | None,
    tags: tuple[str, ...],
    archived: bool,
    disabled: bool,
    all_projects: bool,
) -> None:
    """Search the global memories and those of this project."""

    def describe(result: Json) -> None:
        for hit in result["hits"]:
            title = _highlighted(hit["title"], hit["titleRanges"], bold=True)
            notes = styled("  ".join(_notes(hit)), dim=True)
            click.echo(f"{styled(short_id(hit['id']), fg='cyan')}  {title}  {notes}".rstrip())
            if hit["snippet"] != hit["title"]:
                click.echo(f"    {_highlighted(hit['snippet'], hit['ranges'])}")
        if not result["hits"]:
            say(tr("Nothing was found."), dim=True)

    result = console.call(
        "search",
        query=" ".join(words),
        limit=limit,
        shelf=shelf,
        folder=folder,
        tags=tags,
        includeArchived=archived,
        includeDisabled=disabled,
        allProjects=all_projects,
        allTopics=True,
    )
    console.show(result, describe)
    console.warn_of_unread_files()


@click.group(cls=Listing)
def topics() -> None:
    """List and separate memories that are on the same topic."""


@command("list", topics)
def list_topics(console: Console) -> None:
    """List the memories that a later one supersedes."""

    def describe(result: Json) -> None:
        for group in result["groups"]:
            say(
                f"{short_id(group['latestId'])}  {group['latestAt'][:10]}  {group['latestTitle']}",
                bold=True,
            )
            for older in group["superseded"]:
                say(f"{short_id(older['id'])}  {older['updated'][:10]}  {older['title']}")
            say()
        say(
            trn(
                "{count} memory is superseded, in {topics}.",
                "{count} memories are superseded, in {topics}.",
                result["superseded"],
                topics=trn("{count} topic", "{count} topics", len(result["groups"])),
            ),
            dim=True,
        )

    console.show(console.call("topics.list"), describe)


@command("separate", topics)
@click.argument("memory_id", metavar="ID", shell_complete=completion.ids)
@click.argument("others", metavar="[OTHER]...", nargs=-1, shell_complete=completion.ids)
def separate(console: Console, memory_id: str, others: tuple[str, ...]) -> None:
    """Mark a memory as not being on the same topic as the others."""
    console.show(
        console.call("topics.separate", id=memory_id, others=others),
        lambda done: say(
            tr(
                "The memory is now on a separate topic from: {ids}",
                ids=" ".join(map(short_id, done["others"])),
            )
        ),
    )


@click.group()
def semantic() -> None:
    """Manage search by meaning, which uses a small model on this machine."""


@command("on", semantic)
@click.option("--model", help="A folder that contains a model, or a model's name on Hugging Face.")
@yes_option
def turn_on(console: Console, model: str | None, yes: bool) -> None:
    """Turn on search by meaning: download the model and embed each memory."""

    def describe(plan: Json) -> None:
        if plan["applied"]:
            say(tr("Search by meaning is on, with {model}.", model=plan["model"]))
        elif plan["megabytes"]:
            say(
                tr(
                    "This downloads {model} ({size} MB) from Hugging Face.",
                    model=plan["model"],
                    size=plan["megabytes"],
                )
            )
        else:
            say(tr("This downloads {model} from Hugging Face.", model=plan["model"]))

    def apply() -> Json:
        result = console.call("semantic.enable", model=model, apply=True)
        console.call("semantic.build")
        return result

    plan = console.call("semantic.enable", model=model)
    console.confirm(plan, describe, apply, yes=yes or not plan["download"])


@command("off", semantic)
def turn_off(console: Console) -> None:
    """Turn off search by meaning, and search by words only."""
    console.show(console.call("semantic.disable"), _describe_status)


@command("status", semantic)
def status(console: Console) -> None:
    """Show whether search by meaning is on, and how many memories are embedded."""
    console.show(console.call("semantic.status"), _describe_status)


@command("build", semantic)
def build(console: Console) -> None:
    """Embed the remaining memories now."""
    console.show(console.call("semantic.build"), _describe_status)


def _describe_status(state: Json) -> None:
    if not state["enabled"]:
        say(tr("Search by meaning is off. Run: memark semantic on"))
    elif not state["downloaded"]:
        say(tr("The model has not been downloaded. Run: memark semantic on"))
    else:
        say(tr("Search by meaning is on, with {model}.", model=state["model"]))
        say(
            trn(
                "{done} of {count} memory is embedded.",
                "{done} of {count} memories are embedded.",
                state["total"],
                done=state["embedded"],
            )
        )


def _highlighted(text: str, ranges: list[Json], *, bold: bool = False) -> str:
    pieces, at = [], 0
    for span in ranges:
        pieces.append(styled(text[at : span["start"]], bold=bold))
        pieces.append(styled(text[span["start"] : span["end"]], bold=bold, fg="yellow"))
        at = span["end"]
    return "".join(pieces) + styled(text[at:], bold=bold)


def _notes(hit: Json) -> list[str]:
    notes = []
    if hit["journal"]:
        notes.append(
            tr("log, unreviewed") if hit["journal"] == "log" else tr("reflection, unreviewed")
        )
    if hit["shelf"] == "archive":
        notes.append(tr("archived"))
    if not hit["enabled"]:
        notes.append(tr("disabled"))
    if (topic := hit["topic"]) and not topic["isLatest"]:
        notes.append(
            tr(
                'superseded on {date} by "{title}"',
                date=topic["latestAt"][:10],
                title=topic["latestTitle"],
            )
        )
    return [f"[{note}]" for note in notes]


COMMANDS: tuple[click.Command, ...] = (search, topics, semantic)
