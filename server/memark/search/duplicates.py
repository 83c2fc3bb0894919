"""Whether the library already says this.

One changed word can be the whole point of a memory, so a duplicate says the same words in the same
order. What is merely similar is a matter for `topics`.
"""

import re
from functools import lru_cache

from memark.index import fulltext
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.text.language import tokens
from memark.text.types import SHELVES

_TELLING_WORDS = 8
"""A body of this many words is the same memory under a title that is worded differently."""
_CANDIDATES = 200
_ARTICLES = ("a", "an", "the")

_Wording = tuple[str, ...]


def duplicate_of(
    index: Index,
    title: str,
    body: str,
    project: str | None,
    *,
    where: str = "1",
    values: tuple[object, ...] = (),
) -> Entry | None:
    """A global memory, or one of that project, that says the same. A live one before a shelved one.

    Case, punctuation, emphasis and word endings make no difference. Logs are not looked at.
    """
    scope = f"NOT hidden AND journal IS NULL AND (project IS NULL OR project = ?) AND ({where})"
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
        # Where many records share the body, those that share the title too must not be crowded out.
        candidates = index.select(
            f"key IN (SELECT rowid FROM terms WHERE terms MATCH ?) AND {scope} ORDER BY title != ? LIMIT ?",
            [rarest, project, *values, title, _CANDIDATES],
        )
    else:
        candidates = index.select(f"title = ? AND {scope}", [title, project, *values])
    heading, text = _wording(title), _wording(body)
    candidates.sort(key=lambda each: ((None, *SHELVES).index(each.shelf), each.created))
    return next((each for each in candidates if _says_the_same(each, heading, text)), None)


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
    return size >= _TELLING_WORDS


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
