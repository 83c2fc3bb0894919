"""Turning text into search terms. Records and queries go through the same steps."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import chain, compress, repeat
from operator import add

from memark.text.language.word_lists import CONTRACTIONS, ELISIONS, IRREGULAR, STOP_WORDS

try:
    from Stemmer import Stemmer

    _stemmer = partial(Stemmer, maxCacheSize=0)
except ImportError:  # the same algorithms, for a Python that PyStemmer has no wheel for
    from snowballstemmer import stemmer as _stemmer  # type: ignore[no-redef]

MAX_WORD_CHARS = 64

_WORD = re.compile(r"\w+(?:'\w+)?(?:\+\+|#(?!\w))?|\x80+", re.A)
_NUMBER_SEQUENCE = re.compile(r"[0-9][0-9]{0,9}+(?:[.:/-][0-9]{1,10}+){1,7}")
"""A single leading digit lets `re` skip quickly over text without digits."""
_STEMMERS = (
    ("\u0370", "\u03ff", "greek"),
    ("\u0400", "\u052f", "russian"),
    ("\u0530", "\u058f", "armenian"),
    ("\u0600", "\u06ff", "arabic"),
    ("\u0900", "\u097f", "hindi"),
    ("\u0b80", "\u0bff", "tamil"),
)
"""The first and last character of each script that has its own Snowball stemmer."""
_PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'") | dict.fromkeys(
    (*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x64B, 0x660))
)


def terms(text: str, *, stop_words: bool = False) -> list[str]:
    """All terms of a text, repeats included. A script without spaces gives characters and pairs."""
    all_words = words(text)
    found = list(chain.from_iterable(map(word_terms, all_words)))
    for numbers in number_sequences(text):
        found += sequence_terms(numbers)
    if stop_words:
        found += filter(None, map(stop_word, all_words))
    return found


def number_sequences(text: str) -> list[list[str]]:
    """The numbers of each IP address, version, date or time in a text."""
    return [re.split(r"\D", sequence) for sequence in _NUMBER_SEQUENCE.findall(text)]


def sequence_terms(numbers: list[str]) -> list[str]:
    """The terms that keep the order of a sequence: `1.2.3` gives one for `1.2` and one for all."""
    return ["_" + "#".join(numbers[:end]) for end in range(2, len(numbers) + 1)]


def words(text: str) -> list[str]:
    """Each word, or run of a script that is written without spaces."""
    return _WORD.findall(text) if text.isascii() else [text[a:b] for a, b in spans(text)]


def spans(text: str) -> list[tuple[int, int]]:
    """Where each of the `words` starts and ends."""
    shape = text if text.isascii() else text.translate(_SHAPES)
    return [match.span() for match in _WORD.finditer(shape)]


def word_terms(word: str) -> tuple[str, ...]:
    if not word.isascii() and is_unspaced(word):
        run = fold(word)
        return (*run, *map(add, run, run[1:]))
    return _cached_terms(word)


def may_start_with(all_words: Iterable[str], starts: tuple[str, ...]) -> set[str]:
    """The words that may have a term that starts with one of these. The others need no stemming."""
    distinct = set(all_words)
    plain = set(filter(str.isascii, filter(str.isalpha, filter(str.islower, distinct))))
    starts += tuple(f"{start[:1]}y" for start in starts)  # the stem of `dying` is `die`
    alike = compress(plain, map(str.startswith, plain, repeat(starts)))
    return (distinct - plain).union(alike, IRREGULAR.keys() & plain)


def is_unspaced(word: str) -> bool:
    """Whether a word or a term is Chinese, Japanese, Korean, Thai or Lao."""
    first = word[0]
    return first >= "\u0e01" and (
        first <= "\u0eff"
        or "\u1100" <= first <= "\u11ff"
        or "\u3005" <= first <= "\u9fff"
        or "\uac00" <= first <= "\ud7a3"
        or "\uf900" <= first <= "\ufaff"
        or "\uff66" <= first <= "\uff9f"
        or "\U00020000" <= first <= "\U0003ffff"
    )


def fold(text: str) -> str:
    """Remove case, accents, and the difference between wide and narrow forms."""
    if text.isascii():
        return text.lower()
    if is_unspaced(text):
        return unicodedata.normalize("NFKC", text).replace(" ", "")
    # The Russian stemmer needs й, which would otherwise lose its breve like an accent.
    bare = unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й")
    bare = bare.translate(_PLAIN_LETTERS)
    return "".join(char for char in bare if char.isalnum() or char in "'+#_" or not char.isascii())


def stem(word: str) -> str:
    """The term of a folded word. Its script chooses the stemmer, and the default is English."""
    language = "english"
    if not word.isascii():
        language = next((name for low, high, name in _STEMMERS if low <= word[0] <= high), language)
        word = unicodedata.normalize("NFC", word)
    # A stemmer cannot be shared between threads, and is cheap to create.
    root: str = _stemmer(language).stemWord(IRREGULAR.get(word, word)) or word
    return root.replace("'", "").replace("_", "")[:MAX_WORD_CHARS]


@lru_cache(maxsize=1 << 14)
def stop_word(word: str) -> str | None:
    """The term of a stop word, or None for any other word."""
    folded = fold(word)
    return "_" + folded.replace("'", "") if folded in STOP_WORDS else None


def parts(word: str) -> list[str]:
    """The folded pieces of `snake_case`, `camelCase`, `HTTPServer` or `O'Brien`.

    An elided word, like the article in `l'eau`, is dropped.
    """
    if "'" in word or "’" in word:
        head, _, tail = word.replace("’", "'").partition("'")
        if tail.lower() not in CONTRACTIONS:
            word = tail if head.lower() in ELISIONS else f"{head}_{tail}"
    if "_" not in word and (word[1:].islower() or word.isupper() or word.isdigit()):
        return [fold(word)]
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", word)
    return [fold(piece) for piece in spaced.split("_") if piece]


@lru_cache(maxsize=1 << 16)
def _cached_terms(word: str) -> tuple[str, ...]:
    """The whole word first, then the pieces of an identifier, then `python` for `python3`."""
    pieces = parts(word[: 2 * MAX_WORD_CHARS])
    whole = "".join(pieces)
    name = whole.rstrip("0123456789")
    spellings = dict.fromkeys([whole, *pieces, name if len(name) > 2 and name.isalpha() else ""])
    return tuple(filter(None, (stem(form) for form in spellings if form not in STOP_WORDS)))


class _Shapes(dict[int, str]):
    """Maps each character to an ASCII one of its class. A Unicode pattern compiles too slowly for the hook."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isascii() or character == "’":
            shape = character.replace("’", "'")
        elif unicodedata.category(character)[0] not in "LMN" or "\ufe00" <= character <= "\ufe0f":
            shape = " "
        else:
            shape = "\x80" if is_unspaced(character) else "a"
        self[code] = shape
        return shape


_SHAPES = _Shapes()
