"""Formatting memories and plans for a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import click

from memark.cli.console import Console, Json, say, styled
from memark.messages import tr, trn
from memark.text.citations import citation_lines
from memark.text.safety.invisible import find_invisible, spell_out
from memark.text.triggers.wording import field_lines
from memark.text.types import Citation, When


def visible(text: str, **style: object) -> str:
    """Spell out the invisible characters in a text, since a model would read them."""
    parts, position = [], 0
    for start, end in find_invisible(text):
        parts += [
            styled(text[position:start], **style),
            styled(f"⟦{spell_out(text[start:end])}⟧", fg="red", reverse=True),
        ]
        position = end
    return "".join([*parts, styled(text[position:], **style)])


def memory_lines(memory: Json) -> Iterator[str]:
    yield visible(memory["title"], bold=True)
    shelves = {"inbox": tr("in the inbox"), "archive": tr("archived"), "trash": tr("in the trash")}
    facts = [
        memory["id"],
        strength_name(memory["strength"]),
        shelves.get(memory["shelf"]),
        scope_of(memory),
        memory["folder"] and tr("folder {name}", name=memory["folder"]),
        memory["pinned"] and tr("pinned"),
        not memory["enabled"] and tr("disabled"),
        *(f"#{tag}" for tag in memory["tags"]),
        memory["origin"] and tr("from {path}", path=memory["origin"]),
    ]
    yield visible(joined(facts), dim=True)
    for line in field_lines(When(**memory["when"]), memory["guard"]):
        yield visible(line, fg="cyan")
    for line in citation_lines(Citation(**cited) for cited in memory["cites"]):
        yield visible(line, fg="cyan")
    if memory["expired"]:
        yield styled(tr("Expired: {date}", date=memory["expires"]), fg="yellow")
    elif memory["expires"]:
        yield styled(tr("Expires: {date}", date=memory["expires"]), fg="cyan")
    if proposer := _proposer(memory):
        yield visible(proposer, fg="magenta")
    if memory["body"]:
        yield "\n" + visible(memory["body"])
    if memory["damaged"]:
        where = f"{memory['path']}:{memory['line']}"
        yield styled(
            tr(
                "{where}: This memory has a problem that must be fixed first. Run memark check to see it.",
                where=where,
            ),
            fg="yellow",
        )


def strength_name(strength: str) -> str:
    return {"rule": tr("rule"), "preference": tr("preference"), "fact": tr("fact")}[strength]


def _proposer(memory: Json) -> str | None:
    host, reason = memory["proposedBy"], memory["proposedBecause"]
    if reason:
        return tr("Proposed by {host}: {reason}", host=host or tr("an agent"), reason=reason)
    return tr("Proposed by {host}", host=host) if host else None


def proposal_heading(kind: str) -> str:
    return {
        "revision": tr("This proposal changes an existing memory:"),
        "conflict": tr("This version lost a sync conflict. Accepting it makes these changes:"),
        "file": tr("This proposal rewrites a whole file:"),
    }[kind]


def joined(facts: Iterable[object]) -> str:
    """Join the facts that are not empty into one line."""
    return " · ".join(str(fact) for fact in facts if fact)


def scope_of(memory: Json) -> str:
    if not memory["homed"]:
        return tr("scope unknown")
    name = memory["projectName"]
    if origin := memory["team"]:
        last = origin["commit"] and joined([origin["author"], origin["commit"][:10]])
        return joined(
            [tr("team of {name}", name=name), last if origin["merged"] else tr("not merged")]
        )
    return tr("project {name}", name=name) if name else tr("global")


def diff_lines(diff: str) -> Iterator[str]:
    for line in diff.split("\n") if diff else ():
        yield visible(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]))


def confirm_outcome(
    console: Console,
    operation: str,
    headline: Callable[[int], str],
    *,
    yes: bool,
    always: bool = False,
    notes: Callable[[Json], Iterable[str]] = lambda _: (),
    **arguments: object,
) -> Json:
    """Preview an operation that lists memories, and apply it if the user agrees.

    Set `always` for an operation that has an effect even when no memory changes. `notes` gives
    further warnings about a result.
    """

    def describe(result: Json) -> None:
        say(headline(result["count"]), bold=True)
        say_titles(result.get("titles", ()), result["count"])
        for changes in result.get("changes", ()):
            click.echo("\n".join(diff_lines(changes["diff"])))
        if archived := result.get("archived"):
            say(archive_headline(len(archived)), bold=True)
        for skipped in result.get("skipped", ()):
            say(skipped["message"], fg="yellow")
        for warning in (*result.get("warnings", ()), *notes(result)):
            say(warning, fg="yellow")

    def apply() -> Json:
        if preview.get("ids") and arguments.get("all"):  # leave out what came after the preview
            arguments.update(all=None, ids=preview["ids"])
        return console.call(operation, **arguments, versions=preview.get("versions"), apply=True)

    preview = {} if yes else console.call(operation, **arguments)
    needed = always or bool(preview.get("count"))
    return console.confirm(preview, describe, apply, yes=yes, needed=needed)


def shelf_notes(result: Json) -> Iterator[str]:
    """Point out the memories that are not live after a move or a restore."""
    if count := result["inInbox"]:
        yield trn(
            "{count} memory waits in the inbox until you accept it.",
            "{count} memories wait in the inbox until you accept them.",
            count,
        )
    if count := result["inArchive"]:
        yield trn(
            "{count} memory stays in the archive until you restore it from there.",
            "{count} memories stay in the archive until you restore them from there.",
            count,
        )
    if count := result["inTrash"]:
        yield trn(
            "{count} memory stays in the trash until you restore it.",
            "{count} memories stay in the trash until you restore them.",
            count,
        )


def say_titles(titles: Sequence[str], count: int) -> None:
    """List the first titles of `count` memories."""
    for title in titles:
        click.echo("  " + visible(title))
    if 0 < len(titles) < count:
        say("  " + tr("and {count} more", count=count - len(titles)))


def count_memories(count: int) -> str:
    return trn("{count} memory", "{count} memories", count)


def archive_headline(count: int) -> str:
    return trn("Archive {count} memory", "Archive {count} memories", count)


def accept_headline(count: int) -> str:
    return trn("Accept {count} memory", "Accept {count} memories", count)


def reject_headline(count: int) -> str:
    return trn("Reject {count} memory", "Reject {count} memories", count)


def trash_headline(count: int) -> str:
    return trn("Move {count} memory to the trash", "Move {count} memories to the trash", count)


def restore_headline(count: int) -> str:
    return trn("Restore {count} memory", "Restore {count} memories", count)


def limit_name(limit: str, host: Json | None = None) -> str:
    """Name what kept memories out of a snapshot, to end a sentence with."""
    if limit == "budget":
        return tr("the budget")
    if host is None:
        return tr("the host's cap")
    if host["unit"] == "utf-8":
        return tr("{name}'s cap of {cap} bytes", name=host["name"], cap=host["cap"])
    return tr("{name}'s cap of {cap} characters", name=host["name"], cap=host["cap"])
