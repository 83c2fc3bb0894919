"""The update: what a session must be told so that what it holds is right again."""

from collections.abc import Iterator
from typing import NamedTuple

from memark.hosts.base import HostLimits
from memark.index import filters
from memark.injection.budget import Room
from memark.injection.render import LEAST_CHARS, Block, Legends, Source, marker_for
from memark.injection.templates import Words
from memark.sessions.sent import Held, Known
from memark.store.settings import Settings

MOST_UPDATES = 512
_SHARE_OF_SNAPSHOT = 0.4
_ALWAYS_SMALL = 600


class Delta(NamedTuple):
    text: str
    """Empty when nothing that the session holds has changed."""
    marker: str
    records: dict[str, Known]
    """All that the session holds afterwards."""


def delta(
    source: Source, held: Held, settings: Settings, chars: int, limits: HostLimits
) -> Delta | None:
    """Every addition, change and removal since `held`, or None if a snapshot should be sent."""
    words = source.words
    additions = _additions(source, held, chars)
    if additions is None:
        return None
    records = dict(held.records)
    legends = Legends(words)
    spelt_out: list[Block] = []

    def spell_out(block: Block) -> str:
        shown = fitted(block, settings, words)
        records[block.entry.id] = block.known("whole" if shown is block else "part")
        spelt_out.append(block)
        legends.add(block)
        return shown.text

    added = list(map(spell_out, source.noted(additions)))
    stated, rewritten = [], []
    present = _present(source, held)
    for memory_id, before in held.records.items():
        if block := present.get(memory_id):
            after = block.known(before.extent)
            if _needs_text(before, after):
                rewritten.append(
                    spell_out(source.noted([block])[0]) + _renamed(before, after, words)
                )
            elif after != before:
                stated.append(f"- {block.name}: {', '.join(_statements(before, after, words))}\n")
                stated.append(block.notes)
                legends.add(block)
                records[memory_id] = after
    removed = [
        f"- {records.pop(memory_id).title} ({memory_id[:12]})\n"
        for memory_id in held.records
        if memory_id not in present
    ]

    sections = ((words.added, added), (words.changed, stated + rewritten), (words.removed, removed))
    rest = "".join(heading + "".join(lines) for heading, lines in sections if lines)
    if not rest:
        return Delta("", held.marker, records)
    marker = marker_for(held.marker, rest)
    text = words.update.format(marker=marker) + legends.text + rest
    worthwhile = len(text) <= max(_ALWAYS_SMALL, held.snapshot_chars * _SHARE_OF_SNAPSHOT) or any(
        block.entry.strength == "rule" for block in spelt_out
    )
    if worthwhile and held.updates < MOST_UPDATES and Room(chars, limits).fits(text):
        return Delta(text, marker, records)
    return None


def fitted(block: Block, settings: Settings, words: Words) -> Block:
    """As an update shows it: the block itself if it is short enough."""
    is_rule = block.entry.strength == "rule"
    return block.shortened(
        settings.delta_rule_chars if is_rule else settings.delta_body_chars, words
    )


def _additions(source: Source, held: Held, chars: int) -> list[Block] | None:
    """What is selected and new to the session, or None if that is more than could ever fit.

    What the snapshot had no room for is not new, unless it has changed since.
    """
    new = source.condition & filters.without_ids(held.records)
    if not held.complete:
        changed = filters.indexed_after(held.last_key)
        new &= changed if held.condition == source.condition else changed | ~held.condition
    limit = chars // LEAST_CHARS
    rows = source.rows(limit, new)
    return None if len(rows) == limit else list(map(source.load, rows))


def _present(source: Source, held: Held) -> dict[str, Block]:
    """The memories that the session holds and may keep, as they are now."""
    entries = source.index.select(source.condition & filters.with_ids(held.records))
    blocks = {entry.id: source.block(entry) for entry in entries}
    read = [block for key, block in blocks.items() if held.records[key].extent != "title"]
    return blocks | {block.entry.id: block for block in source.noted(read)}


def _needs_text(before: Known, after: Known) -> bool:
    became_rule = after.strength == "rule" and before.strength != "rule"
    return after.text_digest != before.text_digest or (became_rule and before.extent != "whole")


def _renamed(before: Known, after: Known, words: Words) -> str:
    """The title index has no ids, so a memory that was listed there is known by its title alone."""
    if before.extent == "title" and before.title != after.title:
        return words.renamed.format(title=before.title)
    return ""


def _statements(before: Known, after: Known, words: Words) -> Iterator[str]:
    if after.strength != before.strength:
        yield words.now[after.strength]
    if after.pinned != before.pinned:
        yield words.now["pinned" if after.pinned else "unpinned"]
    if after.filing != before.filing:
        yield words.now["refiled"]
    if after.notes_digest != before.notes_digest:
        yield words.now["noted" if after.notes_digest else "cleared"]
    yield words.now["same"]
