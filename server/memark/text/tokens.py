"""Text as the terms that it is found by. Records and queries go through the same steps.

The hook imports this on every prompt, so what only other scripts need is set up on first use.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from operator import add

from Stemmer import Stemmer

from memark.text.word_lists import IRREGULAR, STOP_WORDS

MAX_WORD_CHARS = 64

_ENDING = r"(?:\+\+|#(?!\w))?"
_ASCII_WORD = re.compile(rf"\w+(?:'\w+)?{_ENDING}", re.A)
_UNSPACED = (
    "\u0e01-\u0eff\u1100-\u11ff\u3005-\u3007\u3041-\u309a\u30a1-\u30fa\u30fc\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'") | dict.fromkeys(
    (*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x64B, 0x660))
)


def terms(text: str, *, stop_words: bool = False) -> list[str]:
    """All terms of a text, repeats included. Unspaced scripts give characters and their pairs."""
    words = _pattern(text).findall(text)
    found = chain.from_iterable(map(_known_terms if text.isascii() else word_terms, words))
    if stop_words:
        return [*found, *(plain for word in words if (plain := stop_word(word)))]
    return list(found)


def words(text: str) -> Iterator[re.Match[str]]:
    """Each word, or run of a script that is written without spaces."""
    return _pattern(text).finditer(text)


def word_terms(word: str) -> tuple[str, ...]:
    if is_unspaced(word):
        run = fold(word)
        return (*run, *map(add, run, run[1:]))
    return _known_terms(word)


def is_unspaced(word: str) -> bool:
    """Whether a word or a term is Chinese, Japanese, Korean, Thai or Lao."""
    first = word[0]
    return first >= "\u0e01" and (
        first <= "\u0eff"
        or "\u1100" <= first <= "\u11ff"
        or "\u3005" <= first <= "\ud7a3"
        or "\uf900" <= first <= "\ufaff"
        or "\uff66" <= first <= "\uff9f"
        or first >= "\U00020000"
    )


def fold(text: str) -> str:
    """Without case, accents, or the difference between wide and narrow forms."""
    if text.isascii():
        return text.lower()
    if is_unspaced(text):
        return unicodedata.normalize("NFKC", text)
    bare = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(each for each in bare if each.isalnum() or each in "'+#_" or each > "\u08ff")


def stem(word: str) -> str:
    """The term of a folded word."""
    # A stemmer cannot be shared between threads, and costs next to nothing to make.
    root: str = Stemmer("english", 0).stemWord(IRREGULAR.get(word, word))
    return root.replace("'", "").replace("_", "")[:MAX_WORD_CHARS]


def stop_word(word: str) -> str | None:
    """The term of a word that says nothing by itself. None for any other word."""
    folded = fold(word)
    return "_" + folded.replace("'", "") if folded in STOP_WORDS else None


def parts(word: str) -> list[str]:
    """The folded pieces of `snake_case`, `camelCase` or `HTTPServer`."""
    if "_" not in word and (word[1:].islower() or word.isupper() or word.isdigit()):
        return [fold(word)]
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", word)
    return [fold(piece) for piece in spaced.split("_") if piece]


@lru_cache(maxsize=1 << 16)
def _known_terms(word: str) -> tuple[str, ...]:
    """The whole word first, then the pieces of an identifier, then `python` for `python3`."""
    pieces = parts(word[: 2 * MAX_WORD_CHARS])
    whole = "".join(pieces)
    name = whole.rstrip("0123456789")
    spellings = dict.fromkeys([whole, *pieces, name if len(name) > 2 and name.isalpha() else ""])
    return tuple(filter(None, (stem(each) for each in spellings if each not in STOP_WORDS)))


def _pattern(text: str) -> re.Pattern[str]:
    return _ASCII_WORD if text.isascii() else _any_word()


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile(
        rf"[{_UNSPACED}]+|(?:(?![{_UNSPACED}])[\w{_MARKS}]|(?<=[a-zA-Z])['’](?=[a-zA-Z]))+{_ENDING}"
    )
