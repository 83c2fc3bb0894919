"""Commands on whole files."""

import sys

import click

from memark.cli.console import (
    Console,
    Json,
    command,
    say,
    say_diff,
    short_id,
    short_path,
    styled,
    yes_option,
)
from memark.messages import tr

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan", "hint": "bright_black"}


@command()
@click.argument("paths", nargs=-1, type=click.Path())
def check(console: Console, paths: tuple[str, ...]) -> None:
    """Check memory files. With no path: the library, and this project's instruction files."""

    def describe(result: Json) -> None:
        for file, problem in problems:
            label = styled(
                f"{problem['severity']}[{problem['code']}]", fg=_COLOURS[problem["severity"]]
            )
            click.echo(
                f"{styled(short_path(file['path']))}:{problem['line']}: {label} {styled(problem['message'])}"
            )
        records = sum(len(file["records"]) for file in result["files"])
        say(
            tr(
                "Files: {files}. Memories: {records}. Errors: {errors}.",
                files=len(result["files"]),
                records=records,
                errors=len(errors),
            ),
            fg="red" if errors else "green",
        )

    result = console.call("check", paths=paths)
    if not paths:
        console.find_stale_paths()
    problems = [(file, problem) for file in result["files"] for problem in file["problems"]]
    errors = [(file, problem) for file, problem in problems if problem["severity"] == "error"]
    console.show(result, describe)
    if errors:
        file, problem = errors[0]
        if console.as_json or not sys.stdout.isatty():
            say(f"{short_path(file['path'])}:{problem['line']}: {problem['message']}", err=True)
        sys.exit(1)


@command()
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@click.option("--split", is_flag=True, help="Also anchor headings that were typed below a memory.")
@yes_option
def migrate(console: Console, paths: tuple[str, ...], split: bool, yes: bool) -> None:
    """Give each block of these files an anchor, and change nothing else."""

    def describe(result: Json) -> None:
        for file in result["files"]:
            if file["operations"]:
                say(short_path(file["path"]), bold=True)
            for each in file["operations"]:
                anchor = styled(f"+ <!-- {each['anchorId']} -->", fg="green")
                click.echo(f"{each['legacyLineStart']:>6} {anchor}  {styled(each['title'][:60])}")
        if not result["files"]:
            say(tr("No memory file was found there. To migrate other Markdown, name the file."))
        elif not result["anchors"]:
            say(tr("Every block has its anchor."))
        elif result["applied"]:
            say(
                tr(
                    "Anchors added: {count}. The backup is in {path}.",
                    count=result["anchors"],
                    path=result["backup"],
                )
            )
        else:
            say(tr("Anchors to add: {count}.", count=result["anchors"]))

    plan = console.call("migrate", paths=paths, split=split)
    plan_ids = [file["planId"] for file in plan["files"]]
    console.confirm(
        plan,
        describe,
        lambda: console.call("migrate", paths=paths, split=split, apply=True, planIds=plan_ids),
        yes=yes,
        needed=plan["anchors"] > 0,
    )


@command()
@click.argument("backup", required=False)
@yes_option
def rollback(console: Console, backup: str | None, yes: bool) -> None:
    """Put the files of a migration, by default the last, back from its backup."""

    def describe(result: Json) -> None:
        say(tr("From {path}:", path=result["backup"]))
        for path in result["files"]:
            say(f"  {short_path(path)}")

    plan = console.call("migrate.rollback", backup=backup)
    console.confirm(
        plan,
        describe,
        lambda: console.call("migrate.rollback", backup=plan["backup"], apply=True),
        yes=yes,
    )


@command()
@click.argument("path", type=click.Path())
@click.option(
    "--size",
    type=click.IntRange(min=0),
    help="Bytes to fit. For a MEMORY.md: 4000, or 3000 in a project.",
)
@yes_option
def compact(console: Console, path: str, size: int | None, yes: bool) -> None:
    """Archive a library file's oldest memories. Today's, rules and pinned ones stay."""

    def describe(result: Json) -> None:
        for each in result["archived"]:
            say(f"- {short_id(each['id'])}  {each['title']}", fg="red")
        say(
            tr(
                "To the archive: {count}. Kept: {kept}. Size: {before} to {after} bytes.",
                count=len(result["archived"]),
                kept=result["kept"],
                before=result["bytesBefore"],
                after=result["bytesAfter"],
            )
        )
        if result["bytesAfter"] > result["size"]:
            say(
                tr(
                    "It stays over {size} bytes: today's memories, rules, pinned memories and blocks without an anchor always stay.",
                    size=result["size"],
                )
            )

    plan = console.call("compact", path=path, size=size)
    console.confirm(
        plan,
        describe,
        lambda: console.call("compact", path=path, size=size, apply=True, planId=plan["planId"]),
        yes=yes,
        needed=bool(plan["archived"]),
    )


@command()
@click.argument("path", type=click.Path())
@click.argument("new_file", type=click.Path())
@yes_option
def replace(console: Console, path: str, new_file: str, yes: bool) -> None:
    """Replace a memory file with NEW_FILE. Anchors in it keep their ids."""

    def describe(result: Json) -> None:
        say_diff(result["diff"])
        counts = {key: len(result[key]) for key in ("kept", "added", "foreign", "removed")}
        say(
            tr(
                "Kept: {kept}. Added: {added}. From elsewhere: {foreign}. Removed: {removed}.",
                **counts,
            )
        )

    plan = console.call("replace", path=path, newFile=new_file)
    console.confirm(
        plan,
        describe,
        lambda: console.call(
            "replace", path=path, newFile=new_file, apply=True, planId=plan["planId"]
        ),
        yes=yes,
    )


@command()
@yes_option
def undo(console: Console, yes: bool) -> None:
    """Reverse the last thing you did, where those memories have not changed since."""

    def describe(result: Json) -> None:
        say(
            tr(
                "Undo: {label}. Changes reversed: {count}.",
                label=result["label"],
                count=result["reversed"],
            )
        )
        for memory_id in result["skipped"]:
            say(
                tr("{id} has changed since, and stays as it is.", id=short_id(memory_id)),
                fg="yellow",
            )

    plan = console.call("undo")
    console.confirm(
        plan, describe, lambda: console.call("undo", apply=True, plan=plan["plan"]), yes=yes
    )


COMMANDS = (check, migrate, rollback, compact, replace, undo)
