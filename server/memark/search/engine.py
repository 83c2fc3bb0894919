"""The one search, behind the panel, the command line, the tools and the prompt hook."""

from collections.abc import Mapping
from typing import NamedTuple

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import EVERYTHING, Filter
from memark.index.redacted import for_model
from memark.search.bm25 import Ranking, Scored
from memark.search.exact import promote
from memark.search.neighbours import in_context
from memark.search.query import Query, parse, parse_prompt
from memark.search.snippets import Highlighter, Range
from memark.store.settings import Settings

_RELATED_SHARE, _RELATED_EVIDENCE = 0.4, 0.55
_CLEAR_SHARE, _CLEAR_EVIDENCE = 0.6, 0.8
_CHANCE_PER_WORD, _CHANCE_WORDS = 0.14, 12
"""The longer a query, the more of it some record holds by chance."""


class Hit(NamedTuple):
    entry: Entry
    score: float
    snippet: str
    ranges: list[Range]
    """Where the query's words are in the snippet, in code points."""
    title_ranges: list[Range]


def search(
    index: Index,
    settings: Settings,
    query: str,
    *,
    where: Filter = EVERYTHING,
    limit: int = 10,
    prefix: bool = False,
) -> list[Hit]:
    """The best records for a query, among those that match `where`.

    With `prefix`, the last word may be unfinished. Secrets are masked in snippets.
    """
    parsed = parse(query, settings.synonyms, prefix=prefix)
    with index.reading():
        ranking = Ranking(index, parsed, where)
        found = ranking.best(limit)
        if not any(_is_related(parsed, ranking, record) for record in found):
            found = []
        scores = {record.key: record.score for record in found}
        if len(parsed.slots) > 1:
            scores = in_context(index, ranking, found, limit, where)
    if settings.semantic and parsed.terms:
        from memark.search.semantic import with_meaning

        scores = with_meaning(index, settings, query, scores, where, limit)
    scores = promote(index, parsed, scores, where, limit)
    words = Highlighter(parsed)
    return [
        Hit(entry, scores[entry.key], *_snippet(entry, words), words.hits(entry.title))
        for entry in _best(index, scores, limit)
    ]


def matching(
    index: Index,
    settings: Settings,
    prompt: str,
    *,
    where: Filter = EVERYTHING,
    limit: int = 10,
) -> list[Entry]:
    """The records that a prompt is clearly about. Nobody asked for them, so weak matches are left out."""
    parsed = parse_prompt(prompt, settings.synonyms)
    ranking = Ranking(index, parsed, where)
    clear = [record for record in ranking.best(limit) if _is_clear(parsed, ranking, record)]
    scores = {record.key: record.score for record in clear if record.score >= clear[0].score / 2}
    return _best(index, scores, limit)


def _snippet(entry: Entry, words: Highlighter) -> tuple[str, list[Range]]:
    safe = for_model(entry)
    return words.cut(safe.body or safe.title)


def _is_related(query: Query, ranking: Ranking, record: Scored) -> bool:
    """Almost any sentence shares a word with some record. That alone does not make it an answer."""
    return (
        query.keywords
        or query.share(record.parts) >= _RELATED_SHARE
        or _evidence(query, ranking, record) >= _RELATED_EVIDENCE
    )


def _is_clear(query: Query, ranking: Ranking, record: Scored) -> bool:
    return (
        query.share(record.parts) >= _CLEAR_SHARE
        or _evidence(query, ranking, record) >= _CLEAR_EVIDENCE
    )


def _evidence(query: Query, ranking: Ranking, record: Scored) -> float:
    """How many more of the query's words a record holds than chance would give.

    Rare words, and words in the title or tags, count most.
    """
    heading = record.fields.title + record.fields.tags
    worth: dict[int, float] = {}
    for term in record.parts:
        value = ranking.rarity(term) * (1.5 if f" {term.tokens[0]} " in heading else 1)
        for slot in term.slots:
            worth[slot] = max(worth.get(slot, 0), value * query.slots[slot])
    return sum(worth.values()) - _CHANCE_PER_WORD * min(sum(query.slots), _CHANCE_WORDS)


def _best(index: Index, scores: Mapping[int, float], limit: int) -> list[Entry]:
    """Between equal scores, pinned records come first, and then the latest."""
    if not scores or limit <= 0:
        return []
    least = sorted(scores.values(), reverse=True)[:limit][-1]
    keys = [key for key, score in scores.items() if score >= least]
    entries = index.by_keys(keys)
    entries.sort(key=lambda entry: (-scores[entry.key], -entry.pinned, -entry.changed, entry.id))
    return entries[:limit]
