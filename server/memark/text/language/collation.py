"""The order of titles: by their sound in Latin letters, so Chinese ones go by pinyin."""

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
    # An ideograph ends its syllable, so xi-an stands before xian, and equal ones stay together.
    return anyascii(character) + (f"\1{character}" if _IDEOGRAPH.match(character) else "")
