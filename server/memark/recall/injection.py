"""The text that a model is given: whole memories by priority, and the rest as titles."""

from typing import NamedTuple

from memark.index.database import Index
from memark.index.entry import FOR_MODELS, LIVE, Entry

_HEADER = "[Memory snapshot] The user's saved notes. Follow each [rule]; lean towards each [preference].\n"
_REST = "\nNot shown in full: {count}. Find them with memory_search.\n"
_TITLE_CHARS = 60
_ORDER = """ORDER BY CASE strength WHEN 'rule' THEN 0 WHEN 'preference' THEN 1 ELSE 3 - pinned END,
    project IS NULL, pinned DESC, changed DESC, path, line DESC"""


class Injection(NamedTuple):
    text: str
    kind: str


def snapshot(index: Index, project: str | None, budget: int) -> Injection:
    """Global memories and those of `project`, in at most `budget` characters."""
    entries = index.select(
        f"{LIVE} AND {FOR_MODELS} AND (project IS NULL OR project = ?) {_ORDER}", [project]
    )
    if not entries:
        return Injection("", "none")
    blocks = list(map(_block, entries))
    room = budget - len(_HEADER)
    if sum(map(len, blocks)) <= room:
        return Injection(_HEADER + "".join(blocks), "snapshot")
    room -= len(_REST.format(count=len(entries)))
    whole, rest, titles = [], [], []
    for entry, block in zip(entries, blocks, strict=True):
        if len(block) <= room:
            whole.append(block)
            room -= len(block)
        else:
            rest.append(entry)
    for entry in rest:
        line = f"- {entry.title[:_TITLE_CHARS]}\n"
        if len(line) <= room:
            titles.append(line)
            room -= len(line)
    return Injection("".join([_HEADER, *whole, _REST.format(count=len(rest)), *titles]), "snapshot")


def _block(entry: Entry) -> str:
    label = "" if entry.strength == "fact" else f"[{entry.strength}] "
    return f"\n## {label}{entry.title}\n{entry.body}\n"
