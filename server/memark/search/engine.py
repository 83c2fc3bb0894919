"""The one search, behind the panel, the command line and the tools."""

from collections.abc import Mapping
from typing import NamedTuple

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import EVERYTHING, Filter
from memark.index.redacted import for_model
from memark.search.bm25 import Ranking
from memark.search.exact import promote
from memark.search.neighbours import in_context
from memark.search.query import MAX_QUERY_CHARS, parse
from memark.search.relevance import Subject
from memark.search.snippets import Highlighter, Range
from memark.search.typos import with_near_words
from memark.store.settings import Settings


class Hit(NamedTuple):
    entry: Entry
    score: float
    snippet: str
    ranges: list[Range]
    """Where the query's words are in the snippet, in code points."""
    highlighter: Highlighter

    @property
    def title_ranges(self) -> list[Range]:
        return self.highlighter.hits(self.entry.title)


def search(
    index: Index,
    settings: Settings,
    query: str,
    *,
    where: Filter = EVERYTHING,
    limit: int = 10,
    prefix: bool = False,
    typos: bool = False,
) -> list[Hit]:
    """The best records for a query, among those that match `where`.

    With `prefix`, the last word may be unfinished. With `typos`, an unknown word finds the words
    that are spelled nearly like it. Secrets are masked in snippets.
    """
    parsed = parse(query, settings.synonyms, prefix=prefix)
    with index.reading():
        if typos:
            parsed = with_near_words(index, parsed, query[:MAX_QUERY_CHARS])
        ranking = Ranking(index, parsed, where)
        found = ranking.best(limit)
        subject = Subject(parsed)
        if not (parsed.keywords or any(map(subject.is_related, found))):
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
        Hit(entry, scores[entry.key], *_snippet(entry, words), words)
        for entry in _best(index, scores, limit)
    ]


def _snippet(entry: Entry, words: Highlighter) -> tuple[str, list[Range]]:
    safe = for_model(entry)
    return words.cut(safe.body or safe.title)


def _best(index: Index, scores: Mapping[int, float], limit: int) -> list[Entry]:
    """Between equal scores, pinned records come first, and then the latest."""
    if not scores or limit <= 0:
        return []
    least = sorted(scores.values(), reverse=True)[:limit][-1]
    keys = [key for key, score in scores.items() if score >= least]
    entries = index.by_keys(keys)
    entries.sort(key=lambda entry: (-scores[entry.key], -entry.pinned, -entry.changed, entry.id))
    return entries[:limit]
