"""The records that a prompt is clearly about. Nobody asked for them, so weak matches are left out."""

from collections.abc import Iterable
from math import sqrt
from typing import Literal

from memark.index.connection import Index
from memark.index.filters import EVERYTHING, Filter
from memark.search.bm25 import Ranking, Scored
from memark.search.query import parse_prompt
from memark.search.relevance import Overlap, Subject
from memark.store.settings import Settings
from memark.text.language import tokens
from memark.tuples import NamedTuple

MAX_MATCHES = 5
CLEAR_SCORE = 0.72
"""Some record must overlap with the prompt this much, or the prompt brings nothing."""
_RUNNER_UP_SCORE = 0.75 * CLEAR_SCORE
_RUNNER_UP_SHARE = 0.6
"""A further match must rank this close to the best, so a clear winner comes alone."""
_CANDIDATES = 10

Verdict = Literal["match", "no-words", "few-words", "weak", "outranked"]


class Judged(NamedTuple):
    key: int
    verdict: Verdict
    score: float
    words: tuple[str, ...]
    """The prompt's words that the record shares, as they were typed."""


def judge(
    index: Index,
    settings: Settings,
    prompt: str,
    *,
    where: Filter = EVERYTHING,
    also: Iterable[int] = (),
) -> list[Judged]:
    """The records nearest to the prompt, best first, and then those with the keys `also`."""
    query = parse_prompt(prompt, settings.synonyms)
    ranking, subject = Ranking(index, query, where), Subject(query)
    found = [(record, subject.overlap(record)) for record in ranking.best(_CANDIDATES)]
    found.sort(key=lambda pair: (-_rank(*pair), -pair[0].key))
    is_clear = any(overlap.score >= CLEAR_SCORE for _, overlap in found)
    least = _RUNNER_UP_SCORE if is_clear else CLEAR_SCORE
    strong = [pair for pair in found if pair[1].score >= least][:MAX_MATCHES]
    matches = {
        pair[0].key for pair in strong if _rank(*pair) >= _RUNNER_UP_SHARE * _rank(*strong[0])
    }
    others = ranking.score(list(set(also) - {record.key for record, _ in found}))
    found += [(record, subject.overlap(record)) for record in others.values()]

    def verdict(record: Scored, overlap: Overlap) -> Verdict:
        if record.key in matches:
            return "match"
        if not overlap.score:
            return "few-words" if overlap.terms else "no-words"
        return "outranked" if overlap.score >= least else "weak"

    typed = _typed_words(prompt) if found else {}
    return [
        Judged(
            record.key,
            verdict(record, overlap),
            overlap.score,
            tuple(dict.fromkeys(typed.get(term, term) for term in overlap.terms)),
        )
        for record, overlap in found
    ]


def _rank(record: Scored, overlap: Overlap) -> float:
    """BM25 knows which words are rare here, and the overlap knows which are in the title."""
    return record.score * sqrt(overlap.score)


def _typed_words(prompt: str) -> dict[str, str]:
    """The word of the prompt that each term comes from."""
    return {
        term: word
        for word in reversed(tokens.words(prompt))
        if not tokens.is_unspaced(word)
        for term in tokens.word_terms(word)
    }
