"""Commands for tags."""

from collections.abc import Iterator

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.cli.render import confirm_outcome, visible
from memark.messages import tr, trn

tags = Listing("tags", help="List, rename and delete tags.")


@command("list", tags)
def list_tags(console: Console) -> None:
    """List the tags, and how many memories have each."""

    def describe(result: Json) -> None:
        for tag in result["tags"]:
            click.echo(f"{tag['count']:6}  {visible(tag['name'])}")

    console.show(console.call("tags.list"), describe)


@command("rename", tags)
@click.argument("tag", shell_complete=completion.tags)
@click.argument("name")
@yes_option
def rename_tag(console: Console, tag: str, name: str, yes: bool) -> None:
    """Rename a tag everywhere."""

    def notes(result: Json) -> Iterator[str]:
        if result["merges"]:
            yield tr(
                "The tag {name} already exists, so the two tags are merged.", name=result["name"]
            )

    confirm_outcome(
        console, "tags.rename", _retag_headline, yes=yes, notes=notes, tag=tag, name=name
    )


@command("delete", tags)
@click.argument("tag", shell_complete=completion.tags)
@yes_option
def delete_tag(console: Console, tag: str, yes: bool) -> None:
    """Remove a tag from every memory."""
    confirm_outcome(console, "tags.delete", _retag_headline, yes=yes, tag=tag)


def _retag_headline(count: int) -> str:
    return trn("Change the tags of {count} memory", "Change the tags of {count} memories", count)


COMMANDS = (tags,)
