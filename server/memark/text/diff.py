"""Unified diffs, for showing the user a change."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise, takewhile

_CHUNK_LINES = 500
"""difflib takes quadratic time, so a long text is compared in chunks of about this many lines."""

_CONTEXT_LINES = 3
_HUNK_START = re.compile(r"(?<= )([-+])(\d+)")


def unified(before: str, after: str, name: str) -> str:
    """A unified diff that ignores a BOM and the kind of line end."""
    old, new = (
        text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n") for text in (before, after)
    )
    if not (before and after):  # a file is created or deleted, so its last line end is no change
        old, new = (side if side[-1] else side[:-1] for side in (old, new))
    lines = []
    for (old_start, new_start), (old_end, new_end) in pairwise(_chunk_boundaries(old, new)):
        diff = difflib.unified_diff(old[old_start:old_end], new[new_start:new_end], lineterm="")
        shift = partial(_shifted, {"-": old_start, "+": new_start})
        lines += [
            _HUNK_START.sub(shift, line) if line.startswith("@@") else line
            for line in islice(diff, 2, None)
        ]
    return "\n".join([f"--- {name}", f"+++ {name}", *lines]) if lines else ""


def _chunk_boundaries(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """Matching line numbers in both texts, at which the texts are cut into chunks.

    The first and last cuts leave out the common start and end. The others are at lines that occur
    once in each text, such as anchors.
    """
    head = max(0, _common_prefix(old, new) - _CONTEXT_LINES)
    tail = max(0, _common_prefix(old[head:][::-1], new[head:][::-1]) - 2 * _CONTEXT_LINES)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    in_old, in_new = Counter(old), Counter(new)
    places = {
        line: number for number, line in enumerate(new, head) if in_old[line] == in_new[line] == 1
    }
    last = (head, head)
    yield last
    for number, line in enumerate(old, head):
        place = places.get(line, -1)
        if number - last[0] >= _CHUNK_LINES and place > last[1]:
            yield (last := (number, place))
    yield head + len(old), head + len(new)


def _common_prefix(old: list[str], new: list[str]) -> int:
    """The number of equal lines at the start of both texts."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _shifted(offsets: dict[str, int], start: re.Match[str]) -> str:
    return f"{start[1]}{int(start[2]) + offsets[start[1]]}"
