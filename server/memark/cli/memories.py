"""Commands on memories."""

from collections.abc import Callable

import click

from memark.cli import lifecycle, organise, review
from memark.cli.console import Console, Json, command, say, short_id, styled, yes_option
from memark.cli.editor import edited
from memark.cli.lifecycle import destination_options, ids_argument
from memark.cli.render import diff_lines, joined, memory_lines, proposal_heading, visible
from memark.messages import tr

_STRENGTHS = ["rule", "preference", "fact"]


@command()
@click.argument("title")
@click.option("--body", default="", help="The text below the title, in Markdown.")
@click.option("--tag", "tags", multiple=True, help="A tag. Repeat it for more.")
@click.option("--folder", help="A folder's name. It is made if there is none.")
@click.option("--project", is_flag=True, help="Only for the project of the working folder.")
@click.option("--pin", "pinned", is_flag=True, help="List it first.")
@click.option("--strength", type=click.Choice(_STRENGTHS), help="By default it is inferred.")
def add(console: Console, **fields: object) -> None:
    """Add a memory."""
    console.show(console.call("add", **fields), lambda added: say(added["id"]))


@command()
@click.argument("memory_id", metavar="ID")
def show(console: Console, memory_id: str) -> None:
    """Show a memory. The start of its id is enough."""

    def describe(memory: Json) -> None:
        click.echo("\n".join(memory_lines(memory)))
        if memory["proposal"] and not memory["damaged"]:
            changes = console.call("proposals.diff", id=memory["id"])
            click.echo(
                "\n".join(["", proposal_heading(changes["kind"]), *diff_lines(changes["diff"])])
            )
            if changes["stale"]:
                say(changes["stale"], fg="yellow")

    console.show(console.call("show", id=memory_id), describe)


@command("list")
@click.option(
    "--in", "shelf", type=click.Choice(["live", "inbox", "archive", "trash"]), default="live"
)
@click.option("--folder", help='Only this folder. "" lists the unfiled.')
@click.option("--project", "scope", flag_value="project", help="Only this project's.")
@click.option("--global", "scope", flag_value="global", help="Only global ones.")
@click.option("--tag", "tags", multiple=True, help="Only with this tag. Repeat it for more.")
@click.option("--strength", type=click.Choice(_STRENGTHS))
@click.option("--journal", type=click.Choice(["log", "reflection"]), help="List these instead.")
@click.option("--sort", type=click.Choice(["default", "title", "updated", "created"]))
@click.option("--reverse", is_flag=True, help="Turn the order round. Pinned ones stay first.")
@click.option("--limit", type=click.IntRange(min=0), default=50, show_default=True)
@click.option("--offset", type=click.IntRange(min=0), default=0, help="Skip this many.")
def list_memories(console: Console, **filters: object) -> None:
    """List memories, of every project unless told otherwise."""

    def describe(page: Json) -> None:
        kinds = {
            "revision": tr("revision"),
            "conflict": tr("sync conflict"),
            "file": tr("file rewrite"),
        }
        for item in page["items"]:
            notes = [
                kinds.get(item["proposal"]),
                item["projectName"],
                item["folder"],
                item["pinned"] and tr("pinned"),
                not item["enabled"] and tr("disabled"),
            ]
            line = f"{styled(short_id(item['id']), fg='cyan')}  {visible(item['title'])}"
            note = joined(notes)
            click.echo(f"{line}  {visible(f'({note})', dim=True)}" if note else line)
        say(tr("{shown} of {total}", shown=len(page["items"]), total=page["total"]), dim=True)
        if filters["shelf"] == "live":
            if waiting := console.call("list", shelf="inbox", limit=0)["total"]:
                say(
                    tr("Waiting in the inbox: {count}. Run memark review.", count=waiting), dim=True
                )
            elif not page["total"] and not console.call("list", limit=0)["total"]:
                say(tr("No memories yet. Add one with memark add, or run memark import."), dim=True)

    console.show(console.call("list", **filters), describe)
    console.warn_of_unread_files()


@command()
@click.argument("memory_id", metavar="ID")
@click.option("--title")
@click.option("--body", help="The text below the title, in Markdown.")
@click.option("--tag", "tags", multiple=True, help='Replaces the tags. Repeat it; "" is for none.')
@yes_option
def edit(
    console: Console,
    memory_id: str,
    title: str | None,
    body: str | None,
    tags: tuple[str, ...],
    yes: bool,
) -> None:
    """Change a memory's title, body or tags. With none of them, open it in $EDITOR."""
    memory = console.call("show", id=memory_id)

    def describe(result: Json) -> None:
        click.echo("\n".join(diff_lines(result["diff"])) or tr("Nothing has changed."))

    def save(**fields: object) -> None:
        fields.update(id=memory["id"], version=memory["version"])
        preview = console.call("edit", **fields, preview=True)
        console.confirm(
            preview,
            describe,
            lambda: console.call("edit", **fields),
            yes=yes,
            needed=preview["changed"],
        )

    if title is not None or body is not None or tags:
        save(title=title, body=body, tags=tags or None)
        return
    console.call("edit", id=memory["id"], preview=True)  # refuse it before any typing is done
    with edited(memory["text"]) as text:
        save(text=text)


@command("set")
@ids_argument
@click.option("--pin/--unpin", "pinned", default=None)
@click.option("--enable/--disable", "enabled", default=None, help="Whether models get it.")
@click.option("--strength", type=click.Choice([*_STRENGTHS, "auto"]), help="auto infers it again.")
@click.option("--tag", "add_tags", multiple=True, help="Add a tag.")
@click.option("--untag", "remove_tags", multiple=True, help="Remove a tag.")
def set_fields(
    console: Console, add_tags: tuple[str, ...], remove_tags: tuple[str, ...], **fields: object
) -> None:
    """Pin, disable or tag memories, or set their strength."""
    result = console.call("batch", **fields, addTags=add_tags, removeTags=remove_tags)
    console.show(result, _counted(lambda count: tr("Changed: {count}", count=count)))


@command()
@ids_argument
@destination_options
def move(console: Console, ids: tuple[str, ...], to: Json) -> None:
    """Move memories to a folder, to another scope, or both."""
    if all(value is None for value in to.values()):
        raise click.UsageError(tr("Give a folder or a scope to move to."))
    result = console.call("move", ids=ids, **to)
    console.show(result, _counted(lambda count: tr("Moved: {count}", count=count)))


@command()
@click.argument("memory_id", metavar="ID")
def duplicate(console: Console, memory_id: str) -> None:
    """Copy a memory under a new id."""
    console.show(console.call("duplicate", id=memory_id), lambda added: say(added["id"]))


def _counted(line: Callable[[int], str]) -> Callable[[Json], None]:
    return lambda result: say(line(result["count"]))


COMMANDS = (
    add,
    show,
    list_memories,
    edit,
    set_fields,
    move,
    duplicate,
    review.review,
    *lifecycle.COMMANDS,
    *organise.COMMANDS,
)
