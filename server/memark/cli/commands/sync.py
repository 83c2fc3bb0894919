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
)
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.messages import MemarkError, tr, trn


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
    """Choose a sync remote, and show what will be uploaded. This uploads nothing yet."""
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

    last = None if backend == "off" else tr("Sync is on. Run memark sync now to start.")
    console.confirm(preview, _describe_setup, apply, yes=yes, closing=lambda _: last)


@command("now", sync)
def now(console: Console) -> None:
    """Sync now."""

    def describe(result: Json) -> None:
        if result["uploaded"] or result["received"]:
            say(
                trn(
                    "Synced. {count} memory changed on this device.",
                    "Synced. {count} memories changed on this device.",
                    result["received"],
                )
            )
        else:
            say(tr("Everything is up to date."))
        if result["uploaded"] and console.on_screen:
            say(tr("This device's changes were uploaded."))
        if result["conflicts"]:
            _say_conflicts(result["conflicts"])
        _say_left_behind(result["leftBehind"])

    result = console.call("sync")
    if result["status"] == "off":
        raise MemarkError("sync-off", tr("Sync is off."), command="memark sync set")
    console.show(result, describe)


@command("status", sync)
def status(console: Console) -> None:
    """Show how sync is set up, and the result of the last sync."""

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
    say("  " + trn("{count} global memory", "{count} global memories", setup["globalMemories"]))
    for project in setup["projects"]:
        say(
            "  "
            + trn(
                "{count} memory of the project {name}",
                "{count} memories of the project {name}",
                project["memories"],
                name=project["name"],
            )
        )
    _say_left_behind(setup["leftBehind"])
    if setup["unencrypted"]:
        say(
            tr(
                "This address does not use https, so others on the network can read everything that is synced."
            ),
            fg="red",
        )


def _say_conflicts(count: int) -> None:
    message = trn(
        "{count} version lost a conflict and is in the inbox. Run memark review to see it.",
        "{count} versions lost a conflict and are in the inbox. Run memark review to see them.",
        count,
    )
    say(message, fg="yellow")


def _say_left_behind(left: Json) -> None:
    lines = [
        tr("Project {name}, which is local only", name=project["name"])
        for project in left["localOnly"]
    ]
    if left["legacyBlocks"]:
        paths = ", ".join(map(short_path, left["legacyFiles"][:5]))
        count = left["legacyBlocks"]
        lines.append(
            trn(
                "{count} block without an anchor. Run memark migrate on {paths}",
                "{count} blocks without an anchor. Run memark migrate on {paths}",
                count,
                paths=paths,
            )
        )
    lines += [
        tr("{memory}, which contains a secret", memory=_where(memory)) for memory in left["secrets"]
    ]
    lines += [
        tr("{memory}, which has a problem to fix", memory=_where(memory))
        for memory in left["broken"]
    ]
    if left["fileProposals"]:
        lines.append(
            trn(
                "{count} proposal to rewrite a whole file",
                "{count} proposals to rewrite a whole file",
                left["fileProposals"],
            )
        )
    if lines:
        say(tr("These stay on this machine:"), bold=True)
    for line in lines:
        say(f"  {line}")


def _where(memory: Json) -> str:
    return f"{short_id(memory['id'])} ({short_path(memory['path'])}:{memory['line']})"


COMMANDS = (sync,)
