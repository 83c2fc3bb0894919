"""A query as weighted terms. Nothing in it is syntax, so any text is a valid query."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from memark.text.language import tokens
from memark.text.language.word_lists import (
    CHINESE_FUNCTION_WORDS,
    ENDINGS,
    FILLER_WORDS,
    STOP_WORDS,
    SYNONYMS,
)
from memark.tuples import NamedTuple

MAX_QUERY_CHARS = 2000
"""Only the start and the end of a longer query are read."""

SYNONYM_WEIGHT = 0.5
_GLUE_WEIGHT = 0.3
_COMPLETION_WEIGHT = 0.7
_NUMBER_WEIGHT = 0.3
"""The weight of a single number of an address or a version. The whole sequence counts in full."""
_MAX_STOP_WORDS = 8
_LONGEST_ENDING = 6

_HASH_CHARS = range(6, 65)
_SHORT_HASH_CHARS = range(7, 13)
_MAX_IDS = 20


class Term(NamedTuple):
    tokens: tuple[str, ...]
    """A record must hold all of these. A token that ends in `*` is a prefix."""
    weight: float
    slots: tuple[int, ...]
    """The query's words that the term matches. A term with none adds to scores but finds nothing."""


class Query(NamedTuple):
    terms: list[Term]
    slots: list[float]
    """The size of each word of the query. A Chinese character counts as half a word."""
    keywords: bool = True
    """True if the query is a list of chosen words, and not a sentence."""
    id_prefixes: tuple[str, ...] = ()
    """What may be the id of a memory, or the start of one."""
    phrase: tuple[str, ...] = ()
    """The query's words, if all are stop words. The index has those only for titles."""

    def share(self, found: Iterable[Term]) -> float:
        """How much of the query these terms match, from 0 to 1."""
        answered = {slot for term in found for slot in term.slots}
        return sum(self.slots[slot] for slot in answered) / (sum(self.slots) or 1)


def parse(
    text: str, synonyms: Sequence[Sequence[str]] = (), *, prefix: bool = False, literal: bool = True
) -> Query:
    """`synonyms` add to the built-in groups. With `prefix`, the last word may be unfinished.

    With `literal`, a query that has nothing but stop words looks for those.
    """
    if len(text) > MAX_QUERY_CHARS:
        text = f"{text[: MAX_QUERY_CHARS // 2]} {text[-MAX_QUERY_CHARS // 2 :]}"
    query = Query([], [])
    words = tokens.words(text)
    for word in words:
        if tokens.is_unspaced(word):
            _add_run(query, tokens.fold(word))
        else:
            _add_word(query, word)
    _add_number_sequences(query, text)
    unfinished = prefix and bool(words) and text.endswith(words[-1])
    phrase: tuple[str, ...] = ()
    # A lone stop word that is still being typed, like `the`, is taken as the start of another word.
    if literal and not query.slots and not (unfinished and len(words) == 1 and text.isascii()):
        query = _literal(words)
        if all(map(tokens.stop_word, words)):
            phrase = tuple(map(tokens.fold, words[:_MAX_STOP_WORDS]))
    if unfinished:
        _add_completions(query, words[-1])
    query.terms.extend(_synonyms(query, synonyms))
    merged: dict[tuple[str, ...], Term] = {}
    for term in query.terms:
        known = merged.get(term.tokens, term)
        slots = tuple({*known.slots, *term.slots})
        merged[term.tokens] = Term(term.tokens, max(known.weight, term.weight), slots)
    return Query(
        list(merged.values()),
        query.slots,
        all(map(_is_keyword, words)),
        _id_prefixes(words),
        phrase,
    )


def parse_prompt(text: str, synonyms: Sequence[Sequence[str]] = ()) -> Query:
    """A prompt as a query. "Thanks, go on" and "do it" are not about anything."""
    query = parse(text, synonyms, literal=False)
    chatter = {word if tokens.is_unspaced(word) else tokens.stem(word) for word in FILLER_WORDS}
    idle = {slot for term in query.terms if term.tokens[0] in chatter for slot in term.slots}
    return Query(
        [term for term in query.terms if term.slots and not idle.issuperset(term.slots)],
        [0 if slot in idle else size for slot, size in enumerate(query.slots)],
    )


def _is_keyword(word: str) -> bool:
    return len(word) <= 3 if tokens.is_unspaced(word) else not tokens.stop_word(word)


def _add_word(query: Query, word: str) -> None:
    if not (whole := tokens.word_terms(word)):
        return
    pieces = [tokens.stem(part) for part in tokens.parts(word) if part not in STOP_WORDS]
    slots = _new_slots(query, len(pieces) or 1, 1)
    query.terms.append(Term(whole[:1], 1, slots))
    query.terms.extend(
        Term((piece,), 1, (slot,)) for piece, slot in zip(pieces, slots, strict=False) if piece
    )
    if _is_hash(last := tokens.parts(word)[-1]):
        # Either the query or the record may have the shortened form of a commit hash.
        shorter = [tokens.stem(last[:size]) for size in _SHORT_HASH_CHARS if size < len(last)]
        forms = (last + "*", *shorter)
        query.terms.extend(Term((form,), _COMPLETION_WEIGHT, slots[-1:]) for form in forms)


def _is_hash(word: str) -> bool:
    return len(word) in _HASH_CHARS and not word.strip("0123456789abcdef")


def _id_prefixes(words: list[str]) -> tuple[str, ...]:
    prefixes: list[str] = []
    for word in dict.fromkeys(map(str.lower, words)):
        if word.startswith(("mem_", "blk_")) and word[4:]:
            prefixes.append(word)
        elif _is_hash(word):
            prefixes += [f"mem_{word}", f"blk_{word}"]
    return tuple(prefixes[:_MAX_IDS])


def _add_number_sequences(query: Query, text: str) -> None:
    """Make `10.0.12.7` count as a whole, since `10.7.12.0` has the same numbers."""
    for numbers in tokens.number_sequences(text):
        slots: set[int] = set()
        for at, term in enumerate(query.terms):
            if term.tokens[0] in numbers:
                query.terms[at] = term._replace(weight=_NUMBER_WEIGHT)
                slots.update(term.slots)
        query.terms.extend(
            Term((token,), 1, tuple(slots)) for token in tokens.sequence_terms(numbers)
        )


def _add_run(query: Query, run: str) -> None:
    """Add a run of an unspaced script, such as Chinese.

    Pairs of characters find records. Single characters, and pairs that include a function word
    (`CHINESE_FUNCTION_WORDS`), only affect the ranking.
    """
    bare = "".join(" " if "\u3041" <= letter <= "\u309a" else letter for letter in run)
    for glue in CHINESE_FUNCTION_WORDS:
        bare = bare.replace(glue, " " * len(glue))
    slots = [() if letter == " " else _new_slots(query, 1, 0.5) for letter in bare]
    for at, character in enumerate(run):
        alone = len(bare[max(at - 1, 0) : at + 2].strip()) == 1
        if slots[at]:
            query.terms.append(Term((character,), 1, slots[at] if alone else ()))
        if len(pair := run[at : at + 2]) == 2:
            whole = slots[at] and slots[at + 1]
            answers = slots[at] + slots[at + 1] if whole else ()
            query.terms.append(Term((pair,), 1 if whole else _GLUE_WEIGHT, answers))


def _add_completions(query: Query, word: str) -> None:
    if tokens.is_unspaced(word) or not (pieces := tokens.parts(word)):
        return
    typed = pieces[-1].replace("'", "")[: tokens.MAX_WORD_CHARS]
    if not typed:
        return
    has_slot = query.slots and pieces[-1] not in STOP_WORDS
    slots = (len(query.slots) - 1,) if has_slot else _new_slots(query, 1, 1)
    # The index holds `deploy`, which does not start with `deploym`.
    rests = {ending[at:] for ending in ENDINGS.split() for at in range(len(ending))}
    stems = {tokens.stem(typed + rest) for rest in rests} if len(typed) > 3 else ()
    if not typed.isascii():  # no list of endings is kept for other languages
        stems = {typed[:size] for size in range(max(3, len(typed) - _LONGEST_ENDING), len(typed))}
    shorter = sorted(stem for stem in stems if not stem.startswith(typed))
    query.terms.extend(
        Term((token,), _COMPLETION_WEIGHT, slots) for token in (typed + "*", *shorter)
    )


def _literal(words: list[str]) -> Query:
    """A query made only of stop words and function words finds the records that hold all of them."""
    needed = tuple(
        dict.fromkeys(
            term
            for word in words[:_MAX_STOP_WORDS]
            for term in (_phrase(word) or [tokens.stop_word(word)])
            if term
        )
    )
    return Query([Term(needed, 1, (0,))], [1]) if needed else Query([], [])


def _synonyms(query: Query, own: Sequence[Sequence[str]]) -> list[Term]:
    slots: dict[str, tuple[int, ...]] = {}
    for term in query.terms:
        slots[term.tokens[0]] = slots.get(term.tokens[0], ()) + term.slots
    # Most built-in groups are ruled out by their first letters, which saves stemming them.
    by_start = _groups_by_start()
    likely = dict.fromkeys(group for term in slots for group in by_start.get(term[:3], ()))
    found = []
    for group in (*likely, *own):
        phrases = [_phrase(phrase) for phrase in group]
        said = [phrase for phrase in phrases if phrase and all(token in slots for token in phrase)]
        if said:
            answers = tuple({slot for phrase in said for token in phrase for slot in slots[token]})
            answers = answers or _new_slots(query, 1, 1)
            found += [
                Term(phrase, SYNONYM_WEIGHT, answers)
                for phrase in phrases
                if phrase and phrase not in said
            ]
    return found


@cache
def _groups_by_start() -> dict[str, list[tuple[str, ...]]]:
    found: dict[str, list[tuple[str, ...]]] = {}
    for group in (tuple(line.split(",")) for line in SYNONYMS):
        for phrase in group:
            found.setdefault(phrase[: 3 if phrase.isascii() else 2], []).append(group)
    return found


@lru_cache(maxsize=4096)
def _phrase(text: str) -> tuple[str, ...]:
    return tuple(_needed(text))


def _needed(text: str) -> Iterator[str]:
    for word in tokens.words(text):
        found = tokens.word_terms(word)
        if tokens.is_unspaced(word):
            yield from [term for term in found if len(term) == 2] or found
        else:
            yield from found[:1]


def _new_slots(query: Query, count: int, size: float) -> tuple[int, ...]:
    query.slots.extend([size] * count)
    return tuple(range(len(query.slots) - count, len(query.slots)))
