"""Commands for settings, the library's location and the error log."""

import json

import click

from memark.cli.console import Console, Json, command, say, styled
from memark.messages import tr


@click.group()
def config() -> None:
    """Read and change settings."""


@command("list", config)
def list_settings(console: Console) -> None:
    """Show all settings, and which are locked by a variable."""

    def describe(state: Json) -> None:
        for setting in state["settings"]:
            _say_setting(setting)
            limits = ", ".join(setting["choices"])
            if setting["high"] is not None:
                limits = f"{setting['low']} … {setting['high']}"
            say(f"    {setting['description']}{f' ({limits})' if limits else ''}", dim=True)

    console.show(console.call("config.get"), describe)


@command("get", config)
@click.argument("key")
def get_setting(console: Console, key: str) -> None:
    """Print the value of a setting."""
    state = console.call("config.get", key=key)
    console.show(state, lambda _: say(_typed(state["values"][key])))


@command("set", config)
@click.argument("key")
@click.argument("value")
def set_setting(console: Console, key: str, value: str) -> None:
    """Change a setting. A list is written as JSON."""
    _save(console, key, value)


@command("unset", config)
@click.argument("key")
def unset_setting(console: Console, key: str) -> None:
    """Put a setting back at its default."""
    _save(console, key, None)


@command()
@click.option("--limit", type=click.IntRange(min=0), default=20, show_default=True)
@click.option("--clear", is_flag=True, help="Empty the log.")
def errors(console: Console, limit: int, clear: bool) -> None:
    """Show what failed or was repaired in the background."""

    def describe(log: Json) -> None:
        for item in log["items"]:
            where = styled(item["where"], fg="red" if item["level"] == "error" else "yellow")
            click.echo(f"{styled(item['at'], dim=True)}  {where}  {styled(item['message'])}")
        if not log["total"]:
            say(tr("The error log is empty."))

    console.show(
        console.call("errors.clear") if clear else console.call("errors.list", limit=limit),
        describe,
    )


def _save(console: Console, key: str, value: str | None) -> None:
    state = console.call("config.set", key=key, value=value)
    setting = next(each for each in state["settings"] if each["key"] == key)
    console.show(state, lambda _: _say_setting(setting))


def _say_setting(setting: Json) -> None:
    locked = f"  {tr('locked by {name}', name=setting['variable'])}" if setting["locked"] else ""
    value = styled(_typed(setting["value"]), bold=setting["source"] != "default")
    click.echo(f"{styled(setting['key'], fg='cyan')} = {value}{styled(locked, fg='yellow')}")


def _typed(value: object) -> str:
    """A value as `config set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
