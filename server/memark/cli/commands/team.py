"""Commands for a repository's team memory."""

import click

from memark.cli.commands.sharing import export
from memark.cli.console import Console, Json, command, say, short_id
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.cli.render import count_memories, diff_lines, joined, memory_lines, visible
from memark.messages import tr, trn
from memark.text.citations import citation_lines
from memark.text.triggers.wording import field_lines
from memark.text.types import Citation, When

team = Listing(
    "team", default="status", help="Trust, review and export this repository's team memory."
)
team.add_command(export)


@command("status", team)
def status(console: Console) -> None:
    """Show what counts of this repository's team memory, and what waits for review."""
    console.show(console.call("team.status"), _say_status)


@command("trust", team)
@click.argument("paths", nargs=-1)
@click.option("--ref", help="The branch or tag to trust. By default, the remote's default branch.")
@click.option("--revoke", is_flag=True, help="Stop trusting this clone.")
@click.option(
    "--unmerged",
    is_flag=True,
    help="Accept the working tree's changes for yourself, all or those of PATHS.",
)
@yes_option
def trust(
    console: Console,
    paths: tuple[str, ...],
    ref: str | None,
    revoke: bool,
    unmerged: bool,
    yes: bool,
) -> None:
    """Show the memories in this repository's .memark folder, and let them count."""
    if (ref is not None) + revoke + unmerged > 1 or (paths and not unmerged):
        raise click.UsageError(
            tr("Give only one of --ref, --revoke, and --unmerged with its paths.")
        )
    if revoke:
        console.propose("team.revoke", _say_revoked, lambda plan: plan["changed"], yes=yes)
    elif unmerged:
        _accept(console, [path.replace("\\", "/").removeprefix("./") for path in paths], yes)
    else:
        offer_trust(console, ref, yes=yes)


def offer_trust(console: Console, ref: str | None, *, yes: bool) -> None:
    preview = {} if yes else console.call("team.trust", ref=ref)
    console.confirm(
        preview,
        _say_trusted,
        lambda: console.call("team.trust", ref=ref, version=preview.get("version"), apply=True),
        yes=yes,
        needed=yes or preview["changed"],
    )


def _accept(console: Console, paths: list[str], yes: bool) -> None:
    def describe(result: Json) -> None:
        headline = trn(
            "Accept {count} unmerged file", "Accept {count} unmerged files", result["count"]
        )
        say(headline, bold=True)
        for file in result["files"]:
            click.echo("\n".join(diff_lines(file["diff"])))

    preview = {} if yes else console.call("team.accept", paths=paths)
    versions = None if yes else [file["version"] for file in preview["files"]]
    console.confirm(
        preview,
        describe,
        lambda: console.call("team.accept", paths=paths, versions=versions, apply=True),
        yes=yes,
        needed=yes or bool(versions),
    )


def _say_trusted(result: Json) -> None:
    for memory in result["memories"]:
        click.echo(visible(memory["title"], bold=True))
        click.echo(visible(joined([memory["path"], memory["author"]]), dim=True))
        for line in (
            *field_lines(When(**memory["when"]), memory["guard"]),
            *citation_lines(Citation(**cited) for cited in memory["cites"]),
            *([tr("Expires: {date}", date=memory["expires"])] if memory["expires"] else []),
        ):
            click.echo(visible(line, fg="cyan"))
        click.echo(visible(memory["body"]) + "\n")
    for path in result["broken"]:
        say(
            tr("{path} has a problem, and is left out in whole or in part.", path=path), fg="yellow"
        )
    memories = count_memories(result["count"])
    if not result["changed"]:
        say(tr("This clone is already trusted."))
    elif result["ref"]:
        headline = tr(
            "Trust {ref} in {root}: {memories} now, and whatever is merged into it later",
            ref=joined([result["ref"], result["remote"]]),
            root=result["root"],
            memories=memories,
        )
        say(headline, bold=True)
    else:
        say(tr("Trust {memories} in {root}", memories=memories, root=result["root"]), bold=True)
        say(tr("The repository has no remote, so each later change waits for you to accept it."))


def _say_revoked(result: Json) -> None:
    if result["changed"]:
        say(tr("Stop trusting the team memory in {root}", root=result["root"]), bold=True)
    else:
        say(tr("This clone is not trusted."))


def _say_status(result: Json) -> None:
    if not result["trusted"]:
        if result["hasFolder"]:
            say(tr("This repository has team memory, which is not trusted. Run memark team trust."))
        else:
            say(tr("There is no team memory here. To start it, run memark share."))
        return
    facts = [
        count_memories(result["count"]),
        result["muted"] and tr("{count} muted", count=result["muted"]),
        result["ref"] and tr("from {ref}", ref=result["ref"]),
        result["commit"] and result["commit"][:10],
    ]
    say(joined(facts), bold=True)
    if result["error"]:
        say(
            tr("Team memory stays as it was last read. {cause}", cause=result["error"]), fg="yellow"
        )
    for file in result["broken"]:
        say(f"{file['path']}: {file['message']}", fg="yellow")
    say_pending(result)


def say_pending(result: Json) -> None:
    """Show what in a team's status waits for the user's decision."""
    if result["unmerged"]:
        say("\n" + tr("These changes in the working tree do not count until they are merged:"))
        for file in result["unmerged"]:
            click.echo("\n".join(diff_lines(file["diff"])))
        say(tr("To accept them for yourself now, run memark team trust --unmerged."), dim=True)
    for pair in result["disagreements"]:
        _say_disagreement(pair)


def _say_disagreement(pair: Json) -> None:
    say("\n" + tr("Your memory and the team's may disagree. Models get both."), fg="yellow")
    for memory in (pair["personal"], pair["team"]):
        click.echo("\n" + "\n".join(memory_lines(memory)))
    own, shared = short_id(pair["personal"]["id"]), short_id(pair["team"]["id"])
    say("\n" + tr("Keep the team's: {command}", command=f"memark archive {own}"), dim=True)
    say(tr("Keep yours: {command}", command=f"memark set {shared} --disable"), dim=True)
    say(tr("Keep both: {command}", command=f"memark topics separate {own} {shared}"), dim=True)


COMMANDS = (team,)
