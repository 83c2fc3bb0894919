"""Commands for connecting agents."""

import sys

import click

from memark.cli.console import (
    Console,
    Json,
    command,
    local_time,
    say,
    say_diff,
)
from memark.cli.options import choices, yes_option
from memark.messages import tr, trn

_HOSTS = choices("connect", "host")
_LOADS = choices("connect", "load")
_CONTEXT_LINES = 8

host_argument = click.argument("host", type=_HOSTS, required=False)


@command()
@host_argument
@click.option(
    "--load",
    type=_LOADS,
    help="Which memories new sessions load. On the first connect, the default is all.",
)
@yes_option
def connect(console: Console, host: str | None, load: str | None, yes: bool) -> None:
    """Connect one agent, or all installed agents, to Memark."""
    preview = console.call("connect", host=host, load=load)
    if preview["load"] and not load and not yes and console.interactive:
        question = tr("What should new sessions load: all memories, none, or ask each time?")
        load = click.prompt(question, type=_LOADS, default="all", err=True)
        preview = console.call("connect", host=host, load=load)
    _confirm(console, "connect", preview, {"host": host, "load": load}, yes=yes)


@command()
@host_argument
@yes_option
def disconnect(console: Console, host: str | None, yes: bool) -> None:
    """Remove Memark from one agent's config, or from all of them. Your memories are kept."""
    _confirm(console, "disconnect", console.call("disconnect", host=host), {"host": host}, yes=yes)


def _confirm(console: Console, operation: str, preview: Json, request: Json, *, yes: bool) -> None:
    needed = bool(preview["changes"] or preview["load"])

    def describe(plan: Json) -> None:
        for change in plan["changes"]:
            say_diff(change["diff"])
        if plan["load"]:
            say(tr("New sessions will load: {choice}", choice=plan["load"]))
        if not needed:
            say(tr("Nothing needs to change."))

    result = console.confirm(
        preview,
        describe,
        lambda: console.call(operation, **request, apply=True),
        yes=yes,
        needed=needed,
    )
    if not console.as_json and (result["applied"] or not needed):
        for backup in filter(None, (change["backup"] for change in result["changes"])):
            say(tr("The previous file is backed up at {path}", path=backup), dim=True)
        for note in result["notes"]:
            say(note)
        if operation == "connect" and result["changes"]:
            say(tr("To test the connection, run: memark doctor"))


@command()
@host_argument
@click.option(
    "--full",
    is_flag=True,
    help="Show the whole text that a model would get, not only its first lines.",
)
def doctor(console: Console, host: str | None, full: bool) -> None:
    """Test each agent's hooks and MCP server, and show what its model would get."""

    def describe(report: Json) -> None:
        say(f"Memark {report['version']}, {report['library']}", dim=True)
        for trial in report["hosts"]:
            _describe_trial(trial, None if full else _CONTEXT_LINES)
        if report["errors"]:
            say("\n" + tr("From the error log, newest first:"), bold=True)
        for entry in report["errors"]:
            say(f"  {entry['where']}: {entry['message']}")
        say()
        describe_findings(report)

    report = console.call("doctor", host=host)
    console.show(report, describe)
    if not report["ok"]:
        say(tr("Memory does not reach every agent."), err=True, fg="red")
        sys.exit(1)


def describe_findings(report: Json) -> None:
    for finding in report["findings"]:
        colour = {"error": "red", "warning": "yellow"}.get(finding["severity"])
        say(": ".join(filter(None, (finding["host"], finding["message"]))), fg=colour)
        if finding["command"]:
            say("  " + tr("Run: {command}", command=finding["command"]))
    if report["ok"] and report["hosts"]:
        say(tr("Every installed hook and server ran."), fg="green")


def _describe_trial(trial: Json, max_lines: int | None) -> None:
    never = tr("never")
    say(f"\n{trial['name']}", bold=True)
    say("  " + tr("Last hook call: {time}", time=local_time(trial["lastHook"]) or never))
    say("  " + tr("Last tool call: {time}", time=local_time(trial["lastTool"]) or never))
    if trial["tools"]:
        say("  " + tr("Tools: {names}", names=", ".join(trial["tools"])))
    if trial["context"] is not None:
        say(
            "  "
            + trn(
                "A new session here gets {count} character.",
                "A new session here gets {count} characters.",
                len(trial["context"]),
            )
        )
        lines = trial["context"].splitlines()
        for line in lines[:max_lines]:
            say(f"    {line}", dim=True)
        if len(lines[:max_lines]) < len(lines):
            say("    " + tr("… Add --full to see it all."), dim=True)


COMMANDS = (connect, disconnect, doctor)
