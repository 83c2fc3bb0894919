"""Commands that work on whole files."""

import os
import sys

import click

from memark.api import maintenance
from memark.cli.annotations import annotation
from memark.cli.console import (
    Console,
    Json,
    command,
    say,
    say_diff,
    short_id,
    short_path,
    styled,
)
from memark.cli.options import yes_option
from memark.cli.render import count_memories, say_titles
from memark.messages import tr, trn

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan", "hint": "bright_black"}


@command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    default="text",
    help="With github, print annotations for a pull request in GitHub Actions.",
)
@click.option(
    "--fail-on-stale",
    is_flag=True,
    help="Report cited code that has changed as an error, so that it fails CI.",
)
@click.option("--fix", is_flag=True, help="First apply the safe fixes, such as following a rename.")
@yes_option
def check(
    console: Console, paths: tuple[str, ...], form: str, fail_on_stale: bool, fix: bool, yes: bool
) -> None:
    """Check memory files for problems.

    Without PATHS, this checks the library and the current project's team and instruction files.
    Checking a .memark folder needs no library, so it can run in CI.
    """

    def describe(result: Json) -> None:
        for file, problem in problems:
            if form == "github":
                say(annotation(file["path"], problem))
                continue
            label = styled(
                f"{problem['severity']}[{problem['code']}]", fg=_COLOURS[problem["severity"]]
            )
            click.echo(
                f"{styled(short_path(file['path']))}:{problem['line']}: {label} {styled(problem['message'])}"
            )
        records = sum(len(file["records"]) for file in result["files"])
        say(
            tr(
                "Checked {memories} in {files}, and found {errors}.",
                memories=count_memories(records),
                files=trn("{count} file", "{count} files", len(result["files"])),
                errors=trn("{count} error", "{count} errors", len(errors)),
            ),
            fg="red" if errors else "green",
        )
        if any(
            problem["code"] in ("conflict-copy", "merge-conflict") for _, problem in errors
        ) and os.path.isdir(console.library.layout.root):
            say(tr("To resolve the library's conflicts between two versions, run: memark resolve"))

    fixed: Json = {"fixed": _fix(console, paths, yes=yes)} if fix else {}
    result: Json = console.call("check", paths=paths, failOnStale=fail_on_stale) | fixed
    if not paths:
        maintenance.try_refresh_warnings(console.library)
    problems = [(file, problem) for file in result["files"] for problem in file["problems"]]
    errors = [(file, problem) for file, problem in problems if problem["severity"] == "error"]
    console.show(result, describe)
    if errors:
        file, problem = errors[0]
        if console.as_json or not (form == "github" or sys.stdout.isatty()):
            say(f"{short_path(file['path'])}:{problem['line']}: {problem['message']}", err=True)
        sys.exit(1)


def _fix(console: Console, paths: tuple[str, ...], *, yes: bool) -> Json:
    """Under --json this prints nothing, since the result becomes part of the report."""
    result = console.call("check.fix", paths=paths, apply=yes)
    if console.as_json or not result["count"]:
        return result
    for file in result["files"]:
        say_diff(file["diff"])
    if not yes and console.interactive and click.confirm(tr("Go ahead?"), err=True):
        result = console.call("check.fix", paths=paths, apply=True)
    if result["applied"]:
        say(trn("Applied {count} fix.", "Applied {count} fixes.", result["count"]), fg="green")
    else:
        say(tr("This was a dry run. Add --yes to apply it."), dim=True)
    return result


@command()
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@click.option(
    "--split", is_flag=True, help="Also turn each heading typed below a memory into its own memory."
)
@yes_option
def migrate(console: Console, paths: tuple[str, ...], split: bool, yes: bool) -> None:
    """Add an id anchor to each block in these files, and change nothing else."""

    def describe(result: Json) -> None:
        for file in result["files"]:
            if file["operations"]:
                say(short_path(file["path"]), bold=True)
            for operation in file["operations"]:
                anchor = styled(f"+ <!-- {operation['anchorId']} -->", fg="green")
                click.echo(
                    f"{operation['legacyLineStart']:>6} {anchor}  {styled(operation['title'][:60])}"
                )
        if not result["files"]:
            say(tr("No memory file was found there. To migrate other Markdown, name the file."))
        elif not result["anchors"]:
            say(tr("Every block already has an anchor."))
        elif not result["applied"]:
            say(trn("This adds {count} anchor.", "This adds {count} anchors.", result["anchors"]))

    def closing(result: Json) -> str | None:
        if not result["anchors"]:
            return None
        return trn(
            "Added {count} anchor. The backup is in {path}.",
            "Added {count} anchors. The backup is in {path}.",
            result["anchors"],
            path=result["backup"],
        )

    plan = console.call("migrate", paths=paths, split=split)
    plan_ids = [file["planId"] for file in plan["files"]]
    console.confirm(
        plan,
        describe,
        lambda: console.call("migrate", paths=paths, split=split, apply=True, planIds=plan_ids),
        yes=yes,
        needed=plan["anchors"] > 0,
        closing=closing,
    )


@command()
@click.argument("backup", required=False)
@yes_option
def rollback(console: Console, backup: str | None, yes: bool) -> None:
    """Restore the files of a migration from its backup. By default, the last migration."""

    def describe(result: Json) -> None:
        say(tr("Restore these files from {path}:", path=result["backup"]))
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
    help="The target size in bytes. By default, 4000 for the global MEMORY.md and 3000 for a project's.",
)
@yes_option
def compact(console: Console, path: str, size: int | None, yes: bool) -> None:
    """Shrink a library file by archiving its oldest memories.

    Rules, pinned memories and today's memories are never archived.
    """

    def describe(result: Json) -> None:
        for memory in result["archived"]:
            say(f"- {short_id(memory['id'])}  {memory['title']}", fg="red")
        say(
            trn(
                "Archive {count} memory and keep {kept}. The file goes from {before} to {after} bytes.",
                "Archive {count} memories and keep {kept}. The file goes from {before} to {after} bytes.",
                len(result["archived"]),
                kept=result["kept"],
                before=result["bytesBefore"],
                after=result["bytesAfter"],
            )
        )
        if result["bytesAfter"] > result["size"]:
            say(
                tr(
                    "The file is still over {size} bytes, because rules, pinned memories, today's memories and blocks without an anchor are never archived.",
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
    """Replace a memory file with NEW_FILE. Anchored memories keep their ids."""

    def describe(result: Json) -> None:
        say_diff(result["diff"])
        counts = {key: len(result[key]) for key in ("kept", "added", "foreign", "removed")}
        say(
            tr(
                "Memories kept: {kept}. Added: {added}. With an id from another file: {foreign}. Removed: {removed}.",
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
@click.argument("paths", nargs=-1, type=click.Path())
@yes_option
def resolve(console: Console, paths: tuple[str, ...], yes: bool) -> None:
    """Resolve sync services' conflict copies and Git's conflict markers in the library.

    Each file keeps its own version. What the other version says differently goes to the inbox.
    """

    def describe(result: Json) -> None:
        for file in result["files"]:
            path = short_path(file["path"])
            if file["copyOf"]:
                say(
                    tr(
                        "Delete {path}, a conflict copy of {original}.",
                        path=path,
                        original=short_path(file["copyOf"]),
                    ),
                    bold=True,
                )
            else:
                say(tr("Keep the first version of each conflict in {path}.", path=path), bold=True)
            say(
                trn(
                    "{count} memory of the other version is kept for you to review.",
                    "{count} memories of the other version are kept for you to review.",
                    file["count"],
                )
            )
            say_titles(file["titles"], file["count"])
        if not result["files"]:
            say(tr("The library has no conflict copies and no conflict markers."))

    plan = console.call("resolve", paths=paths)
    shown = [file["path"] for file in plan["files"]]
    console.confirm(
        plan,
        describe,
        lambda: console.call("resolve", paths=shown, apply=True),
        yes=yes,
        needed=bool(shown),
    )


@command()
@yes_option
def undo(console: Console, yes: bool) -> None:
    """Undo your last operation. Memories that have changed since then are left alone."""

    def describe(result: Json) -> None:
        if result["reversed"] or result["skipped"]:
            say(
                trn(
                    'Undo "{label}", which reverses {count} change.',
                    'Undo "{label}", which reverses {count} changes.',
                    result["reversed"],
                    label=result["label"],
                )
            )
        else:  # it changed no memory, but something like a folder's name
            say(tr('Undo "{label}".', label=result["label"]))
        say_titles([*result["titles"], *map(short_path, result["paths"])], result["reversed"])
        for memory_id in result["skipped"]:
            say(
                tr(
                    "{id} was changed after that operation, so it is left alone.",
                    id=short_id(memory_id),
                ),
                fg="yellow",
            )

    plan = console.call("undo")
    console.confirm(
        plan, describe, lambda: console.call("undo", apply=True, plan=plan["plan"]), yes=yes
    )


COMMANDS = (check, migrate, rollback, compact, replace, resolve, undo)
