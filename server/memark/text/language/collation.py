"""Sorting titles by their spelling in Latin letters, so that Chinese titles sort by pinyin."""

import re

from anyascii import anyascii

_LEADING_MARKS = re.compile(r"^[\W_]+")
_NUMBER = re.compile(r"[0-9]+")
_IDEOGRAPH = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")


def sort_key(title: str) -> str:
    """Case, accents and leading punctuation do not count, and 2 comes before 10."""
    key = _LEADING_MARKS.sub("", title) or title
    if not key.isascii():
        key = "".join(map(_spelled, key))
    return _NUMBER.sub(lambda number: number[0].zfill(20), key.lower())


def _spelled(character: str) -> str:
    # The separator sorts xi-an before xian, and the ideograph itself keeps equal ones together.
    return anyascii(character) + (f"\1{character}" if _IDEOGRAPH.match(character) else "")
