"""The few memories that a prompt calls for, when the snapshot did not hold their text."""

from collections.abc import Iterable, Mapping

from memark.index import filters, queries
from memark.index.entry import Entry
from memark.injection.budget import RemainingBudget
from memark.injection.reasons import Reason, ReasonKind
from memark.injection.render import Block, Legends, Source
from memark.injection.update import fitted
from memark.search.prompts import judge
from memark.sessions.log import Part
from memark.sessions.sent import SentVersion
from memark.store.settings import Settings
from memark.text.types import TriggerKind
from memark.tuples import NamedTuple

_REASON_KINDS: dict[TriggerKind, ReasonKind] = {
    "paths": "path",
    "commands": "command",
    "errors": "error",
}


class Match(NamedTuple):
    entry: Entry
    kind: ReasonKind
    words: str
    """The trigger's pattern, or the words that matched."""

    @property
    def reason(self) -> Reason:
        return Reason(self.entry.id, self.kind, self.words)


def find(source: Source, settings: Settings, prompt: str, cwd: str | None = None) -> list[Match]:
    """The memories whose triggers the prompt names, and then those that it is clearly about."""
    judged = judge(source.index, settings, prompt, where=source.condition)
    words = {found.key: ", ".join(found.words) for found in judged if found.verdict == "match"}
    entries = {entry.key: entry for entry in _read(source, list(words))}
    matches: dict[str, Match] = {}
    for match in (
        *_named(source, prompt, cwd),
        *_quoting(source, prompt),
        *(Match(entries[key], "prompt", words[key]) for key in words),
    ):
        matches.setdefault(match.entry.id, match)
    return list(matches.values())


def candidates(
    source: Source,
    settings: Settings,
    prompt: str,
    records: Mapping[str, SentVersion],
    cwd: str | None = None,
) -> dict[Block, Reason]:
    """The best matches for `prompt`, without those whose text was already sent.

    Those still count towards the limit, so that repeating a prompt does not bring worse matches.
    """
    sent = {key for key, version in records.items() if version.extent != "title"}
    matches = [match for match in find(source, settings, prompt, cwd) if match.entry.id not in sent]
    blocks = source.noted([source.block(match.entry) for match in matches])
    return {block: match.reason for block, match in zip(blocks, matches, strict=True)}


def _named(source: Source, prompt: str, cwd: str | None) -> list[Match]:
    """Rules come first, in case there is no room for all."""
    possible = (
        filters.may_trigger("paths", prompt)
        | filters.may_trigger("commands", prompt)
        | filters.may_trigger("errors", prompt)
    )
    if not (rows := queries.triggered(source.index, source.condition & possible)):
        return []
    from memark.store.checkouts import repository
    from memark.text.triggers.mentions import Mentions

    mentions = Mentions(prompt, repository(cwd)[0] if cwd else None)
    named = {row.key: trigger for row in rows if (trigger := mentions.named(row.when))}
    return [
        Match(entry, _REASON_KINDS[named[entry.key][0]], named[entry.key][1])
        for entry in _read(source, list(named))
    ]


def _quoting(source: Source, prompt: str) -> list[Match]:
    """A pasted log has too many other words to match as a whole."""
    if "\n" not in prompt.strip():
        return []
    from memark.text.language.error_lines import mentions_failure  # most prompts have one line

    if not mentions_failure(prompt):
        return []
    from memark.search.failures import quoting

    found = quoting(source.index, "", prompt, where=source.condition)
    return [Match(note.entry, "failure", note.words) for note in found]


def _read(source: Source, keys: list[int]) -> list[Entry]:
    entries = source.index.by_keys(keys) if keys else []
    return sorted(
        entries, key=lambda entry: (entry.strength != "rule", not entry.project, entry.id)
    )


def section(
    source: Source,
    settings: Settings,
    blocks: Mapping[Block, Reason],
    remaining: RemainingBudget,
    before: str,
) -> tuple[str, dict[str, SentVersion], list[Part]]:
    """Return the text to send after `before`, the versions of its memories, and their log entries.

    The text stays within `promptChars` and the remaining budget.
    """
    words = source.words
    heading = ("\n" if before else "") + words.matches
    legends = Legends(words)
    texts, records, parts = [], {}, []
    allowance = settings.prompt_chars - len(heading)
    if not remaining.take(before + heading):
        return "", {}, []
    for block, reason in blocks.items():
        for shown in (block, fitted(block, settings, words)):
            needed = legends.missing(block) + shown.text
            if len(needed) <= allowance and remaining.take(needed):
                allowance -= len(needed)
                legends.add(block)
                texts.append(shown.text)
                records[block.entry.id] = block.sent_version("whole" if shown is block else "part")
                parts.append(Part(*reason, records[reason.id].extent, len(shown.text)))
                break
    return (heading + legends.text + "".join(texts) if texts else ""), records, parts


def within_allowance(blocks: Iterable[Block], settings: Settings) -> list[Block]:
    """The blocks that fit in `promptChars`. A snapshot gives them priority."""
    allowance, kept = settings.prompt_chars, []
    for block in blocks:
        if len(block.text) <= allowance:
            allowance -= len(block.text)
            kept.append(block)
    return kept
