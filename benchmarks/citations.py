"""Replays a Git history with 100 cited functions, and judges the warnings with Python's `ast`."""

import argparse
import ast
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpus import private_home
from memark.api.table import call
from memark.library.library import Library

_CITED = 100
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_OTHER_STYLE = ("--isolated", "--line-length", "50", "--config", "format.quote-style='single'")

Place = tuple[str, str]
"""A path and a symbol."""


class Function(NamedTuple):
    syntax: str
    """Its syntax tree, without its name and its docstrings."""
    source: str


class Replay:
    """A user who confirms each warning, applies the safe fixes, and keeps 100 functions cited."""

    def __init__(self, checkout: Path, library: Path) -> None:
        self.counts: Counter[tuple[str, bool]] = Counter()
        """By what happened to a function, and whether it was flagged."""
        self._checkout = checkout
        self._library = Library(str(library), str(checkout))
        self._random = random.Random(1)
        self._cited: dict[str, tuple[Place, Function]] = {}

    def step(self, label: str) -> None:
        functions = dict(_functions_in(self._checkout))
        flagged = {item["memory"]["id"] for item in self._call("stale")["items"]}
        events = {key: _event(*cited, functions) for key, cited in self._cited.items()}
        if "moved" in events.values():
            self._call("check.fix", apply=True)
        for key, event in events.items():
            self.counts[event, key in flagged] += 1
            if (event == "changed") != (key in flagged):
                print(f"{label}: {'#'.join(self._cited[key][0])} {event}", file=sys.stderr)
            if key in flagged:
                self._call("stale.confirm", id=key)
            if event != "untouched" or key in flagged:
                cites = self._call("show", id=key)["cites"]
                place = (cites[0]["path"], cites[0]["symbol"]) if cites else ("", "")
                if place in functions:
                    self._cited[key] = place, functions[place]
                else:
                    del self._cited[key]
                    self._call("archive", ids=[key], apply=True)
        free = sorted(functions.keys() - {place for place, _ in self._cited.values()})
        for place in self._random.sample(free, min(len(free), _CITED - len(self._cited))):
            added = self._call("add", title=place[1], project=True, cites=["#".join(place)])
            self._cited[added["id"]] = place, functions[place]

    def _call(self, operation: str, **request: object) -> dict[str, Any]:
        return call(self._library, operation, request)


def _event(place: Place, old: Function, functions: dict[Place, Function]) -> str:
    if new := functions.get(place):
        return "changed" if new.syntax != old.syntax else "untouched" if new == old else "layout"
    return "moved" if any(new.syntax == old.syntax for new in functions.values()) else "changed"


def _functions_in(checkout: Path) -> Iterator[tuple[Place, Function]]:
    for file in sorted(checkout.glob("server/**/*.py")):
        for name, function in _functions_of(file.read_text("utf-8")).items():
            yield (file.relative_to(checkout).as_posix(), name), function


@cache
def _functions_of(text: str) -> dict[str, Function]:
    """Top-level functions and methods. A name that is defined twice is left out."""
    module, lines = ast.parse(text), text.split("\n")
    for node in ast.walk(module):
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)) and ast.get_docstring(node) is not None:
            del node.body[0]
    classes = [(f"{node.name}.", node) for node in module.body if isinstance(node, ast.ClassDef)]
    found = []
    for prefix, scope in [("", module), *classes]:
        for node in scope.body:
            if isinstance(node, _FUNCTIONS):
                name, node.name = prefix + node.name, ""
                source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                found.append((name, Function(ast.dump(node), source)))
    names = Counter(name for name, _ in found)
    return {name: function for name, function in found if names[name] == 1}


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True)


def _report(title: str, counts: Counter[tuple[str, bool]]) -> None:
    print(f"\n{title}")
    for event in ("changed", "layout", "moved", "untouched"):
        total = counts[event, True] + counts[event, False]
        print(f"{event:>10}: {counts[event, True]} of {total} flagged")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", help="a commit or a range, as for git rev-list")
    commits, repository = parser.parse_args().commits, Path(__file__).parents[1]
    history = _git(
        repository, "rev-list", "--reverse", "--first-parent", commits, "--", "server/*.py"
    ).split()
    with private_home() as folder:
        checkout = folder / "checkout"
        _git(repository, "clone", "-q", "--shared", "--no-checkout", ".", str(checkout))
        replay = Replay(checkout, folder / "library")
        for commit in history:
            _git(checkout, "checkout", "-q", "--detach", commit)
            replay.step(commit[:7])
        _report(f"{len(history)} commits", replay.counts)
        replay.counts.clear()
        ruff = [sys.executable, "-m", "ruff", "format", "-q", *_OTHER_STYLE, "server"]
        subprocess.run(ruff, cwd=checkout, check=True)
        replay.step("reformatted")
        _report("Reformatted in another style", replay.counts)


if __name__ == "__main__":
    main()
