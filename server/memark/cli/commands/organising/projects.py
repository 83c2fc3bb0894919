"""Commands for projects."""

import click

from memark.cli.console import Console, Json, command, say
from memark.cli.groups import Listing
from memark.cli.options import yes_option
from memark.cli.render import confirm_outcome, joined
from memark.messages import tr, trn

projects = Listing("projects", help="List, rename and link projects, or exclude one from sync.")


@command("list", projects)
def list_projects(console: Console) -> None:
    """List the projects with their keys, and how many memories each has."""

    def describe(result: Json) -> None:
        for project in result["projects"]:
            _say_project(project)
        if old := result["renamedFrom"]:
            question = tr(
                "Was the folder of {key} moved here? To get its memories back, run:", key=old
            )
            say(f"\n{question}\n  memark projects link {result['projects'][0]['key']} {old}")

    console.show(console.call("projects.list"), describe)


@command("set", projects)
@click.argument("key", required=False)
@click.option("--name", help="The display name.")
@click.option(
    "--local-only/--synced", default=None, help="Whether to exclude the project from sync."
)
def set_project(
    console: Console, key: str | None, name: str | None, local_only: bool | None
) -> None:
    """Change a project's settings. By default, the current project."""
    result = console.call("projects.set", key=key, name=name, localOnly=local_only)
    console.show(result, _say_project)


@command("link", projects)
@click.argument("key")
@click.argument("to")
@yes_option
def link_project(console: Console, key: str, to: str, yes: bool) -> None:
    """Treat the project KEY as the project TO, and move its memories there."""
    confirm_outcome(
        console,
        "projects.link",
        lambda count: trn(
            "Link the projects, and move {count} memory",
            "Link the projects, and move {count} memories",
            count,
        ),
        yes=yes,
        always=True,
        key=key,
        to=to,
    )


@command("unlink", projects)
@click.argument("key")
def unlink_project(console: Console, key: str) -> None:
    """Make a linked project separate again."""
    console.show(console.call("projects.unlink", key=key), _say_project)


def _say_project(project: Json) -> None:
    notes = [
        project["name"],
        project["localOnly"] and tr("local only"),
        project["linkedTo"] and tr("linked to {key}", key=project["linkedTo"]),
        project["root"],
    ]
    mark = "*" if project["current"] else " "
    say(f"{project['count']:6} {mark}{project['key']}  {joined(notes)}")


COMMANDS = (projects,)
