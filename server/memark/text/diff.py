"""Showing a change of text to a person."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise, takewhile

_STRETCH_LINES = 500
"""difflib takes quadratic time, so a long text is compared in stretches of about this size."""

_CONTEXT_LINES = 3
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
    """Places in both texts that go together: around all that differs, and within that at lines
    that each has once, such as anchors."""
    head = max(0, _shared(old, new) - _CONTEXT_LINES)
    tail = max(0, _shared(old[head:][::-1], new[head:][::-1]) - 2 * _CONTEXT_LINES)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    in_old, in_new = Counter(old), Counter(new)
    places = {
        line: number for number, line in enumerate(new, head) if in_old[line] == in_new[line] == 1
    }
    last = (head, head)
    yield last
    for number, line in enumerate(old, head):
        place = places.get(line, -1)
        if number - last[0] >= _STRETCH_LINES and place > last[1]:
            yield (last := (number, place))
    yield head + len(old), head + len(new)


def _shared(old: list[str], new: list[str]) -> int:
    """How many lines both begin with."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _shifted(offsets: dict[str, int], start: re.Match[str]) -> str:
    return f"{start[1]}{int(start[2]) + offsets[start[1]]}"
