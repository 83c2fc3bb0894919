"""A text's words in order, for comparisons in which one changed word matters."""

import re
from functools import lru_cache

from memark.text.language import tokens

_ARTICLES = ("a", "an", "the")

Wording = tuple[str, ...]


@lru_cache(maxsize=2048)
def wording(text: str) -> Wording:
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
