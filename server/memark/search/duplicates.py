"""Finding a memory that already says the same as a new text.

One changed word can be the whole point of a memory, so a duplicate says the same words in the same
order. `topics` deals with memories that are only similar.
"""

import re
from functools import lru_cache

from memark.index import filters, fulltext, queries
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.text.language import tokens
from memark.text.types import SHELVES

_LONG_BODY_WORDS = 8
"""Two memories with the same body of this many words are duplicates, whatever their titles."""
_CANDIDATES = 200
_ARTICLES = ("a", "an", "the")

_Wording = tuple[str, ...]


def duplicate_of(
    index: Index,
    title: str,
    body: str,
    project: str | None,
    where: Filter = filters.EVERYTHING,
) -> Entry | None:
    """A memory that says the same, and is global or in `project`. A live one is preferred.

    Case, punctuation, emphasis and word endings make no difference. Daily logs are not searched.
    """
    scope = filters.UNSHADOWED & filters.having(journal=None) & filters.in_scope(project) & where
    wanted = {
        term
        for word in tokens.words(body) or tokens.words(title)
        for term in tokens.word_terms(word)[:1]
    }
    known = fulltext.frequencies(index.db, wanted)
    if len(known) < len(wanted):
        return None
    if wanted:
        rarest = fulltext.all_of(sorted(known, key=known.__getitem__)[:8])
        # If many records share the body, those that also share the title must not be cut off.
        candidates = queries.title_first(
            index, fulltext.matching(rarest) & scope, title, _CANDIDATES
        )
    else:
        candidates = index.select(filters.having(title=title) & scope)
    heading, text = _wording(title), _wording(body)
    candidates.sort(key=lambda entry: ((None, *SHELVES).index(entry.shelf), entry.created))
    return next((entry for entry in candidates if _says_the_same(entry, heading, text)), None)


def _says_the_same(entry: Entry, title: _Wording, body: _Wording) -> bool:
    its_title, its_body = _wording(entry.title), _wording(entry.body)
    if title + body == _wording(entry.text) or (title, body) == (its_title, its_body):
        return True
    if not body or body != its_body:
        return False
    if set(title) <= {*its_title, *its_body}:
        return True
    if set(title) & set(its_title) and not set(its_title) <= {*title, *body}:
        return False  # one word was swapped, as between "Staging tests" and "Production tests"
    size = sum(0.5 if tokens.is_unspaced(word) else 1 for word in body if word)
    return size >= _LONG_BODY_WORDS


@lru_cache(maxsize=2048)
def _wording(text: str) -> _Wording:
    """Words in order, stop words included, with the signs and symbols that carry meaning."""
    found: list[str] = []
    end = 0
    for start, until in tokens.spans(text):
        found += _signs(text[end:start])
        word, end = tokens.fold(text[start:until]), until
        if tokens.is_unspaced(text[start]):
            found += word
        elif word not in _ARTICLES:
            found.append(tokens.stem(word))
    return (*found, *_signs(text[end:]))


def _signs(gap: str) -> list[str]:
    return re.findall(r"!=|[<>=+%$~^&|/\u2190-\u2bff\U0001f000-\U0001faff]|(?<=\s)-+$", gap)
