"""Commands that list sessions and choose what they load."""

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command, local_time, say, short_id, styled
from memark.cli.groups import Listing
from memark.cli.render import limit_name, visible
from memark.messages import tr, trn

_session_option = click.option(
    "--session",
    "session_id",
    metavar="ID",
    help="The session's id. By default, the latest session.",
)
_folder_option = click.option(
    "--folder",
    "folders",
    multiple=True,
    metavar="NAME",
    help="A folder. Repeat it for more.",
    shell_complete=completion.folders,
)
_memory_option = click.option(
    "--memory",
    "memories",
    multiple=True,
    metavar="ID",
    help="One memory. Repeat it for more.",
    shell_complete=completion.ids,
)
_all_option = click.option(
    "--all", "everywhere", is_flag=True, help="Apply to every session, including new ones."
)
session = Listing("session", help="List your agents' sessions, and choose what they load.")


@command("list", session)
@click.option("--limit", type=click.IntRange(min=0), default=20, show_default=True)
@click.option("--here", is_flag=True, help="List only the current project's sessions.")
def list_sessions(console: Console, limit: int, here: bool) -> None:
    """List recent sessions, the latest first."""
    console.show(console.call("sessions.list", limit=limit, here=here), _describe_sessions)


@command("show", session)
@_session_option
def show_session(console: Console, session_id: str | None) -> None:
    """Show what a session loads, and what it was last sent."""
    console.show(console.call("sessions.show", session=session_id), _describe_session)


@command("log", session)
@_session_option
def log(console: Console, session_id: str | None) -> None:
    """Show what a session was sent and why, and which calls were stopped."""
    console.show(console.call("sessions.log", session=session_id), _describe_log)


@command("set", session)
@click.argument("mode", type=click.Choice(["none", "all", "custom", "default"]), required=False)
@_session_option
@_folder_option
@_memory_option
@click.option("--allow", metavar="CODE", help="Let a call that a guard has stopped through once.")
def set_session(
    console: Console,
    mode: str | None,
    session_id: str | None,
    folders: tuple[str, ...],
    memories: tuple[str, ...],
    allow: str | None,
) -> None:
    """Choose what a session loads from its next prompt on, or allow one of its calls.

    --folder and --memory select the mode custom. The mode default clears the session's own choice.
    """
    if allow is not None:
        if mode or folders or memories:
            raise click.UsageError(tr("Give --allow without a mode, a folder or a memory."))
        console.show(console.call("sessions.allow", code=allow), _describe_approval)
        return
    if mode in (None, "custom") and not (folders or memories):
        raise click.UsageError(
            tr("Give a mode (none, all or default), or at least one --folder or --memory.")
        )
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
    """Stop sending memory to one session, or to all, and suspend their guards."""
    ids = [] if session_id is None else [session_id]
    console.show(console.call("sessions.pause", sessions=ids, all=everywhere), _describe_sessions)
    say(tr("Your guards stop no call during the pause."), err=True, fg="yellow")


@command("resume", session)
@_session_option
@_all_option
def resume(console: Console, session_id: str | None, everywhere: bool) -> None:
    """Send memory to one paused session, or to all, again."""
    ids = [] if session_id is None else [session_id]
    console.show(console.call("sessions.resume", sessions=ids, all=everywhere), _describe_sessions)


@command("default", session)
@click.argument("mode", type=click.Choice(["ask", "none", "all", "custom"]), required=False)
@_folder_option
def set_default(console: Console, mode: str | None, folders: tuple[str, ...]) -> None:
    """Choose what new sessions load."""
    if mode is None and not folders:
        raise click.UsageError(tr("Give a mode (ask, none or all), or at least one --folder."))
    result = console.call("sessions.default", mode=mode or "custom", folders=folders)
    console.show(result, _describe_default)


def _describe_approval(call: Json) -> None:
    for title in call["guards"] or [tr("The built-in guard")]:
        say(title, bold=True)
    say(tr("The call is allowed once, within an hour. Tell the agent to repeat it."))


def _describe_sessions(listed: Json) -> None:
    for view in listed["sessions"]:
        shown = styled(view["id"][:13] if len(view["id"]) >= 16 else view["id"], fg="cyan")
        facts = [local_time(view["active"]), view["host"], _loads(view), view["title"]]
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
    if view["sent"]:
        _describe_sent(view["sent"], view["count"])
    if not (view["host"] or view["last"]):
        say(
            tr("No agent has used this id yet. Run memark session to list the known sessions."),
            fg="yellow",
        )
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


def _describe_log(log: Json) -> None:
    names = {
        "snapshot": tr("Snapshot"),
        "update": tr("Update"),
        "prompt": tr("With a prompt"),
        "subagent": tr("Rules for a subagent"),
        "tool": tr("With a tool call"),
        "deny": tr("A call was refused"),
        "ask": tr("A call needed approval"),
        "note": tr("A note for the agent"),
    }
    extents = {"title": tr("title only"), "part": tr("shortened")}
    for event in log["events"]:
        size = trn("{count} character", "{count} characters", event["chars"])
        say(
            f"{local_time(event['time'])}  {names[event['event']]}  {size}",
            bold=True,
            fg="red" if event["event"] in ("deny", "ask") else None,
        )
        for memory in event["memories"]:
            title = memory["title"] or tr("(no longer in the library)")
            extent = extents.get(memory["extent"]) if memory["chars"] else None
            reason = f"({extent}) {memory['reason']}" if extent else memory["reason"]
            key = styled(short_id(memory["id"]), fg="cyan")
            click.echo(f"  {key}  {visible(title)}  {visible(reason, dim=True)}")
    if not log["events"]:
        say(tr("Nothing has been sent to this session."))


def _describe_sent(sent: Json, selected: int) -> None:
    if sent["limit"]:
        limit = limit_name(sent["limit"], sent["host"])
        say(tr("The rest did not fit because of {limit}.", limit=limit), fg="yellow")
    elif sent["whole"] + sent["shortened"] + sent["titles"] < selected:
        say(tr("The rest have not been sent yet."))
    if count := sent["titles"]:
        say(
            trn(
                "{count} memory was sent by title only.",
                "{count} memories were sent by title only.",
                count,
            )
        )
    if count := sent["shortened"]:
        say(
            trn(
                "{count} memory was shortened in an update.",
                "{count} memories were shortened in an update.",
                count,
            )
        )


def _loads(view: Json) -> str:
    if view["paused"]:
        return tr("paused")
    if view["mode"] == "ask":
        return tr("undecided")
    if view["sent"] and view["sent"]["whole"] < view["count"]:
        return tr(
            "{mode}: {count} selected, {whole} sent in full",
            mode=view["mode"],
            count=view["count"],
            whole=view["sent"]["whole"],
        )
    return tr("{mode}: {count} loaded", mode=view["mode"], count=view["count"])


COMMANDS = (session,)
