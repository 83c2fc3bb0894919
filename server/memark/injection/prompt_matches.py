"""The few memories that a prompt calls for, when the snapshot had no room for them."""

from collections.abc import Mapping

from memark.injection.budget import Room
from memark.injection.render import Block, Legends, Source
from memark.injection.update import fitted
from memark.search.engine import matching
from memark.sessions.sent import SentVersion
from memark.store.settings import Settings

MOST_MATCHES = 3


def candidates(
    source: Source, settings: Settings, prompt: str, records: Mapping[str, SentVersion]
) -> list[Block]:
    """The best matches for `prompt`, less those whose text is among `records`.

    Those count towards the few, so that asking the same again does not bring ever worse matches.
    """
    entries = matching(source.index, settings, prompt, where=source.condition, limit=MOST_MATCHES)
    sent = {key for key, known in records.items() if known.extent != "title"}
    return source.noted([source.block(entry) for entry in entries if entry.id not in sent])


def section(
    source: Source, settings: Settings, blocks: list[Block], room: Room, before: str
) -> tuple[str, dict[str, SentVersion]]:
    """The text to follow `before`, within `promptChars` and the room, and the memories in it."""
    words = source.words
    heading = ("\n" if before else "") + words.matches
    legends = Legends(words)
    texts, records = [], {}
    allowance = settings.prompt_chars - len(heading)
    if not room.take(before + heading):
        return "", {}
    for block in blocks:
        for shown in (block, fitted(block, settings, words)):
            needed = legends.missing(block) + shown.text
            if len(needed) <= allowance and room.take(needed):
                allowance -= len(needed)
                legends.add(block)
                texts.append(shown.text)
                records[block.entry.id] = block.known("whole" if shown is block else "part")
                break
    return (heading + legends.text + "".join(texts) if texts else ""), records


def within_allowance(blocks: list[Block], settings: Settings) -> list[Block]:
    """Those that a snapshot should make room for."""
    allowance, kept = settings.prompt_chars, []
    for block in blocks:
        if len(block.text) <= allowance:
            allowance -= len(block.text)
            kept.append(block)
    return kept
