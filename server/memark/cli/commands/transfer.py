"""Commands for import and export."""

import os
import sys
from functools import partial
from pathlib import Path

import click

from memark.api.operations.transfer import read_text
from memark.cli import completion
from memark.cli.console import Console, Json, command, say, short_path, styled
from memark.cli.options import yes_option
from memark.cli.render import diff_lines
from memark.messages import tr, trn
from memark.text.triggers.wording import field_lines
from memark.text.types import When


@command("import")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@click.option("--all", "every", is_flag=True, help="Import everything that is listed without PATH.")
@click.option("--inbox", "into", flag_value="inbox", help="Put everything in the inbox for review.")
@click.option("--live", "into", flag_value="live", help="Make everything live without review.")
@click.option("--project", "scope", flag_value="project", help="Import into the current project.")
@click.option("--global", "scope", flag_value="global", help="Import as global memories.")
@click.option(
    "--folder", help="Put the memories in this folder.", shell_complete=completion.folders
)
@click.option(
    "--trust", is_flag=True, help="Restore your own export as it was, even from a repository."
)
@click.option(
    "--triggers",
    is_flag=True,
    help='Import nothing, and turn the "Applies to" lines of earlier imports into path triggers.',
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=50,
    show_default=True,
    help="How many titles to show.",
)
@yes_option
def import_memories(
    console: Console,
    paths: tuple[str, ...],
    every: bool,
    triggers: bool,
    yes: bool,
    **choices: object,
) -> None:
    """Import exports, Markdown files or folders, or other tools' memory.

    Without PATH, this lists what can be imported from this project and this machine.
    Use - to read from stdin.
    """
    if triggers:
        if paths or every:
            raise click.UsageError(tr("--triggers takes no path."))
        _convert(console, yes)
        return
    if every and paths:
        raise click.UsageError(tr("Give either paths or --all."))
    if "-" in paths and len(paths) > 1:
        raise click.UsageError(tr("- cannot be combined with other paths."))
    source: Json
    if paths == ("-",):
        source = {"text": read_text(sys.stdin.buffer)}
    elif len(paths) == 1 and console.interactive and not yes:
        source = {"paths": _offer_found(console, paths[0]) or paths}
    elif paths:
        source = {"paths": paths}
    else:
        found = console.call("import.discover")
        if not every or not (found["sources"] or console.as_json):
            console.show(found, _say_found)
            return
        source = {"paths": _readable(found["sources"])}
    run = partial(console.call, "import", **source, **choices)
    preview = {} if yes else run()
    console.confirm(
        preview,
        _say_import,
        partial(run, apply=True, plan=preview.get("plan")),
        yes=yes,
        needed=bool(preview.get("added") or preview.get("revised")),
        closing=_point_to_review,
    )


@command()
@click.option("--format", "form", type=click.Choice(["json", "markdown"]))
@click.option("--trash", is_flag=True, help="Include the trash.")
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    help="Write to this file. A name that ends in .md selects Markdown.",
)
@click.option("--yes", "-y", is_flag=True, help="Overwrite that file if it exists.")
def export(console: Console, form: str | None, trash: bool, output: str | None, yes: bool) -> None:
    """Export every memory, as JSON by default.

    Use -o to save it to a file. In Windows PowerShell, > would write UTF-16, which cannot be
    imported.
    """
    form = form or ("markdown" if (output or "").lower().endswith(".md") else "json")
    result = console.call("export", format=form, trash=trash, path=output, overwrite=yes)
    if output or (console.as_json and form != "json"):
        done = trn(
            "Exported {count} memory to {path}.",
            "Exported {count} memories to {path}.",
            result["count"],
            path=result["path"],
        )
        console.show(result, lambda _: say(done))
    elif sys.stdout.isatty():
        say(result["text"])
    else:
        click.echo(result["text"].encode(), nl=False)
    for warning in result["warnings"]:
        say(warning, err=True, fg="yellow")


def _convert(console: Console, yes: bool) -> None:
    def describe(result: Json) -> None:
        for change in result["changes"]:
            click.echo("\n".join(diff_lines(change["diff"])))
        count = result["count"]
        say(
            trn("Add triggers to {count} memory", "Add triggers to {count} memories", count),
            bold=True,
        )

    preview = console.call("import.convert")
    ids = [change["id"] for change in preview["changes"]]
    apply = partial(console.call, "import.convert", ids=ids, apply=True)
    console.confirm(preview, describe, apply, yes=yes, needed=bool(ids))


def _offer_found(console: Console, path: str) -> list[str]:
    """For a project's folder, offer the agents' files in it. Returns them if the user agrees."""
    folder = Path(os.path.realpath(path))
    if folder != Path.cwd() and not os.path.exists(folder / ".git"):
        return []
    inside = [
        source
        for source in console.call("import.discover")["sources"]
        if folder in Path(source["path"]).parents and not source["problem"]
    ]
    if not inside:
        return []
    _say_sources(inside)
    question = tr("Import only these agents' files, instead of every Markdown file in the folder?")
    return _readable(inside) if click.confirm(question, default=True, err=True) else []


def _readable(sources: list[Json]) -> list[str]:
    """The paths of the sources that can be imported. Each of the others gets a warning."""
    for source in sources:
        if source["problem"]:
            say(source["problem"], err=True, fg="yellow")
    return [source["path"] for source in sources if not source["problem"]]


def _say_sources(sources: list[Json]) -> None:
    for source in sources:
        click.echo(
            f"{styled(short_path(source['path']), fg='cyan')}  {styled(source['kind'], dim=True)}"
        )
        counts = trn(
            "{count} memory ({new} new).",
            "{count} memories ({new} new).",
            source["total"],
            new=source["new"],
        )
        about = source["project"] and tr("Project: {name}.", name=source["project"])
        say("    " + (source["problem"] or " ".join(filter(None, (counts, about)))))


def _say_found(found: Json) -> None:
    _say_sources(found["sources"])
    if found["sources"]:
        say(tr("To preview one, run: memark import PATH"), dim=True)
        if sys.stdout.isatty():
            say(tr("To preview all of them, run: memark import --all"), dim=True)
    else:
        say(tr("No memory files from other tools were found. Name a file or folder to import."))


def _say_import(result: Json) -> None:
    reasons = {
        "unchanged": tr("unchanged"),
        "duplicate": tr("already there"),
        "older": tr("older than the library's"),
        "archived": tr("in the archive"),
        "trashed": tr("in the trash"),
        "purged": tr("purged"),
    }
    changes = [item for item in result["items"] if item["action"] != "skip"]
    for item in changes:
        added = item["action"] == "add"
        say(f"{'+' if added else '~'} {item['title']}", fg="green" if added else "yellow")
        for line in field_lines(When(**item["when"]), item["guard"]):
            say(f"    {line}", dim=True)
    if more := result["added"] + result["revised"] - len(changes):
        say(tr("… and {count} more", count=more), dim=True)
    counts = {key: result[key] for key in ("added", "revised", "skipped")}
    say(tr("New: {added}. Revised: {revised}. Skipped: {skipped}.", **counts), bold=True)
    shelves = {
        None: tr("live"),
        "inbox": tr("in the inbox"),
        "archive": tr("in the archive"),
        "trash": tr("in the trash"),
    }
    for place in result["destinations"]:
        name = place["projectName"]
        scope = tr("for the project {name}", name=name) if name else tr("for every project")
        say(f"  {place['count']} {shelves[place['shelf']]}, {scope}")
    for reason, count in result["reasons"].items():
        say(f"  {count} {reasons[reason]}", dim=True)
    for warning in result["warnings"]:
        say(warning, fg="yellow")


def _point_to_review(result: Json) -> str | None:
    pending = result["revised"] or any(
        place["shelf"] == "inbox" for place in result["destinations"]
    )
    return tr("To accept or reject them, run: memark review") if pending else None


COMMANDS = (
    import_memories,
    export,
)
