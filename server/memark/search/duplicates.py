"""Finding a memory that already says the same as a new text.

One changed word can be the whole point of a memory, so a duplicate says the same words in the same
order. `topics` deals with memories that are only similar.
"""

from memark.index import filters, fulltext, queries
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.text.language import tokens
from memark.text.language.wording import Wording, wording
from memark.text.types import SHELVES

_LONG_BODY_WORDS = 8
"""Two memories with the same body of this many words are duplicates, whatever their titles."""
_CANDIDATES = 200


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
    heading, text = wording(title), wording(body)
    candidates.sort(key=lambda entry: ((None, *SHELVES).index(entry.shelf), entry.created))
    return next((entry for entry in candidates if _says_the_same(entry, heading, text)), None)


def _says_the_same(entry: Entry, title: Wording, body: Wording) -> bool:
    its_title, its_body = wording(entry.title), wording(entry.body)
    if title + body == wording(entry.text) or (title, body) == (its_title, its_body):
        return True
    if not body or body != its_body:
        return False
    if set(title) <= {*its_title, *its_body}:
        return True
    if set(title) & set(its_title) and not set(its_title) <= {*title, *body}:
        return False  # one word was swapped, as between "Staging tests" and "Production tests"
    size = sum(0.5 if tokens.is_unspaced(word) else 1 for word in body if word)
    return size >= _LONG_BODY_WORDS
