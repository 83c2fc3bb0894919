"""Commands that preview what a model gets, and how much of the budget that takes."""

import click

from memark.api import maintenance
from memark.cli.console import Console, Json, command, say, short_id, styled
from memark.cli.options import choices
from memark.cli.render import limit_name
from memark.messages import tr, trn

_host_option = click.option(
    "--host", type=choices("inject", "host"), help="Apply this host's size limit."
)


@command()
@click.option(
    "--all", "everything", is_flag=True, help="Preview a session that loads every memory."
)
@click.option("--session", "session_id", metavar="ID", help="Preview what this session gets next.")
@_host_option
@click.option("--prompt", default="", help="Include the memories that match this prompt.")
@click.option("--path", default="", help="Preview a tool call that changes this file.")
@click.option(
    "--command", "line", default="", help="Preview a tool call that runs this shell line."
)
@click.option("--error", default="", help="Preview a command that fails with this output.")
@click.option("--explain", is_flag=True, help="Also say why each memory comes, or does not.")
@click.option(
    "--why", multiple=True, metavar="ID", help="Explain this memory too. Repeat it for more."
)
@click.option(
    "--fresh", is_flag=True, help="Show the session's whole snapshot, not only what is new."
)
def inject(
    console: Console,
    everything: bool,
    session_id: str | None,
    host: str | None,
    prompt: str,
    path: str,
    line: str,
    error: str,
    explain: bool,
    why: tuple[str, ...],
    fresh: bool,
) -> None:
    """Show the text that a model would be given. Nothing is marked as sent.

    By default, this previews a new session. If new sessions load nothing, it shows all memories.
    """
    if everything and session_id is not None:
        raise click.UsageError(tr("Give either --all or --session, not both."))
    maintenance.try_refresh_warnings(console.library)
    result = console.call(
        "inject",
        all=everything,
        session=session_id,
        host=host,
        prompt=prompt,
        fresh=fresh,
        path=path,
        command=line,
        error=error,
        explain=explain,
        why=why,
    )
    console.show(result, _describe_injection)
    console.warn_of_unread_files()


@command()
@_host_option
def capacity(console: Console, host: str | None) -> None:
    """Show how much of the budget your memories take, and what does not fit."""
    console.show(console.call("capacity", host=host), _describe_capacity)


def _describe_injection(result: Json) -> None:
    """Only the text goes to stdout, so that it can be piped to a model."""
    stats = result["stats"]
    if result["text"]:
        say(result["text"].removesuffix("\n"))
        say(
            tr("{chars} of {budget} characters", chars=stats["chars"], budget=stats["budget"]),
            err=True,
            dim=True,
        )
    if stats["limit"]:
        say(_sent_in_full(stats, limit_name(stats["limit"])), err=True, fg="yellow")
    if stats["rulesLeftOut"]:
        said = trn(
            "{count} rule does not fit. Run memark capacity to see it.",
            "{count} rules do not fit. Run memark capacity to see them.",
            stats["rulesLeftOut"],
        )
        say(said, err=True, fg="yellow")
    if stats["loadedByHost"]:
        said = trn(
            "{count} memory is left out, because the host loads the same text from its own files.",
            "{count} memories are left out, because the host loads the same text from its own files.",
            stats["loadedByHost"],
        )
        say(said, err=True, dim=True)
    silences = {
        "paused": tr("Nothing is sent during a pause. Run memark session resume to end it."),
        "off": tr("This session loads no memory."),
        "undecided": tr("Nobody has chosen what this session loads. Run: memark session set all"),
        "unchanged": tr("Nothing is new to this session. Add --fresh to see its whole snapshot."),
        "dry": tr("The recallDry setting is on, so this text is logged and not sent."),
    }
    if result["silence"]:
        say(silences[result["silence"]], err=True, dim=True)
    elif not result["text"]:
        say(tr("Nothing would be sent."), err=True, dim=True)
    if result["guard"] == "deny":
        say(tr("A guard would refuse this call."), err=True, fg="red")
    elif result["guard"]:
        say(tr("A guard would ask you about this call."), err=True, fg="yellow")
    for verdict in result["explanation"]:
        _describe_verdict(verdict)


def _describe_verdict(verdict: Json) -> None:
    outcome, colour = {
        "comes": (tr("comes"), "green"),
        "denies": (tr("denies"), "red"),
        "asks": (tr("asks"), "yellow"),
        "withheld": (tr("withheld"), "yellow"),
        "no-match": (tr("no match"), None),
    }[verdict["outcome"]]
    short = styled(short_id(verdict["id"]), fg="cyan")
    click.echo(f"{styled(outcome.ljust(8), fg=colour)}  {short}  {styled(verdict['title'])}")
    say(f"{'':10}{verdict['reason']}", dim=True)


def _describe_capacity(report: Json) -> None:
    say(
        trn(
            "{count} memory takes {chars} characters, which is {usage:.0%} of the budget of {budget}.",
            "{count} memories take {chars} characters, which is {usage:.0%} of the budget of {budget}.",
            report["total"],
            chars=report["chars"],
            usage=report["usage"],
            budget=report["line"],
        ),
        bold=True,
    )
    for host in report["hosts"]:
        describe_host(host)
    if report["leftOut"] and not report["hosts"]:
        said = trn(
            "{count} memory does not fit in full.",
            "{count} memories do not fit in full.",
            report["leftOut"],
        )
        say(said, fg="yellow")
    limits = {figures["limit"] for figures in report["hosts"] or [report]}
    if "host" in limits:
        say(tr("No setting raises a host's cap. Archive, merge or shorten some memories."))
    elif "budget" in limits:
        say(tr("Archive or merge some memories, or raise maxChars."))
    if report["folders"]:
        say("\n" + tr("By folder"), bold=True)
    for folder in report["folders"]:
        scope = f"  ({folder['project']})" if folder["project"] else ""
        say(f"{folder['chars']:>9}  {folder['name'] or tr('In no folder')}{scope}")
    for heading, memories in (
        (tr("The longest memories"), report["longest"]),
        (tr("Rules that do not fit"), report["rulesLeftOut"]),
    ):
        if memories:
            say(f"\n{heading}", bold=True)
        for memory in memories:
            short = styled(short_id(memory["id"]), fg="cyan")
            click.echo(f"{memory['chars']:>9}  {short}  {styled(memory['title'])}")


def describe_host(figures: Json) -> None:
    host, limit = figures["host"], figures["limit"]
    if not limit:
        say(f"{host['name']}: " + tr("Every memory is sent in full."))
        return
    say(f"{host['name']}: {_sent_in_full(figures, limit_name(limit, host))}", fg="yellow")
    if limit == "budget" and host["cap"]:
        say("  " + tr("A larger budget helps only up to {cap}.", cap=limit_name("host", host)))


def _sent_in_full(figures: Json, limit: str) -> str:
    return trn(
        "{whole} of {count} memory is sent in full, because of {limit}.",
        "{whole} of {count} memories are sent in full, because of {limit}.",
        figures["total"],
        whole=figures["whole"],
        limit=limit,
    )


COMMANDS = (inject, capacity)
