"""The update: the changes that bring what a session was sent up to date."""

from collections.abc import Iterator, Sequence

from memark.hosts.base import HostLimits
from memark.index import filters
from memark.injection.budget import RemainingBudget
from memark.injection.render import LEAST_CHARS, Block, Legends, Source, marker_for
from memark.injection.templates import Words
from memark.sessions.log import Part, Why
from memark.sessions.sent import Extent, SentState, SentVersion
from memark.store.settings import Settings
from memark.tuples import NamedTuple

MAX_UPDATES = 512
_SHARE_OF_SNAPSHOT = 0.4
_ALWAYS_SMALL = 600


class Delta(NamedTuple):
    text: str
    """Empty when nothing that concerns the session has changed."""
    marker: str
    records: dict[str, SentVersion]
    """Every memory version that the session has been sent, including this update."""
    parts: Sequence[Part] = ()


def delta(
    source: Source, sent: SentState, settings: Settings, chars: int, limits: HostLimits
) -> Delta | None:
    """Every addition, change and removal since `sent`, or None if a snapshot should be sent."""
    words = source.words
    additions = _additions(source, sent, chars)
    if additions is None:
        return None
    records = dict(sent.records)
    legends = Legends(words)
    spelt_out: list[Block] = []
    parts: list[Part] = []

    def logged(block: Block, extent: Extent, text: str) -> str:
        why: Why = "changed" if block.entry.id in sent.records else "added"
        parts.append(Part(block.entry.id, why, "", extent, len(text)))
        return text

    def announce(block: Block) -> str:
        records[block.entry.id] = block.sent_version("title")
        legends.add(block)
        return logged(block, "title", block.title_line + words.later)

    def spell_out(block: Block) -> str:
        shown = fitted(block, settings, words)
        records[block.entry.id] = block.sent_version("whole" if shown is block else "part")
        spelt_out.append(block)
        legends.add(block)
        return logged(block, records[block.entry.id].extent, shown.text)

    added = [announce(block) for block in additions if source.waits(block.entry)]
    added += map(
        spell_out, source.noted([block for block in additions if not source.waits(block.entry)])
    )
    stated, rewritten = [], []
    present = _present(source, sent)
    for memory_id, before in sent.records.items():
        if block := present.get(memory_id):
            after = block.sent_version(before.extent)
            if before.extent == "title" and source.waits(block.entry):
                records[memory_id] = after
                if (before.title, before.strength) != (after.title, after.strength):
                    stated.append(announce(block) + _renamed(before, after, words))
            elif _needs_text(before, after):
                rewritten.append(
                    spell_out(source.noted([block])[0]) + _renamed(before, after, words)
                )
            elif after != before:
                line = f"- {block.name}: {', '.join(_statements(before, after, words))}\n"
                stated.append(logged(block, "title", line + block.notes))
                legends.add(block)
                records[memory_id] = after
    gone = [memory_id for memory_id in sent.records if memory_id not in present]
    removed = [f"- {records.pop(memory_id).title} ({memory_id[:12]})\n" for memory_id in gone]
    parts += [Part(memory_id, "removed") for memory_id in gone]

    sections = ((words.added, added), (words.changed, stated + rewritten), (words.removed, removed))
    rest = "".join(heading + "".join(lines) for heading, lines in sections if lines)
    if not rest:
        return Delta("", sent.marker, records)
    marker = marker_for(sent.marker, rest)
    text = words.update.format(marker=marker) + legends.text + rest
    worthwhile = len(text) <= max(_ALWAYS_SMALL, sent.snapshot_chars * _SHARE_OF_SNAPSHOT) or any(
        block.entry.strength == "rule" for block in spelt_out
    )
    if worthwhile and sent.updates < MAX_UPDATES and RemainingBudget(chars, limits).fits(text):
        return Delta(text, marker, records, parts)
    return None


def fitted(block: Block, settings: Settings, words: Words) -> Block:
    """Shorten a block for an update. A block that is short enough is returned as it is."""
    is_rule = block.entry.strength == "rule"
    return block.shortened(
        settings.delta_rule_chars if is_rule else settings.delta_body_chars, words
    )


def _additions(source: Source, sent: SentState, chars: int) -> list[Block] | None:
    """The selected memories that are new to the session, or None if too many to fit.

    A memory that did not fit in the snapshot counts as new only if it has changed since.
    """
    new = source.condition & filters.without_ids(sent.records)
    if not sent.complete:
        changed = filters.indexed_after(sent.last_key)
        new &= changed if sent.condition == source.condition else changed | ~sent.condition
    limit = chars // LEAST_CHARS
    rows = source.rows(limit, new)
    return None if len(rows) == limit else list(map(source.load, rows))


def _present(source: Source, sent: SentState) -> dict[str, Block]:
    """The current versions of the memories that were sent and are still selected."""
    entries = source.index.select(source.condition & filters.with_ids(sent.records))
    blocks = {entry.id: source.block(entry) for entry in entries}
    read = [block for key, block in blocks.items() if sent.records[key].extent != "title"]
    return blocks | {block.entry.id: block for block in source.noted(read)}


def _needs_text(before: SentVersion, after: SentVersion) -> bool:
    became_rule = after.strength == "rule" and before.strength != "rule"
    return after.text_digest != before.text_digest or (became_rule and before.extent != "whole")


def _renamed(before: SentVersion, after: SentVersion, words: Words) -> str:
    """Name the old title of a memory that was sent by title alone, since titles carry no id."""
    if before.extent == "title" and before.title != after.title:
        return words.renamed.format(title=before.title)
    return ""


def _statements(before: SentVersion, after: SentVersion, words: Words) -> Iterator[str]:
    if after.strength != before.strength:
        yield words.now[after.strength]
    if after.pinned != before.pinned:
        yield words.now["pinned" if after.pinned else "unpinned"]
    if after.filing != before.filing:
        yield words.now["refiled"]
    if after.notes_digest != before.notes_digest:
        yield words.now["noted" if after.notes_digest else "cleared"]
    yield words.now["same"]
