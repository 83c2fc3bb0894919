"""The one search, behind the panel, the command line, the tools and the prompt hook."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memark.index.database import Index
from memark.index.entry import Entry
from memark.recall.ranking import Ranking, Scored
from memark.recall.safety import for_model
from memark.store.settings import Settings
from memark.text.query import Query, parse
from memark.text.snippets import Range, cut, hits

_RELATED_SHARE = 0.25
_ENOUGH_EVIDENCE = 1.5


class Hit(NamedTuple):
    entry: Entry
    score: float
    snippet: str
    ranges: list[Range]
    """Where the query's words stand in the snippet, in code points."""
    title_ranges: list[Range]


def search(
    index: Index,
    settings: Settings,
    query: str,
    *,
    where: str = "1",
    values: Sequence[object] = (),
    limit: int = 10,
    prefix: bool = False,
) -> list[Hit]:
    """The best records among those that meet `where`, an SQL condition on `records`.

    With `prefix`, the last word may be unfinished. Secrets are masked in snippets.
    """
    parsed = parse(query, settings.synonyms, prefix=prefix)
    ranking = Ranking(index, parsed, where, values)
    found = ranking.best(limit)
    if not any(_is_related(parsed, ranking, each) for each in found):
        found = []
    scores = {each.key: each.score for each in found}
    return [
        Hit(entry, scores[entry.key], *_snippet(entry, parsed), hits(entry.title, parsed))
        for entry in _best(index, scores, limit)
    ]


def matching(
    index: Index,
    settings: Settings,
    prompt: str,
    *,
    where: str = "1",
    values: Sequence[object] = (),
    limit: int = 10,
) -> list[Entry]:
    """The records that a prompt is clearly about. Nobody asked for them, so doubt leaves one out."""
    parsed = parse(prompt, settings.synonyms)
    ranking = Ranking(index, parsed, where, values)
    clear = [each for each in ranking.best(limit) if _is_clear(parsed, ranking, each)]
    scores = {each.key: each.score for each in clear if each.score >= clear[0].score / 2}
    return _best(index, scores, limit)


def snippet(entry: Entry, query: str, synonyms: Sequence[Sequence[str]] = ()) -> str:
    """The passage of a record that best shows why it was found."""
    return _snippet(entry, parse(query, synonyms))[0]


def _snippet(entry: Entry, query: Query) -> tuple[str, list[Range]]:
    safe = for_model(entry)
    return cut(safe.body or safe.title, query)


def _is_related(query: Query, ranking: Ranking, record: Scored) -> bool:
    return (
        query.share(record.found) >= _RELATED_SHARE
        or _evidence(query, ranking, record) >= _ENOUGH_EVIDENCE
    )


def _is_clear(query: Query, ranking: Ranking, record: Scored) -> bool:
    return query.share(record.found) > 0.5 or _evidence(query, ranking, record) >= _ENOUGH_EVIDENCE


def _evidence(query: Query, ranking: Ranking, record: Scored) -> float:
    """The query's words that a record holds, each counted by its rarity, and more in a title or tag."""
    heading = record.fields.title + record.fields.tags
    worth: dict[int, float] = {}
    for term in record.found:
        value = ranking.rarity(term) * (1.5 if f" {term.tokens[0]} " in heading else 1)
        for slot in term.slots:
            worth[slot] = max(worth.get(slot, 0), value * query.slots[slot])
    return sum(worth.values())


def _best(index: Index, scores: Mapping[int, float], limit: int) -> list[Entry]:
    """Among equals, pinned records come first and then the latest."""
    if not scores or limit <= 0:
        return []
    least = sorted(scores.values(), reverse=True)[:limit][-1]
    keys = [key for key, score in scores.items() if score >= least]
    entries = index.by_keys(keys)
    entries.sort(key=lambda each: (-scores[each.key], -each.pinned, -each.changed, each.id))
    return entries[:limit]
