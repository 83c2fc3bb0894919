"""Whether a record is about a sentence, or only shares a word with it.

The answer depends on the two texts alone. A rule that used the words' rarity in the library would
lose a match as the library grows, and would know nothing about words in a small one.
"""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from math import sqrt

from memark.search.bm25 import Scored
from memark.search.query import Query
from memark.text.language import tokens
from memark.text.language.word_lists import FILLER_WORDS, GENERAL_WORDS
from memark.tuples import NamedTuple

_GENERAL_WEIGHT = 0.4

_RELATED_SHARE, _RELATED_EVIDENCE = 0.4, 0.55
_CHANCE_PER_WORD, _CHANCE_WORDS = 0.14, 12
"""The longer a query, the more of it some record holds by chance."""

_BODY_WEIGHT, _SHORT_BODY_TERMS = 0.75, 40
"""A word counts less in a body than in a title, and less again in a body longer than this."""
_PAIR_BONUS = 0.4
_TITLE_EXPONENT = 0.15
_WHOLE_TITLE_SCORE = 1.0


class Overlap(NamedTuple):
    """What a record has in common with a prompt."""

    score: float
    """About 1 for a record that the prompt is clearly about. It is 0 if too few words are shared."""
    terms: tuple[str, ...]
    """The prompt's terms that the record holds."""


class _Word(NamedTuple):
    term: str
    size: float
    is_general: bool
    position: int
    """Tells apart the characters of an unspaced script, since two of them share each term."""

    @property
    def weight(self) -> float:
        return self.size * (_GENERAL_WEIGHT if self.is_general else 1)


class Subject:
    """The words of one query. A word that is repeated counts once."""

    def __init__(self, query: Query) -> None:
        self._query = query
        terms: dict[int, str] = {}
        general: set[int] = set()
        # A slot is named by its last term: a typed one, and an identifier's piece, not the whole.
        for term in sorted(query.terms, key=lambda term: (term.weight, -len(term.slots))):
            token = term.tokens[0]
            if tokens.is_unspaced(token) and token in _general_terms() and term.weight == 1:
                general.update(term.slots)
            for slot in term.slots:
                terms[slot] = token
        self._words = {
            slot: _Word(
                terms[slot], size, slot in general or _is_general(terms[slot]), slot * (size < 1)
            )
            for slot, size in enumerate(query.slots)
            if size and slot in terms
        }
        self._weight = _total(self._words.values())

    def is_related(self, record: Scored) -> bool:
        """Whether a record may answer a search. It must hold more words than chance would give."""
        if self._query.share(record.parts) >= _RELATED_SHARE:
            return True
        in_heading, in_body = self._shared(record)
        evidence = 1.5 * _total(in_heading) + _evidence(in_body)
        chance = _CHANCE_PER_WORD * min(sum(self._query.slots), _CHANCE_WORDS)
        return evidence - chance >= _RELATED_EVIDENCE

    def overlap(self, record: Scored) -> Overlap:
        """The weight of the shared words, against the lengths of the prompt and of the title."""
        in_heading, in_body = self._shared(record)
        shared = in_heading | in_body
        terms = tuple(dict.fromkeys(word.term for word in self._words.values() if word in shared))
        title = [term for term in record.fields.title.split() if term[0] != "_"]
        title_weight = sum(map(_title_weight, set(title)))
        if not self._is_enough(shared, _total(in_heading) / (title_weight or 1)):
            return Overlap(0, terms)
        body_terms = len(set(record.fields.body.split()))
        body_weight = _BODY_WEIGHT * min(1, sqrt(_SHORT_BODY_TERMS / (body_terms or 1)))
        pairs = set(pairwise(title))
        in_order = {
            (first, second)
            for first, second in pairwise(self._words.values())
            if (first.term, second.term) in pairs
        }
        evidence = (
            _evidence(in_heading)
            + _evidence(in_body) * body_weight
            + sum(min(first.weight, second.weight) for first, second in in_order) * _PAIR_BONUS
        )
        score = evidence / sqrt(self._weight) / (1 + title_weight) ** _TITLE_EXPONENT
        if title_weight >= 2 and self._says(title):
            score = max(score, _WHOLE_TITLE_SCORE)
        return Overlap(score, terms)

    def _shared(self, record: Scored) -> tuple[dict[_Word, float], dict[_Word, float]]:
        """The words in the title or tags, and those only in the body. A synonym counts by half."""
        heading = record.fields.title + record.fields.tags
        in_heading: dict[_Word, float] = {}
        in_body: dict[_Word, float] = {}
        for term in record.parts:
            found = in_heading if f" {term.tokens[0]} " in heading else in_body
            for word in filter(None, map(self._words.get, term.slots)):
                found[word] = max(found.get(word, 0), term.weight)
        return in_heading, {word: in_body[word] for word in in_body if word not in in_heading}

    def _is_enough(self, shared: Iterable[_Word], share_of_title: float) -> bool:
        """Two words, of which one is not general. One word must be the whole subject of both."""
        counted = [word for word in shared if not _is_label(word.term)]
        specific = [word for word in counted if not word.is_general]
        if not specific:
            return False
        if sum(word.size for word in counted) >= 2:
            return True
        return share_of_title >= 0.5 and _total(specific) >= self._weight / 2

    def _says(self, title: list[str]) -> bool:
        """Whether the prompt has the whole title in it. Then its length does not matter."""
        if any(map(tokens.is_unspaced, title)):
            pairs = {term for term in title if len(term) > 1}
            return bool(pairs) and pairs <= {term.tokens[0] for term in self._query.terms}
        said = " ".join(word.term for word in self._words.values())
        return f" {' '.join(title)} " in f" {said} "


def _evidence(shared: dict[_Word, float]) -> float:
    return sum(word.weight * share for word, share in shared.items())


def _total(words: Iterable[_Word]) -> float:
    return sum(word.weight for word in set(words))


def _title_weight(term: str) -> float:
    if tokens.is_unspaced(term):  # such a title has a term for each character and for each pair
        return 0.5 if len(term) == 1 else 0
    return _GENERAL_WEIGHT if _is_general(term) else 1


def _is_general(term: str) -> bool:
    return term in _general_terms() or term.isdigit() or _is_label(term)


def _is_label(term: str) -> bool:
    """Whether a term may only point to an item of a list, as in "option B" or "fix 2 and 3"."""
    return term.isascii() and len(term) <= (2 if term.isdigit() else 1)


@cache
def _general_terms() -> frozenset[str]:
    return frozenset(
        word if tokens.is_unspaced(word) else tokens.stem(word)
        for word in (*GENERAL_WORDS, *FILLER_WORDS)
    )
