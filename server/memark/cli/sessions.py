"""Commands on what a model gets to see."""

import click

from memark.cli.console import Console, Json, command, local_time, say, short_id, styled
from memark.cli.groups import Listing
from memark.hosts.caps import HOSTS
from memark.messages import tr

_session_option = click.option(
    "--session", "session_id", metavar="ID", help="A session's id. The latest by default."
)
_folder_option = click.option(
    "--folder", "folders", multiple=True, metavar="NAME", help="A folder. Repeat it for more."
)
_memory_option = click.option(
    "--memory", "memories", multiple=True, metavar="ID", help="One memory. Repeat it for more."
)
_host_option = click.option("--host", type=click.Choice(HOSTS), help="Within this host's cap.")
_all_option = click.option("--all", "everywhere", is_flag=True, help="Every session, new ones too.")


@command()
@click.option("--all", "everything", is_flag=True, help="As for a session that loads every memory.")
@click.option("--session", "session_id", metavar="ID", help="What this session gets next.")
@_host_option
@click.option("--prompt", default="", help="With the memories that match this prompt.")
@click.option("--fresh", is_flag=True, help="The session's whole snapshot, not only what is new.")
def inject(
    console: Console,
    everything: bool,
    session_id: str | None,
    host: str | None,
    prompt: str,
    fresh: bool,
) -> None:
    """Show the text that a model would be given. Nothing is marked as sent.

    By default it is what a new session gets, or everything if new sessions load nothing.
    """
    if everything and session_id is not None:
        raise click.UsageError(tr("Give either --all or --session, not both."))
    console.find_stale_paths()
    result = console.call(
        "inject", all=everything, session=session_id, host=host, prompt=prompt, fresh=fresh
    )
    console.show(result, _describe_injection)
    console.warn_of_unread_files()


@command()
@_host_option
def capacity(console: Console, host: str | None) -> None:
    """Show how much of the budget your memories take, and what does not fit."""
    console.show(console.call("capacity", host=host), _describe_capacity)


session = Listing("session", help="List your agents' sessions, and choose what they load.")


@command("list", session)
@click.option("--limit", type=click.IntRange(min=0), default=20, show_default=True)
@click.option("--here", is_flag=True, help="Only those in the working folder's project.")
def list_sessions(console: Console, limit: int, here: bool) -> None:
    """List recent sessions, the latest first."""
    console.show(console.call("sessions.list", limit=limit, here=here), _describe_sessions)


@command("show", session)
@_session_option
def show_session(console: Console, session_id: str | None) -> None:
    """Show what a session loads, and what it was last sent."""
    console.show(console.call("sessions.show", session=session_id), _describe_session)


@command("set", session)
@click.argument("mode", type=click.Choice(["none", "all", "custom", "default"]), required=False)
@_session_option
@_folder_option
@_memory_option
def set_session(
    console: Console,
    mode: str | None,
    session_id: str | None,
    folders: tuple[str, ...],
    memories: tuple[str, ...],
) -> None:
    """Choose what a session loads from its next prompt on.

    --folder and --memory make a custom choice. `default` clears the session's own choice.
    """
    if mode in (None, "custom") and not (folders or memories):
        raise click.UsageError(tr("Give none, all or default, or some --folder and --memory."))
    result = console.call(
        "sessions.set",
        mode=mode or "custom",
        session=session_id,
        folders=folders,
        memories=memories,
    )
    console.show(result, _describe_session)


@command("add", session)
@_session_option
@_folder_option
@_memory_option
def add_to_session(
    console: Console, session_id: str | None, folders: tuple[str, ...], memories: tuple[str, ...]
) -> None:
    """Add folders or memories to what a session loads."""
    result = console.call("sessions.add", session=session_id, folders=folders, memories=memories)
    console.show(result, _describe_session)


@command("pause", session)
@_session_option
@_all_option
def pause(console: Console, session_id: str | None, everywhere: bool) -> None:
    """Stop sending memory to a session, or to all. Their choices are kept."""
    ids = [] if session_id is None else [session_id]
    console.show(console.call("sessions.pause", sessions=ids, all=everywhere), _describe_sessions)


@command("resume", session)
@_session_option
@_all_option
def resume(console: Console, session_id: str | None, everywhere: bool) -> None:
    """End a pause."""
    ids = [] if session_id is None else [session_id]
    console.show(console.call("sessions.resume", sessions=ids, all=everywhere), _describe_sessions)


@command("default", session)
@click.argument("mode", type=click.Choice(["ask", "none", "all", "custom"]), required=False)
@_folder_option
def set_default(console: Console, mode: str | None, folders: tuple[str, ...]) -> None:
    """Choose what new sessions load."""
    if mode is None and not folders:
        raise click.UsageError(tr("Give ask, none or all, or some --folder."))
    result = console.call("sessions.default", mode=mode or "custom", folders=folders)
    console.show(result, _describe_default)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="HOST")
def hook(arguments: tuple[str, ...]) -> None:
    """Answer a host's hook on stdio. memark connect installs it."""
    from memark.hook.main import run

    run(arguments)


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
    if stats["rulesLeftOut"]:
        said = tr(
            "Rules that do not fit: {count}. Run memark capacity to see them.",
            count=stats["rulesLeftOut"],
        )
        say(said, err=True, fg="yellow")
    if stats["loadedByHost"]:
        said = tr(
            "Left out, because the host reads the same text in its own files: {count}",
            count=stats["loadedByHost"],
        )
        say(said, err=True, dim=True)
    silences = {
        "paused": tr("Nothing is sent during a pause. Run memark session resume to end it."),
        "off": tr("This session loads no memory."),
        "undecided": tr("Nobody has chosen what this session loads. Run: memark session set all"),
        "unchanged": tr("Nothing is new to this session. Add --fresh to see its whole snapshot."),
        "dry": tr("recallDry is on, so this is logged and not sent."),
    }
    if result["silence"]:
        say(silences[result["silence"]], err=True, dim=True)


def _describe_capacity(report: Json) -> None:
    say(
        tr(
            "{total} memories take {chars} characters, which is {usage:.0%} of the budget of {line}.",
            total=report["total"],
            chars=report["chars"],
            usage=report["usage"],
            line=report["line"],
        ),
        bold=True,
    )
    if report["leftOut"]:
        said = tr(
            "{count} do not fit in full. Archive or merge some, or raise maxChars.",
            count=report["leftOut"],
        )
        say(said, fg="yellow")
    if report["folders"]:
        say("\n" + tr("By folder"), bold=True)
    for folder in report["folders"]:
        scope = f"  ({folder['project']})" if folder["project"] else ""
        say(f"{folder['chars']:>9}  {folder['name'] or tr('In no folder')}{scope}")
    for heading, memories in (
        (tr("The longest"), report["longest"]),
        (tr("Rules that do not fit"), report["rulesLeftOut"]),
    ):
        if memories:
            say(f"\n{heading}", bold=True)
        for each in memories:
            short = styled(short_id(each["id"]), fg="cyan")
            click.echo(f"{each['chars']:>9}  {short}  {styled(each['title'])}")


def _describe_sessions(listed: Json) -> None:
    for each in listed["sessions"]:
        shown = styled(each["id"][:13] if len(each["id"]) >= 16 else each["id"], fg="cyan")
        facts = [local_time(each["active"]), each["host"], _loads(each), each["title"]]
        click.echo(f"{shown}  {styled('  '.join(filter(None, facts)))}")
    if not listed["total"]:
        say(tr("No agent has started a session yet."))
    if listed["paused"]:
        say(tr("Every session is paused. Run: memark session resume --all"), fg="yellow")
    _describe_default(listed)


def _describe_default(listed: Json) -> None:
    say(tr("The default for new sessions: {mode}", mode=listed["default"]["mode"]), dim=True)


def _describe_session(view: Json) -> None:
    if not view["id"].startswith(view["title"]):
        say(view["title"], bold=True)
    say("  ".join(filter(None, [view["id"], view["host"], view["project"]])), dim=True)
    say(_loads(view))
    if not (view["host"] or view["last"]):
        say(tr("No agent has used this id yet. Run memark session to see theirs."), fg="yellow")
    if last := view["last"]:
        say(
            tr(
                "Last sent: {kind}, {chars} characters, {saving:.0%} saved, at {at}",
                kind=last["kind"],
                chars=last["chars"],
                saving=last["saving"],
                at=local_time(last["at"]),
            )
        )


def _loads(view: Json) -> str:
    if view["paused"]:
        return tr("paused")
    if view["mode"] == "ask":
        return tr("undecided")
    return tr("{mode}: {count} loaded", mode=view["mode"], count=view["count"])


COMMANDS = (inject, capacity, session, hook)
