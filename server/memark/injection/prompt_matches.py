"""The few memories that match a prompt, when they did not fit in the snapshot."""

from collections.abc import Mapping

from memark.injection.budget import RemainingBudget
from memark.injection.render import Block, Legends, Source
from memark.injection.update import fitted
from memark.search.engine import matching
from memark.sessions.sent import SentVersion
from memark.store.settings import Settings

MAX_MATCHES = 3


def candidates(
    source: Source, settings: Settings, prompt: str, records: Mapping[str, SentVersion]
) -> list[Block]:
    """The best matches for `prompt`, without those whose text was already sent.

    Those still count towards the limit, so that repeating a prompt does not bring worse matches.
    """
    entries = matching(source.index, settings, prompt, where=source.condition, limit=MAX_MATCHES)
    sent = {key for key, version in records.items() if version.extent != "title"}
    return source.noted([source.block(entry) for entry in entries if entry.id not in sent])


def section(
    source: Source, settings: Settings, blocks: list[Block], remaining: RemainingBudget, before: str
) -> tuple[str, dict[str, SentVersion]]:
    """Return the text to send after `before`, and the versions of the memories in it.

    The text stays within `promptChars` and the remaining budget.
    """
    words = source.words
    heading = ("\n" if before else "") + words.matches
    legends = Legends(words)
    texts, records = [], {}
    allowance = settings.prompt_chars - len(heading)
    if not remaining.take(before + heading):
        return "", {}
    for block in blocks:
        for shown in (block, fitted(block, settings, words)):
            needed = legends.missing(block) + shown.text
            if len(needed) <= allowance and remaining.take(needed):
                allowance -= len(needed)
                legends.add(block)
                texts.append(shown.text)
                records[block.entry.id] = block.sent_version("whole" if shown is block else "part")
                break
    return (heading + legends.text + "".join(texts) if texts else ""), records


def within_allowance(blocks: list[Block], settings: Settings) -> list[Block]:
    """The blocks that fit in `promptChars`. A snapshot gives them priority."""
    allowance, kept = settings.prompt_chars, []
    for block in blocks:
        if len(block.text) <= allowance:
            allowance -= len(block.text)
            kept.append(block)
    return kept
