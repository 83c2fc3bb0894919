"""Commands that write a repository's team memory."""

import sys
from typing import get_args

import click

from memark.cli.console import Console, Json, command, say, say_diff
from memark.cli.options import ids_argument, yes_option
from memark.cli.render import count_memories
from memark.hosts.registry import RuleHost
from memark.messages import tr, trn


@command()
@ids_argument
@click.option("--accept", is_flag=True, help="Also accept the memories that are in the inbox.")
@click.option(
    "--take-back", is_flag=True, help="Remove them from .memark/, and keep them yourself."
)
@yes_option
def share(console: Console, ids: tuple[str, ...], accept: bool, take_back: bool, yes: bool) -> None:
    """Write memories into this repository's .memark/ folder, for the team to review.

    A global memory is copied. Memark commits nothing, so commit the files and open a pull request.
    """

    def describe(result: Json) -> None:
        _say_changes(result)
        if not result["count"]:
            say(tr("Everything is already shared as it is now."))

    def closing(result: Json) -> str | None:
        if not result["count"]:
            return None
        memories = count_memories(result["count"])
        if take_back:
            return tr(
                "Took back {memories}. If it was committed, commit the removal.", memories=memories
            )
        return tr("Shared {memories}. Commit .memark, and open a pull request.", memories=memories)

    if take_back:
        if accept:
            raise click.UsageError(tr("Give either --accept or --take-back."))
        console.propose("share.takeBack", describe, yes=yes, closing=closing, ids=ids)
        return
    plan = console.call("share", ids=ids, accept=accept)
    console.confirm(
        plan,
        describe,
        lambda: console.call(
            "share", ids=ids, accept=accept, versions=plan["versions"], apply=True
        ),
        yes=yes,
        needed=plan["count"] > 0,
        closing=closing,
    )


@command()
@click.option(
    "--rules",
    multiple=True,
    type=click.Choice([*get_args(RuleHost), "none"]),
    help="Also write this host's path rules. Repeat it for more. Later exports keep the choice.",
)
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if it is out of date.")
@yes_option
def export(console: Console, rules: tuple[str, ...], check: bool, yes: bool) -> None:
    """Write the team memory into a block of AGENTS.md, for agents that do not have Memark."""

    def describe(result: Json) -> None:
        _say_changes(result)
        if not result["files"]:
            say(tr("The export is up to date."))
        elif result["applied"]:
            say(trn("Exported {count} memory.", "Exported {count} memories.", result["count"]))

    hosts = [host for host in rules if host != "none"] if rules else None
    if not check:
        console.propose("team.export", describe, lambda plan: plan["files"], yes=yes, rules=hosts)
        return
    if yes:
        raise click.UsageError(tr("Give either --check or --yes."))
    result = console.call("team.export", rules=hosts)
    if console.as_json or not result["files"]:  # CI could take a line of a diff for a command
        console.show(result, describe)
    if result["files"]:
        paths = ", ".join(file["path"] for file in result["files"])
        message = tr(
            "The export is out of date: {paths}. Run: memark team export --yes", paths=paths
        )
        say(message, err=True, fg="red")
        sys.exit(1)


def _say_changes(result: Json) -> None:
    for file in result["files"]:
        if result["applied"]:
            say({"create": "+", "update": "~", "delete": "-"}[file["action"]] + " " + file["path"])
        else:
            say_diff(file["diff"])
    for warning in result["warnings"]:
        say(warning, fg="yellow")


COMMANDS = (share,)
