"""Commands for getting started, and for seeing what to do next."""

import sys

import click

from memark.cli.commands.hosts import describe_findings
from memark.cli.commands.inject import describe_host
from memark.cli.commands.team import offer_trust
from memark.cli.console import Console, Json, command, local_time, say, say_diff, short_path
from memark.cli.options import yes_option
from memark.cli.render import count_memories, joined
from memark.hosts.registry import HOST_IDS
from memark.messages import tr, trn

_CONTEXT_LINES = 20


@command()
@yes_option
def setup(console: Console, yes: bool) -> None:
    """Connect your agents, and bring their memory files to the inbox.

    It shows everything before it acts, and is safe to run again. --yes does not trust a
    repository's team memory: use memark team trust for that.
    """
    result = console.call("setup", apply=yes)
    if not console.as_json:
        _say_setup(result)
    if result["changed"] and not yes:
        if not console.interactive:
            console.show(
                result, lambda _: say(tr("This was a dry run. Add --yes to apply it."), dim=True)
            )
            return
        if not click.confirm(tr("Go ahead?"), err=True):
            return
        result = console.call("setup", apply=True)
    if result["untrustedTeam"] and console.interactive and not yes:
        say("\n" + tr("This repository has team memory:"), bold=True)
        offer_trust(console, None, yes=False)
    if result["connection"]["hosts"] and console.on_screen:
        say(tr("Testing the connections…"), dim=True)
    examined = console.call("doctor") if result["connection"]["hosts"] else None
    result = {**result, "doctor": examined, "status": console.call("status")}
    console.show(result, _say_outcome)
    if examined and not examined["ok"]:
        say(tr("Memory does not reach every agent."), err=True, fg="red")
        sys.exit(1)


@command()
def status(console: Console) -> None:
    """Show what waits for you, what your agents get here, and what to run next."""
    console.show(console.call("status"), _say_status)


def _say_setup(plan: Json) -> None:
    connection = plan["connection"]
    if not connection["hosts"]:
        message = tr(
            "No agent can be connected. Once you have one, run memark setup again, or memark connect with one of: {hosts}.",
            hosts=", ".join(HOST_IDS),
        )
        say(message, fg="yellow")
    for change in connection["changes"]:
        if plan["applied"]:
            say(tr("Added Memark to {path}", path=change["path"]))
        else:
            say_diff(change["diff"])
    if connection["load"]:
        say(tr("New sessions will load: {choice}", choice=connection["load"]))
    for source in plan["imports"]:
        memories, path = count_memories(source["count"]), short_path(source["path"])
        say(tr("To the inbox: {memories} from {path}", memories=memories, path=path), fg="green")
    for item in plan["leftAlone"]:
        name = short_path(item["name"])
        say(tr("Left alone: {name}. {reason}", name=name, reason=item["reason"]), dim=True)
    if connection["hosts"] and not plan["changed"]:
        say(tr("Nothing needs to change."))


def _say_outcome(result: Json) -> None:
    for note in result["connection"]["notes"]:
        say(note)
    if examined := result["doctor"]:
        describe_findings(examined)
        trial = next((trial for trial in examined["hosts"] if trial["context"]), None)
        if trial:
            say("\n" + tr("{host} will now be told:", host=trial["name"]), bold=True)
            lines = trial["context"].splitlines()
            for line in lines[:_CONTEXT_LINES]:
                say(f"    {line}", dim=True)
            if lines[_CONTEXT_LINES:]:
                say("    " + tr("… To see it all, run: memark inject"), dim=True)
    say()
    _say_status(result["status"])


def _say_status(state: Json) -> None:
    project = state["project"] and tr("project {name}", name=state["project"])
    say(joined([state["library"], count_memories(state["live"]), project]), bold=True)
    waiting = _waiting(state)
    for line in waiting:
        say(line, fg="yellow")
    if not waiting:
        say(tr("Nothing waits for review, and nothing is stale."))
    if state["team"] == "trusted":
        say(tr("Team memory: {memories}", memories=count_memories(state["teamMemories"])))
    _say_hosts(state)
    _say_sync(state["sync"])
    if state["next"]:
        say(tr("Next, run: {command}", command=state["next"]), bold=True)


def _waiting(state: Json) -> list[str]:
    inbox, stale, missing, team = (
        state[key] for key in ("inbox", "stale", "missing", "teamPending")
    )
    lines = [
        *(tr("{path} has a conflict.", path=path) for path in state["conflicted"]),
        missing
        and trn(
            "{count} memory is missing from its file.",
            "{count} memories are missing from their files.",
            missing,
        ),
        inbox
        and trn("{count} memory waits for review.", "{count} memories wait for review.", inbox),
        stale
        and trn(
            "{count} memory may no longer be true.",
            "{count} memories may no longer be true.",
            stale,
        ),
        state["team"] == "untrusted"
        and tr("This repository has team memory, which is not trusted. Run memark team trust."),
        team
        and trn(
            "{count} change to team memory waits for you.",
            "{count} changes to team memory wait for you.",
            team,
        ),
    ]
    return list(filter(None, lines))


def _say_hosts(state: Json) -> None:
    if state["hosts"] and state["load"] in ("none", "ask"):
        say(tr("New sessions will load: {choice}", choice=state["load"]), fg="yellow")
    for figures in state["hosts"]:
        if figures["limit"]:
            describe_host(figures)
        else:
            name, memories = figures["host"]["name"], count_memories(figures["total"])
            say(tr("{host}: a session here gets {memories}.", host=name, memories=memories))
        if figures["triggered"]:
            more = trn(
                "{count} more arrives when its trigger fires.",
                "{count} more arrive when their triggers fire.",
                figures["triggered"],
            )
            say(f"  {more}")
    if state["unconnected"]:
        say(tr("Installed but not connected: {hosts}", hosts=", ".join(state["unconnected"])))
    elif not state["hosts"]:
        say(tr("No agent is connected."))


def _say_sync(sync: Json) -> None:
    if sync["status"] == "off":
        say(tr("Sync is off."))
    elif sync["status"] == "error":
        say(tr("The last sync failed: {cause}", cause=sync["lastError"]), fg="red")
    else:
        say(tr("Last sync: {time}", time=local_time(sync["lastSyncAt"]) or tr("never")))


COMMANDS = (setup, status)
