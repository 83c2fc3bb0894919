"""Commands for sync."""

import sys

import click

from memark.cli.console import (
    Console,
    Json,
    command,
    local_time,
    say,
    short_id,
    short_path,
    yes_option,
)
from memark.cli.groups import Listing
from memark.messages import MemarkError, tr


@click.group(cls=Listing, default="status")
def sync() -> None:
    """Keep the library the same on several devices, through Git or WebDAV."""


@command("set", sync)
@click.argument("backend", type=click.Choice(["git", "webdav", "off"]))
@click.argument("url", default="")
@click.option("--user", help="The user name, for WebDAV or for Git over HTTPS.")
@click.option(
    "--password-stdin", is_flag=True, help="Read the password or token from standard input."
)
@click.option("--branch", help="The Git branch.  [default: main]")
@click.option("--auto-pull/--no-auto-pull", default=None, help="Pull when a server starts.")
@click.option("--auto-push/--no-auto-push", default=None, help="Push soon after each change.")
@yes_option
def set_up(
    console: Console,
    backend: str,
    url: str,
    user: str | None,
    password_stdin: bool,
    branch: str | None,
    auto_pull: bool | None,
    auto_push: bool | None,
    yes: bool,
) -> None:
    """Choose what to sync through, and see what will be uploaded. This sends nothing."""
    if backend != "off" and not url:
        raise click.UsageError("Missing argument 'URL'.")
    request = {"backend": backend, "url": url, "user": user, "branch": branch}
    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    preview = console.call("sync.set", **request, password=password)

    def apply() -> Json:
        typed = password
        if console.interactive and preview["user"] and not preview["passwordSet"]:
            typed = click.prompt(tr("Password"), "", hide_input=True, show_default=False, err=True)
        switches = {"autoPull": auto_pull, "autoPush": auto_push}
        return console.call("sync.set", **request, **switches, password=typed, apply=True)

    console.confirm(preview, _describe_setup, apply, yes=yes)


@command("now", sync)
def now(console: Console) -> None:
    """Sync now."""

    def describe(result: Json) -> None:
        if result["uploaded"] or result["received"]:
            say(tr("Synced. Memories that changed here: {count}.", count=result["received"]))
        else:
            say(tr("Everything is up to date."))
        if result["conflicts"]:
            _say_conflicts(result["conflicts"])
        _say_left_behind(result["leftBehind"])

    result = console.call("sync")
    if result["status"] == "off":
        raise MemarkError("sync-off", tr("Sync is off. Turn it on with: memark sync set"))
    console.show(result, describe)


@command("status", sync)
def status(console: Console) -> None:
    """Show how sync is set up, and how it last went."""

    def describe(shown: Json) -> None:
        if shown["status"] == "off":
            say(tr("Sync is off. Turn it on with: memark sync set"))
            return
        say(f"{shown['backend']}  {shown['url']}", bold=True)
        if shown["status"] == "syncing":
            say(tr("Syncing"))
        say(tr("Last success: {time}", time=local_time(shown["lastSyncAt"]) or tr("never")))
        if shown["lastError"]:
            say(tr("Last error: {cause}", cause=shown["lastError"]), fg="red")
        if shown["openConflicts"]:
            _say_conflicts(len(shown["openConflicts"]))
        _say_left_behind(shown["leftBehind"])

    console.show(console.call("sync.status"), describe)


def _describe_setup(setup: Json) -> None:
    if setup["backend"] == "off":
        say(tr("With sync off, nothing leaves this machine. The remote stays as it is."))
        return
    say(tr("These will be uploaded to {url}:", url=setup["url"]), bold=True)
    say("  " + tr("Global memories: {count}", count=setup["globalMemories"]))
    for project in setup["projects"]:
        say("  " + tr("Project {name}: {count}", name=project["name"], count=project["memories"]))
    _say_left_behind(setup["leftBehind"])
    if setup["unencrypted"]:
        say(tr("This address is not https, so others on the network can read all of it."), fg="red")
    if setup["applied"]:
        say(tr("Sync is on. Run memark sync now to start."), fg="green")


def _say_conflicts(count: int) -> None:
    message = tr(
        "Versions that lost a conflict: {count}. They are in the inbox; see them with memark review.",
        count=count,
    )
    say(message, fg="yellow")


def _say_left_behind(left: Json) -> None:
    lines = [
        tr("Project {name}, which is local only", name=each["name"]) for each in left["localOnly"]
    ]
    if left["legacyBlocks"]:
        paths = ", ".join(map(short_path, left["legacyFiles"][:5]))
        count = left["legacyBlocks"]
        lines.append(
            tr(
                "Blocks with no anchor: {count}. Run memark migrate on {paths}",
                count=count,
                paths=paths,
            )
        )
    lines += [tr("{memory}, which holds a secret", memory=_where(each)) for each in left["secrets"]]
    lines += [tr("{memory}, which needs mending", memory=_where(each)) for each in left["broken"]]
    if left["fileProposals"]:
        lines.append(tr("Proposals for a whole file: {count}", count=left["fileProposals"]))
    if lines:
        say(tr("These stay on this machine:"), bold=True)
    for line in lines:
        say(f"  {line}")


def _where(memory: Json) -> str:
    return f"{short_id(memory['id'])} ({short_path(memory['path'])}:{memory['line']})"


COMMANDS = (sync,)
