"""Reviewing the inbox in a terminal, with one key press for each memory."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import click

from memark.api import maintenance
from memark.api.operations.memories import UNDO_DEPTH
from memark.cli.commands.stale import review_stale
from memark.cli.commands.team import say_pending
from memark.cli.console import Console, Json, command, styled
from memark.cli.editor import edited
from memark.cli.keyboard import QUIT_KEYS, choose
from memark.cli.render import (
    accept_headline,
    diff_lines,
    memory_lines,
    proposal_heading,
    reject_headline,
    scope_of,
    visible,
)
from memark.messages import MemarkError, tr, trn, with_command

_MANY = 5
_NEAREST_LINES = 4


@command()
@click.option(
    "--stale",
    is_flag=True,
    help="Review the memories that may no longer be true, and confirm, edit or archive each.",
)
def review(console: Console, stale: bool) -> None:
    """Review the inbox, and accept, edit, move, reject or skip each memory."""
    maintenance.follow_sources(console.library)
    if stale:
        review_stale(console)
        return
    ids = console.call("list", shelf="inbox", reverse=True, limit=0, allIds=True)["ids"]
    session = _Review(console, ids)
    if sys.stdin.isatty():
        if len(ids) > _MANY:
            session.print(
                styled(tr("To accept them all at once, run memark accept --all."), dim=True)
            )
        with suppress(KeyboardInterrupt, EOFError):
            session.run()
    elif ids:
        session.print(tr("Reviewing needs a terminal. In a script, use memark accept and reject."))
    verdicts = list(session.verdicts.values())
    counts = {verdict: verdicts.count(verdict) for verdict in ("accepted", "rejected", "skipped")}
    counts["remaining"] = console.call("list", shelf="inbox", limit=0)["total"]
    summary = tr(
        "Accepted: {accepted}. Rejected: {rejected}. Left in the inbox: {remaining}.", **counts
    )
    console.show(counts, lambda _: session.print(summary if ids else tr("The inbox is empty.")))
    if not console.as_json:
        say_pending(console.call("team.status"))


class _Choice(NamedTuple):
    label: str
    act: Callable[[], str | None]
    """Returns the verdict, or None to show the memory again."""


class _Review:
    def __init__(self, console: Console, ids: list[str]) -> None:
        self.verdicts: dict[str, str] = {}
        """By id, in the order of the decisions."""
        self._console = console
        self._ids = ids
        self._undo: list[tuple[int, str]] = []
        """For each decision that can be undone, how many verdicts came before, and its undo plan."""

    def run(self) -> None:
        while current := next((key for key in self._ids if key not in self.verdicts), None):
            try:
                item = self._console.call("review", id=current)
            except MemarkError as error:
                if error.code not in ("unknown-id", "wrong-shelf"):
                    raise
                self.verdicts[current] = "gone"  # another process has already handled it
                continue
            choices = self._choices(item)
            key = choose(
                self.print,
                list(self._lines(item)),
                {key: choice.label for key, choice in choices.items()},
            )
            if key in QUIT_KEYS:
                return
            try:
                if verdict := choices[key].act():
                    self.verdicts[current] = verdict
            except MemarkError as error:
                self.print(styled(with_command(error.message, error.command), fg="red"))

    def print(self, text: str) -> None:
        click.echo(text, err=self._console.as_json)

    def _lines(self, item: Json) -> Iterator[str]:
        memory, changes = item["memory"], item["changes"]
        yield styled(f"\n── {len(self.verdicts) + 1}/{len(self._ids)} " + "─" * 40, dim=True)
        yield from memory_lines(memory)
        if changes:
            yield "\n" + proposal_heading(changes["kind"])
            yield from diff_lines(changes["diff"])
            if changes["stale"]:
                yield styled(changes["stale"], fg="yellow")
        if item["logs"]:
            yield "\n" + trn(
                "Accepting this summary archives {count} log entry.",
                "Accepting this summary archives {count} log entries.",
                item["logs"],
            )
        if item["secret"]:
            yield styled(
                tr("This memory seems to contain a secret, which is masked for models."),
                fg="yellow",
            )
        yield from _nearest_lines(item)

    def _choices(self, item: Json) -> dict[str, _Choice]:
        memory, changes, old = item["memory"], item["changes"], item["resembles"]
        choices = {}
        if not changes or not changes["stale"]:
            label = tr("accept and keep both") if old else tr("accept")
            choices["a"] = _Choice(label, lambda: self._accept(memory))
            for number, near in enumerate(item["nearest"], 1):
                replace = partial(self._accept, memory, replaces=[near["id"]])
                choices[str(number)] = _Choice(tr("replace {number}", number=number), replace)
        if not changes:
            choices["t"] = _Choice(tr("accept and share"), lambda: self._share(memory))
        if old:
            choices["x"] = _Choice(
                tr("accept and replace it"), lambda: self._accept(memory, replaces=[old["id"]])
            )
        if changes and changes["kind"] != "file":
            choices["n"] = _Choice(
                tr("accept separately"), lambda: self._accept(memory, separately=True)
            )
        if memory["proposal"] != "file":
            choices["e"] = _Choice(tr("edit"), lambda: self._edit(memory))
        if not changes:
            choices["c"] = _Choice(tr("change scope"), lambda: self._change_scope(memory))
            choices["f"] = _Choice(tr("folder"), lambda: self._change_folder(memory))
        choices["r"] = _Choice(tr("reject"), lambda: self._decide("rejected", [memory["id"]]))
        if len(siblings := self._from_same_source(memory)) > 1:
            choices["w"] = _Choice(
                tr("whole source ({count})", count=len(siblings)),
                lambda: self._decide_source(memory["origin"], siblings),
            )
        choices["s"] = _Choice(tr("skip"), lambda: "skipped")
        if self._undo:
            choices["u"] = _Choice(tr("undo"), self._undo_last)
        return choices

    def _accept(self, memory: Json, **options: object) -> str:
        return self._decide("accepted", [memory["id"]], versions=[memory["version"]], **options)

    def _share(self, memory: Json) -> str | None:
        options = {"accept": True, "versions": [memory["version"]]}
        plan = self._console.call("share", ids=[memory["id"]], **options)
        lines = [line for file in plan["files"] for line in diff_lines(file["diff"])]
        lines += [visible(warning, fg="yellow") for warning in plan["warnings"]]
        if choose(self.print, ["", *lines], {"t": tr("share it"), "b": tr("go back")}) != "t":
            return None
        return self._decide("accepted", [memory["id"]], "share", **options)

    def _decide(
        self, verdict: str, ids: list[str], operation: str = "", /, **options: object
    ) -> str:
        operation = operation or ("accept" if verdict == "accepted" else "reject")
        result = self._console.call(operation, ids=ids, apply=True, **options)
        if result["count"]:
            self._undo.append((len(self.verdicts), self._console.call("undo")["plan"]))
            del self._undo[:-UNDO_DEPTH]
            done = tr("Accepted.") if verdict == "accepted" else tr("Rejected.")
            self.print(styled(done, dim=True))
        for warning in result["warnings"] if "replaces" in options else ():
            self.print(visible(warning, fg="yellow"))
        self.verdicts |= dict.fromkeys(ids, verdict)
        return verdict

    def _from_same_source(self, memory: Json) -> list[Json]:
        """The undecided memories that were imported from the same file."""
        if not memory["origin"]:
            return []
        page = self._console.call(
            "list", shelf="inbox", origin=memory["origin"], reverse=True, limit=len(self._ids)
        )
        return [card for card in page["items"] if card["id"] not in self.verdicts]

    def _decide_source(self, origin: str, cards: list[Json]) -> str | None:
        lines = ["\n" + visible(origin, bold=True)]
        for card in cards:
            guard = card["guard"] and tr("guard: {guard}", guard=card["guard"])
            lines.append(f"  {visible(card['title'])}  {styled(guard or '', fg='yellow')}")
        key = choose(
            self.print, lines, {"a": accept_headline(len(cards)), "r": reject_headline(len(cards))}
        )
        ids = [card["id"] for card in cards]
        if key == "a":
            return self._decide("accepted", ids, versions=[card["version"] for card in cards])
        return self._decide("rejected", ids) if key == "r" else None

    def _undo_last(self) -> None:
        if self._undo:
            position, plan = self._undo.pop()
            self._console.call("undo", plan=plan, apply=True)
            self.verdicts = dict(list(self.verdicts.items())[:position])
            self.print(styled(tr("Undone."), dim=True))

    def _change(self, memory: Json, **fields: object) -> None:
        result = self._console.call("edit", id=memory["id"], version=memory["version"], **fields)
        if result["changed"]:
            self._undo.clear()

    def _edit(self, memory: Json) -> None:
        with edited(memory["text"]) as text:
            self._change(memory, text=text)

    def _change_folder(self, memory: Json) -> None:
        names = [folder["name"] for folder in self._console.call("folders.list")["folders"]]
        self.print(visible(" · ".join(names), dim=True))
        with suppress(click.Abort):
            question = tr("Folder (leave empty for no folder)")
            name = click.prompt(question, default="", show_default=False, err=self._console.as_json)
            self._change(memory, folder=name.strip())

    def _change_scope(self, memory: Json) -> None:
        """Toggle between global and the current project, or ask when that is not enough."""
        known = self._console.call("projects.list")["projects"]
        here = next((project["key"] for project in known if project["current"]), None)
        if memory["homed"] and here and memory["project"] in (None, here):
            self._change(memory, scope="global" if memory["project"] else "project")
            return
        usable = [project for project in known if not project["linkedTo"]]
        numbered = {str(number): project for number, project in enumerate(usable[:9], 1)}
        labels = {"g": tr("global"), **{key: project["name"] for key, project in numbered.items()}}
        key = choose(self.print, [], labels)
        if key == "g":
            self._change(memory, scope="global")
        elif key in numbered:
            self._change(memory, projectKey=numbered[key]["key"])


def _nearest_lines(item: Json) -> Iterator[str]:
    """The memory that it resembles comes first, and is the only one that is shown in full."""
    resembles = item["resembles"]
    for number, near in enumerate(item["nearest"], 1):
        if resembles and number == 1:
            yield styled("\n" + tr("Does it replace this memory?"), fg="yellow")
        elif number == (2 if resembles else 1):
            yield styled("\n" + tr("Nearest live memories:"), dim=True)
        key, scope = styled(f"[{number}]", fg="cyan"), visible(scope_of(near), dim=True)
        yield f"{key} {visible(near['title'], bold=True)}  {scope}"
        lines = [line for line in near["body"].split("\n") if line]
        if near != resembles and len(lines) > _NEAREST_LINES:
            lines[_NEAREST_LINES:] = ["…"]
        yield from (f"    {visible(line)}" for line in lines)


COMMANDS = (review,)
