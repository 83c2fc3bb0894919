"""Whether two memories that use similar words are really versions of one statement.

Shared words alone are weak evidence. Sections of one document share its title, unrelated notes share
stock sentences, and "staging database port" shares most of its words with "production database port".
"""

import re
from typing import Literal

from memark.index.entry import Entry
from memark.index.similarity import BODY_OVERLAP, BODY_WORDS, CALENDAR, overlaps
from memark.text.language import tokens
from memark.text.language.wording import Wording, wording
from memark.text.types import is_document

Evidence = Literal["title", "body"]

_BRIEF_WORDS = 20
_RESTATED_OVERLAP = 0.5
_CONTEXT_WORDS = 3
_VALUE_WORDS = 3
_SAME_SUBJECT = re.compile(
    r"\b(?:our|my|now|current|latest|revised|updated|changed|choice|number)\b"
    r"|调整|更新|变更|最新|当前|现在",
    re.I,
)
"""Words that a title can gain without being about something else."""
_BEFORE_VALUE = frozenset(["is", "are", "use", "with", "via", "=", "用", "为", "是"])
_BEFORE_TIME = frozenset(["on", "at", "everi", "在"])
_SENTENCE_END = re.compile(r"[.!?;]\s+|[。！？；\n]")


def evidence(one: Entry, other: Entry) -> Evidence | None:
    """What shows that the later memory replaces the earlier one, or None if nothing does."""
    if _is_imported_section(one) and _is_imported_section(other):
        return None  # each follows its own file, and the time of an import says nothing
    if one.when.paths and other.when.paths and set(one.when.paths) != set(other.when.paths):
        return None
    if _same_subject(_subject(one), _subject(other)):
        is_brief = _is_brief(one.body) and _is_brief(other.body)
        is_similar = overlaps(_terms(one.body), _terms(other.body), BODY_OVERLAP, BODY_WORDS)
        return "title" if is_brief or is_similar else None
    if _names_own_subject(one, other) or _names_own_subject(other, one):
        return None
    return "body" if _restates(one.body, other.body) else None


def _is_imported_section(entry: Entry) -> bool:
    """Sync does not carry an import's origin, so an import without one also counts."""
    origin = entry.meta_value("origin")
    return entry.meta_value("source") == "import" and (not origin or is_document(origin))


def _subject(entry: Entry) -> Wording:
    return wording(_SAME_SUBJECT.sub(" ", entry.title))


def _same_subject(one: Wording, other: Wording) -> bool:
    """Whether two titles are equal, or are one sentence with two values, as in "the port is 80"."""
    if one == other:
        return bool(one)
    start = _common_start(one, other)
    end = _common_start(one[start:][::-1], other[start:][::-1])
    values = one[start : len(one) - end], other[start : len(other) - end]
    if not start or start + end < _CONTEXT_WORDS:
        return False
    if not all(0 < len(value) <= _VALUE_WORDS for value in values):
        return False
    are_times = all(value[0] in CALENDAR or value[0].isdigit() for value in values)
    return one[start - 1] in _BEFORE_VALUE or (are_times and one[start - 1] in _BEFORE_TIME)


def _common_start(one: Wording, other: Wording) -> int:
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)


def _is_brief(body: str) -> bool:
    """A brief body gives the title's value. Longer ones under one title may complement each other."""
    size = sum(0.5 if tokens.is_unspaced(word) else 1 for word in wording(body) if word)
    return size <= _BRIEF_WORDS and "\n" not in body.strip()


def _names_own_subject(one: Entry, other: Entry) -> bool:
    """Whether a word of the title is repeated in its own body, and absent from the other memory."""
    return bool(_terms(one.title) & _terms(one.body) - _terms(other.text))


def _restates(one: str, other: str) -> bool:
    """Whether the sentences that differ are nearly the same. Identical ones may be boilerplate."""
    first, second = (
        {wording(sentence): sentence for sentence in _SENTENCE_END.split(body)}
        for body in (one, other)
    )
    only_first = " ".join(text for key, text in first.items() if key not in second)
    only_second = " ".join(text for key, text in second.items() if key not in first)
    return overlaps(_terms(only_first), _terms(only_second), _RESTATED_OVERLAP, BODY_WORDS)


def _terms(text: str) -> set[str]:
    return {term for term in tokens.terms(text) if len(term) > 1 or not tokens.is_unspaced(term)}
