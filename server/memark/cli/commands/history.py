"""The command that shows and restores a memory's versions."""

import click

from memark.cli import completion
from memark.cli.console import Console, Json, command, local_time, say
from memark.cli.options import yes_option
from memark.cli.render import diff_lines
from memark.messages import tr


@command()
@click.argument("memory_id", metavar="ID", shell_complete=completion.ids)
@click.option("--restore", "number", type=int, metavar="N", help="Go back to version N.")
@yes_option
def history(console: Console, memory_id: str, number: int | None, yes: bool) -> None:
    """Show a memory's versions and last use, or restore a version."""
    if number is None:
        console.show(console.call("history", id=memory_id), _describe)
        return
    preview = console.call("history.restore", id=memory_id, number=number)
    console.confirm(
        preview,
        lambda result: click.echo(
            "\n".join(diff_lines(result["diff"])) or tr("Nothing has changed.")
        ),
        lambda: console.call(
            "history.restore", id=memory_id, number=number, version=preview["version"], apply=True
        ),
        yes=yes,
        needed=preview["changed"],
    )


def _describe(result: Json) -> None:
    for version in result["versions"]:
        name = tr("Version {number}", number=version["number"])
        say(f"{name}  {local_time(version['time'])}  {_author(version)}", bold=True)
        click.echo("\n".join([*diff_lines(version["diff"]), ""]))
    uses = {
        "sent": tr("Last sent: {time}", time=local_time(result["use"]["sent"])),
        "read": tr("Last read: {time}", time=local_time(result["use"]["read"])),
        "enforced": tr("Last stopped a call: {time}", time=local_time(result["use"]["enforced"])),
    }
    lines = [line for how, line in uses.items() if result["use"][how]]
    say("\n".join(lines) or tr("No use is recorded on this machine."))
    if len(result["versions"]) > 1:
        say(tr("To go back to a version, add --restore and its number."), dim=True)


def _author(version: Json) -> str:
    by = {
        "user": tr("edited in the file") if version["byHand"] else tr("by you"),
        "agent": tr("by an agent"),
        "import": tr("by an import"),
        "device": tr("from another device"),
        "commit": tr("commit {commit}", commit=(version["commit"] or "?")[:10]),
    }[version["by"]]
    return f"{by} ({version['name']})" if version["name"] else by


COMMANDS = (history,)
