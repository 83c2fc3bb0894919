"""`memark review --stale`: one key press for each memory that may no longer be true."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import click

from memark.cli.console import Console, Json, short_path, styled
from memark.cli.editor import edited
from memark.cli.keyboard import QUIT_KEYS, choose
from memark.cli.render import diff_lines, memory_lines, visible
from memark.messages import MemarkError, tr, with_command


def review_stale(console: Console) -> None:
    """Without a terminal, this lists the memories and their diffs, and changes nothing."""
    items = console.call("stale")["items"]
    review = _StaleReview(console)
    if not items:
        review.print(tr("No memory is stale."))
    elif sys.stdin.isatty():
        with suppress(KeyboardInterrupt, EOFError):
            review.run(items)
        items = console.call("stale")["items"]
        summary = tr(
            "Confirmed: {confirmed}. Archived: {archived}. Still stale: {remaining}.",
            remaining=len(items),
            **review.counts(),
        )
        review.print(summary)
    elif not console.as_json:
        for number, item in enumerate(items, 1):
            review.print("\n".join(_lines(item, number, len(items))))
        review.print(
            "\n" + tr("Reviewing needs a terminal. In a script, use memark op stale.confirm.")
        )
    console.show({**review.counts(), "remaining": len(items), "items": items}, lambda _: None)


class _StaleReview:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._verdicts: list[str] = []

    def counts(self) -> dict[str, int]:
        counted = Counter(self._verdicts)
        return {verdict: counted[verdict] for verdict in ("confirmed", "archived", "skipped")}

    def print(self, text: str) -> None:
        click.echo(text, err=self._console.as_json)

    def run(self, items: list[Json]) -> None:
        labels = {
            "c": tr("confirm"),
            "e": tr("edit and confirm"),
            "a": tr("archive"),
            "s": tr("skip"),
        }
        for number, first in enumerate(items, 1):
            item: Json | None = first
            while item:
                key = choose(self.print, list(_lines(item, number, len(items))), labels)
                if key in QUIT_KEYS:
                    return
                try:
                    if verdict := self._act(key, item):
                        self._verdicts.append(verdict)
                        break
                except MemarkError as error:
                    self.print(styled(with_command(error.message, error.command), fg="red"))
                listed = {one["memory"]["id"]: one for one in self._console.call("stale")["items"]}
                item = listed.get(first["memory"]["id"])

    def _act(self, key: str, item: Json) -> str | None:
        """Return the verdict, or None to show the memory again."""
        call, memory = self._console.call, item["memory"]
        if key == "s":
            return "skipped"
        if key == "a":
            call("archive", ids=[memory["id"]], apply=True)
            return "archived"
        if key == "e":
            with edited(memory["text"]) as text:
                if not call("edit", id=memory["id"], version=memory["version"], text=text)[
                    "changed"
                ]:
                    return None
        call("stale.confirm", id=memory["id"], version=item["version"])
        return "confirmed"


def _lines(item: Json, number: int, total: int) -> Iterator[str]:
    yield styled(f"\n── {number}/{total} " + "─" * 40, dim=True)
    yield from memory_lines(item["memory"])
    for reason in item["reasons"]:
        yield "\n" + visible(reason["message"], fg="yellow")
        if reason["path"]:
            yield visible(f"{short_path(reason['path'])}:{reason['line']}", dim=True)
        if reason["diff"]:
            yield from diff_lines(reason["diff"])
        yield styled(reason["onConfirm"], dim=True)
