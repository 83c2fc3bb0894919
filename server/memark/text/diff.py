"""Showing a change of text to a person."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

_STRETCH_LINES = 500
"""difflib takes quadratic time, so a long text is compared in stretches of about this size."""

_HUNK_START = re.compile(r"(?<= )([-+])(\d+)")


def unified(before: str, after: str, name: str) -> str:
    """A unified diff that takes no notice of a BOM or of the kind of line end."""
    old, new = (
        text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n") for text in (before, after)
    )
    lines = []
    for (old_start, new_start), (old_end, new_end) in pairwise(_cuts(old, new)):
        diff = difflib.unified_diff(old[old_start:old_end], new[new_start:new_end], lineterm="")
        shift = partial(_shifted, {"-": old_start, "+": new_start})
        lines += [
            _HUNK_START.sub(shift, line) if line.startswith("@@") else line
            for line in islice(diff, 2, None)
        ]
    return "\n".join([f"--- {name}", f"+++ {name}", *lines]) if lines else ""


def _cuts(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """Places in both texts that go together, at lines that each has once, such as anchors."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: number for number, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    last = (0, 0)
    yield last
    for number, line in enumerate(old):
        place = places.get(line, -1)
        if number - last[0] >= _STRETCH_LINES and place > last[1]:
            yield (last := (number, place))
    yield len(old), len(new)


def _shifted(offsets: dict[str, int], start: re.Match[str]) -> str:
    return f"{start[1]}{int(start[2]) + offsets[start[1]]}"
