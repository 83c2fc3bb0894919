"""Forgiving a typo: a word that no record holds also finds the words that are one slip away."""

from collections.abc import Iterator
from string import ascii_lowercase

from memark.index import fulltext
from memark.index.connection import Index
from memark.search.query import Query, Term
from memark.text.language import tokens

_WEIGHT = 0.5
_LETTERS = range(4, 25)
_MAX_WORDS = 4
_NEAR_TERMS = 3
"""The commonest near word may be only in records that the search leaves out, so a few are tried."""


def with_near_words(index: Index, query: Query, text: str) -> Query:
    """Add the near words of the query's unknown words.

    A sentence is full of correct words that no memory holds, so it is corrected only when none of
    its words is known.
    """
    known = fulltext.frequencies(index.db, (token for term in query.terms for token in term.tokens))
    answered = {
        slot for term in query.terms if known.keys() >= set(term.tokens) for slot in term.slots
    }
    if answered and not query.keywords:
        return query
    unknown = {term.tokens: term.slots for term in query.terms if answered.isdisjoint(term.slots)}
    suspects = [
        (word, slots)
        for word in dict.fromkeys(tokens.words(text.lower()))
        if word.isascii() and word.isalpha() and len(word) in _LETTERS
        if (slots := unknown.get(tokens.word_terms(word)[:1]))
    ]
    terms = {term.tokens: term for term in query.terms}
    for word, slots in suspects[:_MAX_WORDS]:
        stems = {tokens.stem(variant) for variant in _one_slip_away(word)}
        counts = fulltext.frequencies(index.db, (stem for stem in stems if len(stem) in _LETTERS))
        for near in sorted(counts, key=lambda stem: (-counts[stem], stem))[:_NEAR_TERMS]:
            terms.setdefault((near,), Term((near,), _WEIGHT, slots))
    return query._replace(terms=list(terms.values()))


def _one_slip_away(word: str) -> Iterator[str]:
    """Swap two letters, or drop, add or replace one. The first letter is taken to be right.

    The shortest words are only swapped, since any other slip in one tends to spell another word.
    """
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:2] + after[:1] + after[2:]
        if len(word) > _LETTERS.start:
            yield before + after[1:]
            for letter in ascii_lowercase:
                yield before + letter + after
                yield before + letter + after[1:]
