"""Commands for settings, the library's location and the error log."""

import json

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command, local_time, say, styled
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.messages import tr, trn


@click.group(cls=Listing)
def config() -> None:
    """Read and change settings."""


@command("list", config)
def list_settings(console: Console) -> None:
    """Show all settings, and which ones an environment variable overrides."""

    def describe(state: Json) -> None:
        for setting in state["settings"]:
            _say_setting(setting)
            limits = ", ".join(setting["choices"])
            if setting["high"] is not None:
                limits = f"{setting['low']} … {setting['high']}"
            say(f"    {setting['description']}{f' ({limits})' if limits else ''}", dim=True)

    console.show(console.call("config.get"), describe)


@command("get", config)
@click.argument("key", shell_complete=completion.settings)
def get_setting(console: Console, key: str) -> None:
    """Print the value of a setting."""
    state = console.call("config.get", key=key)
    console.show(state, lambda _: say(_as_argument(state["values"][key])))


@command("set", config)
@click.argument("key", shell_complete=completion.settings)
@click.argument("value", shell_complete=completion.setting_values)
def set_setting(console: Console, key: str, value: str) -> None:
    """Change a setting. A list is written as JSON."""
    _save(console, key, value)


@command("unset", config)
@click.argument("key", shell_complete=completion.settings)
def unset_setting(console: Console, key: str) -> None:
    """Reset a setting to its default."""
    _save(console, key, None)


@command()
@click.option("--limit", type=click.IntRange(min=0), default=20, show_default=True)
@click.option("--clear", is_flag=True, help="Empty the log.")
def errors(console: Console, limit: int, clear: bool) -> None:
    """Show what failed or was repaired in the background."""

    def describe(log: Json) -> None:
        for item in log["items"]:
            where = styled(item["where"], fg="red" if item["level"] == "error" else "yellow")
            at = styled(local_time(item["at"]), dim=True)
            click.echo(f"{at}  {where}  {styled(item['message'])}")
        if not log["total"]:
            say(tr("The error log is empty."))

    console.show(
        console.call("errors.clear") if clear else console.call("errors.list", limit=limit),
        describe,
    )


@command()
@click.argument("path", required=False)
@click.option(
    "--copy",
    is_flag=True,
    help="Copy your memories to the new folder, and merge them with any that are there.",
)
@click.option("--reset", is_flag=True, help="Go back to the default folder.")
@yes_option
def location(console: Console, path: str | None, copy: bool, reset: bool, yes: bool) -> None:
    """Show where the library is, or switch to the one at PATH. The old folder is kept."""
    if path is None and not reset:
        console.show(console.call("location.get"), _say_location)
        return
    if path is not None and reset:
        raise click.UsageError(tr("Give a path or --reset, not both."))
    console.propose(
        "location.set",
        _say_move,
        lambda plan: plan["mode"] != "stay",
        yes=yes,
        path=path,
        copy=copy,
    )


def _say_location(state: Json) -> None:
    say(state["path"])
    if state["locked"]:
        say(tr("locked by {name}", name=state["variable"]), err=True, fg="yellow")
    for path in state["found"]:
        say(tr("Found another library, which can be opened in place: {path}", path=path), err=True)


def _say_move(move: Json) -> None:
    if move["mode"] == "stay":
        say(tr("The library is already in {path}.", path=move["path"]))
        return
    say(f"{move['previous']} → {move['path']}", bold=True)
    if move["mode"] == "switch":
        say(
            trn(
                "The new folder has {count} memory. Add --copy to copy your current memories there.",
                "The new folder has {count} memories. Add --copy to copy your current memories there.",
                move["present"],
            )
        )
    else:
        say(
            tr(
                "Memories already in the new folder: {present}. Copied: {added}. Revised: {revised}. Skipped: {skipped}.",
                **{key: move[key] for key in ("present", "added", "revised", "skipped")},
            )
        )
    for effect in move["effects"]:
        say(effect, fg="yellow")
    if move["backup"]:
        say(tr("Backup: {path}", path=move["backup"]), dim=True)


def _save(console: Console, key: str, value: str | None) -> None:
    state = console.call("config.set", key=key, value=value)
    setting = next(setting for setting in state["settings"] if setting["key"] == key)
    console.show(state, lambda _: _say_setting(setting))


def _say_setting(setting: Json) -> None:
    locked = f"  {tr('locked by {name}', name=setting['variable'])}" if setting["locked"] else ""
    value = styled(_as_argument(setting["value"]), bold=setting["source"] != "default")
    click.echo(f"{styled(setting['key'], fg='cyan')} = {value}{styled(locked, fg='yellow')}")


def _as_argument(value: object) -> str:
    """Format a value as `config set` accepts it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


COMMANDS = (config, location, errors)
