"""Commands on memories."""

import click

from memark.cli.console import Console, Json, command, say, short_id, styled
from memark.messages import tr


@command()
@click.argument("title")
@click.option("--body", default="", help="The text below the title, in Markdown.")
@click.option("--tag", "tags", multiple=True, help="A tag. Repeat it for more.")
@click.option("--folder", help="A folder's name. It is made if there is none.")
@click.option("--project", is_flag=True, help="Only for the project of the working folder.")
def add(
    console: Console,
    title: str,
    body: str,
    tags: tuple[str, ...],
    folder: str | None,
    project: bool,
) -> None:
    """Add a memory."""
    result = console.call("add", title=title, body=body, tags=tags, folder=folder, project=project)
    console.show(result, lambda added: say(added["id"]))


@command()
@click.argument("memory_id", metavar="ID")
def show(console: Console, memory_id: str) -> None:
    """Show a memory. The start of its id is enough."""

    def describe(memory: Json) -> None:
        say(memory["title"], bold=True)
        facts = [
            memory["id"],
            memory["strength"],
            memory["shelf"],
            memory["project"],
            memory["folder"],
        ]
        say("  ".join(filter(None, [*facts, *(f"#{tag}" for tag in memory["tags"])])), dim=True)
        say(f"\n{memory['body']}")

    console.show(console.call("show", id=memory_id), describe)


@command("list")
@click.option(
    "--in", "shelf", type=click.Choice(["live", "inbox", "archive", "trash"]), default="live"
)
@click.option("--limit", type=click.IntRange(min=0), default=50, show_default=True)
def list_memories(console: Console, shelf: str, limit: int) -> None:
    """List memories."""

    def describe(page: Json) -> None:
        for item in page["items"]:
            click.echo(f"{styled(short_id(item['id']), fg='cyan')}  {styled(item['title'])}")
        say(tr("{shown} of {total}", shown=len(page["items"]), total=page["total"]), dim=True)

    console.show(console.call("list", shelf=shelf, limit=limit), describe)


COMMANDS = (add, show, list_memories)
