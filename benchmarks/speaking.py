"""When the hook speaks, and when it stays silent: python -m benchmarks.speaking FOLDER

FOLDER holds `conala.json`, `nl2bash.json` and `failures.json`, in the format of
`benchmarks.retrieval`, and `prompts.json`, a list of prompts that are about none of them.
Each figure is given for the half of the data that the rules were tuned on, and for the other half.
"""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import wrong_commands
from benchmarks.corpus import private_home
from benchmarks.retrieval import write_records
from memark.api.table import call
from memark.library.library import Library
from memark.text.language.lessons import teaches

Ask = Callable[..., set[str]]
"""Takes the arguments of `inject`, and returns the keys of the records that it would send."""
Outcomes = list[tuple[bool, bool]]
"""For each case, whether it was held out of the tuning, and whether the thing counted happened."""


def figures(folder: Path) -> Iterator[tuple[str, Outcomes]]:
    def read(name: str) -> Any:
        return json.loads((folder / f"{name}.json").read_bytes())

    prompts = read("prompts")
    yield "unrelated prompts that bring a reminder", _halves(list(map(teaches, prompts)))
    for name in ("conala", "nl2bash"):
        data = read(name)
        with _session(data["records"]) as (ask, _):
            right = [ask(prompt=query["text"]) & {*query["relevant"]} for query in data["queries"]]
            yield f"{name}: questions that bring their note", _halves(right)
            brought = [ask(prompt=prompt) for prompt in prompts]
            yield f"{name}: unrelated prompts that bring any", _halves(brought)

    data = read("failures")
    held_out = {record["key"] for record in data["records"][1::2]}
    with _session(read("conala")["records"] + data["records"]) as (ask, home):
        repeats = [
            (
                query["relevant"][0] in held_out,
                bool(ask(command=query["command"], error=query["text"]) & {*query["relevant"]}),
            )
            for query in data["queries"]
        ]
        yield "repeated failures that bring their note", repeats
        (home / "work").mkdir()
        failures = wrong_commands.failures(home / "work")
        brought = [ask(command=command, error=output) for command, output in failures]
        yield "unrelated failures that bring any", _halves(brought)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print(f"{'':46}{'tuned on':>16}{'held out':>16}{'all':>16}")
    for name, outcomes in figures(parser.parse_args().folder):
        parts = [
            [happened for is_held_out, happened in outcomes if is_held_out in wanted]
            for wanted in ({False}, {True}, {False, True})
        ]
        cells = "".join(f"{mean(part):8.3f} of {len(part):4}" for part in parts)
        print(f"{name:46}{cells}", flush=True)


def _halves(results: Sequence[object]) -> Outcomes:
    return [(bool(number % 2), bool(result)) for number, result in enumerate(results)]


@contextmanager
def _session(records: list[dict[str, str]]) -> Iterator[tuple[Ask, Path]]:
    """A running session whose snapshot was filled by one long rule, so that records must be brought.

    Each question is a preview for that session, so no answer depends on an earlier one.
    """
    with private_home() as home:
        keys = write_records(home / ".memark", records)
        library = Library(cwd=str(home))
        call(library, "sessions.default", {"mode": "all"})
        call(library, "add", {"title": "Filler", "body": "x " * 4400, "strength": "rule"})

        def ask(**arguments: object) -> set[str]:
            text = call(library, "inject", {"session": "s", **arguments})["text"]
            return {key for id, key in keys.items() if id[:12] in text} if text else set()

        if len(ask(deliver=True)) > 2:
            raise RuntimeError("the snapshot had room for the records")
        yield ask, home
        library.index.close()


if __name__ == "__main__":
    main()
