"""Commands for searching and topics."""

import click

from memark.cli.console import Console, Json, command, say, short_id, styled, yes_option
from memark.cli.groups import Listing
from memark.messages import tr


@command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=0), default=10, show_default=True)
@click.option(
    "--in", "shelf", type=click.Choice(["live", "inbox", "archive", "trash"]), default="live"
)
@click.option("--folder", help="Only in this folder.")
@click.option("--tag", "tags", multiple=True, help="Only with this tag. Repeat it for more.")
@click.option("--archived", is_flag=True, help="Also look in the archive.")
@click.option("--disabled", is_flag=True, help="Also find disabled memories.")
@click.option("--all-projects", is_flag=True, help="Also look in other projects.")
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
            title = _marked(hit["title"], hit["titleRanges"], bold=True)
            notes = styled("  ".join(_notes(hit)), dim=True)
            click.echo(f"{styled(short_id(hit['id']), fg='cyan')}  {title}  {notes}".rstrip())
            if hit["snippet"] != hit["title"]:
                click.echo(f"    {_marked(hit['snippet'], hit['ranges'])}")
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
    """Memories on the same topic."""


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
            tr(
                "Topics: {groups}. Superseded memories: {count}.",
                groups=len(result["groups"]),
                count=result["superseded"],
            ),
            dim=True,
        )

    console.show(console.call("topics.list"), describe)


@command("separate", topics)
@click.argument("memory_id", metavar="ID")
@click.argument("others", metavar="[OTHER]...", nargs=-1)
def separate(console: Console, memory_id: str, others: tuple[str, ...]) -> None:
    """Say that a memory is not on the same topic as the others."""
    console.show(
        console.call("topics.separate", id=memory_id, others=others),
        lambda done: say(tr("Kept apart from: {ids}", ids=" ".join(map(short_id, done["others"])))),
    )


@click.group()
def semantic() -> None:
    """Search by meaning too, with a small model on this machine."""


@command("on", semantic)
@click.option("--model", help="A folder that holds a model, or a model's name on Hugging Face.")
@yes_option
def turn_on(console: Console, model: str | None, yes: bool) -> None:
    """Fetch the model, and make a vector for each memory."""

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
    """Search by words only."""
    console.show(console.call("semantic.disable"), _describe_status)


@command("status", semantic)
def status(console: Console) -> None:
    """Show whether it is on, and how many memories have their vector."""
    console.show(console.call("semantic.status"), _describe_status)


@command("build", semantic)
def build(console: Console) -> None:
    """Make the missing vectors now."""
    console.show(console.call("semantic.build"), _describe_status)


def _describe_status(state: Json) -> None:
    if not state["enabled"]:
        say(tr("Search by meaning is off. Run: memark semantic on"))
    elif not state["downloaded"]:
        say(tr("The model has not been downloaded. Run: memark semantic on"))
    else:
        say(tr("Search by meaning is on, with {model}.", model=state["model"]))
        say(
            tr(
                "{done} of {total} memories have their vector.",
                done=state["embedded"],
                total=state["total"],
            )
        )


def _marked(text: str, ranges: list[Json], *, bold: bool = False) -> str:
    pieces, at = [], 0
    for each in ranges:
        pieces.append(styled(text[at : each["start"]], bold=bold))
        pieces.append(styled(text[each["start"] : each["end"]], bold=bold, fg="yellow"))
        at = each["end"]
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
    return [f"[{each}]" for each in notes]


COMMANDS: tuple[click.Command, ...] = (search, topics, semantic)
