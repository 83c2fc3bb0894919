"""Commands that add, show, list and change memories."""

import sys

import click

from memark.api import maintenance
from memark.cli import completion
from memark.cli.console import Console, Json, command, say, short_id, short_path, styled
from memark.cli.editor import edited
from memark.cli.options import destination_options, ids_argument, trigger_options, yes_option
from memark.cli.render import (
    diff_lines,
    joined,
    memory_lines,
    proposal_heading,
    scope_of,
    shelf_notes,
    visible,
)
from memark.messages import tr, trn
from memark.text.memory import outline
from memark.text.types import TRIGGER_KINDS

_STRENGTHS = ["rule", "preference", "fact"]
_cite_option = click.option(
    "--cite",
    "cites",
    multiple=True,
    metavar="PATH[#SYMBOL]",
    callback=lambda _context, _option, given: given or None,
    help="Tie it to this code, and warn when that code changes. Repeat it for more.",
)
_expires_option = click.option(
    "--expires",
    metavar="DATE",
    help="When models stop getting it: a date, a span such as 30d, or never.",
)


@command()
@click.argument("title", required=False)
@click.option("--body", default="", help="The text below the title, in Markdown. Use - for stdin.")
@click.option(
    "--tag",
    "tags",
    multiple=True,
    help="A tag. Repeat it for more.",
    shell_complete=completion.tags,
)
@click.option(
    "--folder", help="The folder, which is created if needed.", shell_complete=completion.folders
)
@click.option("--project", is_flag=True, help="Save it for the current project only.")
@click.option("--pin", "pinned", is_flag=True, help="Pin it to the top of lists.")
@click.option(
    "--strength", type=click.Choice(_STRENGTHS), help="By default, it is inferred from the wording."
)
@trigger_options
@_cite_option
@_expires_option
def add(console: Console, title: str | None, body: str, **fields: object) -> None:
    """Add a memory. Without a title, write it in $EDITOR."""

    def describe(added: Json) -> None:
        if console.on_screen:
            _say_added(console.call("show", id=added["id"]))
        else:
            say(added["id"])
        for warning in added["warnings"]:
            say(warning, err=True, fg="yellow")

    if title is None and not console.interactive:
        raise click.MissingParameter(param_hint="'TITLE'", param_type="argument")
    if body == "-":
        from memark.api.operations.transfer import read_text  # this loads every importer

        body = read_text(sys.stdin.buffer)
    if title is not None:
        console.show(console.call("add", title=title, body=body, **fields), describe)
        return
    with edited(f"## \n\n{body}".rstrip("\n")) as draft:
        if not draft.strip("# \t\n"):
            say(tr("The text is empty, so nothing was added."))
            return
        title, body = _title_and_body(draft.strip())
        added = console.call("add", title=title, body=body, **fields)
    describe(added)


def _title_and_body(text: str) -> tuple[str, str]:
    """The first line that has text is the title, whether or not it is a heading."""
    title, level, body_at = outline(text)
    if not level:
        title, _, body = text.partition("\n")
        return title, body
    return (title, text[body_at:]) if title else _title_and_body(text[body_at:])


def _say_added(memory: Json) -> None:
    added = tr('Added "{title}" ({scope}).', title=memory["title"], scope=scope_of(memory))
    click.echo(visible(added, fg="green"))
    _title, *facts = memory_lines(memory | {"body": ""})
    click.echo("\n".join(facts))


@command()
@click.argument("memory_id", metavar="ID", shell_complete=completion.ids)
def show(console: Console, memory_id: str) -> None:
    """Show a memory. Name it by its title, or by the start of its id."""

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
@click.option(
    "--folder",
    help='List only this folder. Use "" for memories in no folder.',
    shell_complete=completion.folders,
)
@click.option(
    "--project", "scope", flag_value="project", help="List only the current project's memories."
)
@click.option("--global", "scope", flag_value="global", help="List only global memories.")
@click.option(
    "--tag",
    "tags",
    multiple=True,
    help="List only memories with this tag. Repeat it for more.",
    shell_complete=completion.tags,
)
@click.option("--strength", type=click.Choice(_STRENGTHS), help="List only this strength.")
@click.option(
    "--journal",
    type=click.Choice(["log", "reflection"]),
    help="List daily logs or reflections instead of memories.",
)
@click.option("--from", "origin", metavar="PATH", help="List only what was imported from there.")
@click.option("--expired", is_flag=True, help="List only memories that have expired.")
@click.option("--team/--no-team", default=None, help="List only team memories, or only the others.")
@click.option(
    "--unused",
    type=click.IntRange(min=0),
    metavar="DAYS",
    help="List only memories that were not sent, read or enforced in that time. 0 means never.",
)
@click.option("--sort", type=click.Choice(["default", "title", "updated", "created"]))
@click.option("--reverse", is_flag=True, help="Reverse the order. Pinned memories stay first.")
@click.option("--limit", type=click.IntRange(min=0), default=50, show_default=True)
@click.option("--offset", type=click.IntRange(min=0), default=0, help="Skip this many memories.")
def list_memories(console: Console, **filters: object) -> None:
    """List memories. By default, those of every project."""

    def describe(page: Json) -> None:
        if console.on_screen and page["items"]:
            from memark.cli.table import print_table  # rich is slow to import

            print_table(page["items"], [_notes(item, triggers=False) for item in page["items"]])
        else:
            for item in page["items"]:
                line = f"{styled(short_id(item['id']), fg='cyan')}  {visible(item['title'])}"
                note = _notes(item, triggers=True)
                click.echo(f"{line}  {visible(f'({note})', dim=True)}" if note else line)
        say(tr("{shown} of {total}", shown=len(page["items"]), total=page["total"]), dim=True)
        if filters["shelf"] == "live":
            if waiting := console.call("list", shelf="inbox", limit=0)["total"]:
                say(
                    trn(
                        "{count} memory is waiting in the inbox. Run memark review.",
                        "{count} memories are waiting in the inbox. Run memark review.",
                        waiting,
                    ),
                    dim=True,
                )
            elif not page["total"] and not console.call("list", limit=0)["total"]:
                say(tr("No memories yet. Add one with memark add, or run memark import."), dim=True)

    maintenance.follow_sources(console.library)
    console.show(console.call("list", **filters), describe)
    console.warn_of_unread_files()


def _notes(item: Json, *, triggers: bool) -> str:
    kinds = {
        "revision": tr("revision"),
        "conflict": tr("sync conflict"),
        "file": tr("file rewrite"),
    }
    notes = [
        kinds.get(item["proposal"]),
        item["projectName"],
        item["team"] and tr("team"),
        item["folder"],
        triggers and any(item["when"].values()) and tr("triggered"),
        triggers and item["guard"] and tr("guard: {guard}", guard=item["guard"]),
        item["pinned"] and tr("pinned"),
        not item["enabled"] and tr("disabled"),
        item["expired"] and tr("expired"),
    ]
    return joined(notes)


@command()
@click.argument("memory_id", metavar="ID", shell_complete=completion.ids)
@click.option("--title", help="The new title.")
@click.option("--body", help="The text below the title, in Markdown.")
@click.option(
    "--tag",
    "tags",
    multiple=True,
    help='Replace the tags. Repeat it for more, or use "" for none.',
    shell_complete=completion.tags,
)
@yes_option
def edit(
    console: Console,
    memory_id: str,
    title: str | None,
    body: str | None,
    tags: tuple[str, ...],
    yes: bool,
) -> None:
    """Change a memory's title, body or tags. Without options, open it in $EDITOR."""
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
            closing=lambda saved: _to_commit(console, [saved["id"]] if saved["changed"] else []),
        )

    if title is not None or body is not None or tags:
        save(title=title, body=body, tags=tags or None)
        return
    console.call("edit", id=memory["id"], preview=True)  # fail before the user starts typing
    with edited(memory["text"]) as text:
        save(text=text)


@command("set")
@ids_argument
@click.option("--pin/--unpin", "pinned", default=None, help="Whether they are listed first.")
@click.option(
    "--enable/--disable", "enabled", default=None, help="Whether they are sent to models."
)
@click.option(
    "--strength",
    type=click.Choice([*_STRENGTHS, "auto"]),
    help="Use auto to infer it from the wording again.",
)
@click.option("--tag", "add_tags", multiple=True, help="Add a tag.", shell_complete=completion.tags)
@click.option(
    "--untag", "remove_tags", multiple=True, help="Remove a tag.", shell_complete=completion.tags
)
@trigger_options
@_cite_option
@_expires_option
@click.option("--no-triggers", is_flag=True, help="Remove the triggers and the guard.")
def set_fields(
    console: Console,
    add_tags: tuple[str, ...],
    remove_tags: tuple[str, ...],
    no_triggers: bool,
    **fields: object,
) -> None:
    """Pin, disable or tag memories, or set their strength, triggers, citations or expiry.

    --path, --command and --error each replace the triggers of that kind, and --cite replaces the
    citations. Use "" for none.
    """
    if no_triggers:
        fields |= {kind: fields[kind] or () for kind in TRIGGER_KINDS}
        fields["guard"] = fields["guard"] or "none"
    result = console.call("batch", **fields, addTags=add_tags, removeTags=remove_tags)
    changed = trn("Changed {count} memory.", "Changed {count} memories.", result["count"])
    console.show(result, lambda _: say(changed))
    if reminder := _to_commit(console, result["ids"]):
        say(reminder, fg="green")


def _to_commit(console: Console, ids: list[str]) -> str | None:
    """A change to a team memory is a change to the repository, which the user may not expect."""
    if not (ids and console.on_screen):
        return None
    shared = console.call("list", ids=ids, team=True, limit=len(ids))["items"]
    paths = ", ".join(short_path(item["path"]) for item in shared if not item["team"]["merged"])
    return tr("Commit {paths} to change it for the team too.", paths=paths) if paths else None


@command()
@ids_argument
@destination_options
def move(console: Console, ids: tuple[str, ...], to: Json) -> None:
    """Move memories to a folder, to another scope, or both."""
    if all(value is None for value in to.values()):
        raise click.UsageError(tr("Give a folder or a scope to move to."))

    def describe(result: Json) -> None:
        say(trn("Moved {count} memory.", "Moved {count} memories.", result["count"]))
        for note in shelf_notes(result):
            say(note, fg="yellow")

    console.show(console.call("move", ids=ids, **to), describe)


@command()
@click.argument("memory_id", metavar="ID", shell_complete=completion.ids)
def duplicate(console: Console, memory_id: str) -> None:
    """Copy a memory under a new id."""
    console.show(console.call("duplicate", id=memory_id), lambda added: say(added["id"]))


COMMANDS = (
    add,
    show,
    list_memories,
    edit,
    set_fields,
    move,
    duplicate,
)
