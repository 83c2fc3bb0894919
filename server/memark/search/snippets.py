"""Finding a query's terms in a text, and the passage that shows most of them."""

from memark.search.query import Query
from memark.text.language import tokens

SNIPPET_CHARS = 120

Range = tuple[int, int]
"""A start and an end, counted in code points."""

_LEAD = 30


class Highlighter:
    """Finds the words of one query in any number of texts."""

    def __init__(self, query: Query) -> None:
        self._wanted = {token for term in query.terms if term.slots for token in term.tokens}
        self._prefixes = tuple(token[:-1] for token in self._wanted if token.endswith("*"))
        # A stem may end differently from its word, as `happi` does.
        self._starts = tuple(
            {token.strip("_*")[: max(2, len(token) - 2)] for token in self._wanted}
        )

    def cut(self, text: str) -> tuple[str, list[Range]]:
        """About 120 characters on one line, with `…` where text was left out, and the hits in them."""
        text = " ".join(text.split())
        found = self.hits(text)
        start = 0
        if found and len(text) > SNIPPET_CHARS:
            best = max(range(min(len(found), 200)), key=lambda first: _variety(text, found, first))
            start = max(0, min(found[best][0] - _LEAD, len(text) - SNIPPET_CHARS))
            if start:
                start = text.find(" ", start - 1, found[best][0]) + 1 or start
        end = start + SNIPPET_CHARS
        if end < len(text):
            end = max(text.rfind(" ", end - 15, end + 1), 0) or end
        lead = "…" if start else ""
        shift = len(lead) - start
        ranges = [(a + shift, min(b, end) + shift) for a, b in found if start <= a < end]
        return lead + text[start:end] + ("…" if end < len(text) else ""), ranges

    def hits(self, text: str) -> list[Range]:
        """The ranges of the query's words, in order. Ranges that touch or overlap are joined."""
        words = tokens.words(text)
        matches = set(filter(self._is_wanted, tokens.may_start_with(words, self._starts)))
        found: list[Range] = []
        at = 0
        for word in words if matches else ():
            at = text.index(word, at)
            for start, end in self._spans(word, at) if word in matches else ():
                if found and start <= found[-1][1]:
                    start = found.pop()[0]
                found.append((start, end))
            at += len(word)
        return found

    def _is_wanted(self, word: str) -> bool:
        terms = tokens.word_terms(word) or (tokens.stop_word(word) or "",)
        return any(term in self._wanted or term.startswith(self._prefixes) for term in terms)

    def _spans(self, word: str, at: int) -> list[Range]:
        if not (tokens.is_unspaced(word) and len(run := tokens.fold(word)) == len(word)):
            return [(at, at + len(word))]
        return [
            (at + offset, at + offset + size)
            for offset in range(len(run))
            for size in (1, 2)
            if offset + size <= len(run) and run[offset : offset + size] in self._wanted
        ]


def _variety(text: str, found: list[Range], first: int) -> int:
    """How many different words a snippet shows if it opens with this hit."""
    limit = found[first][0] + SNIPPET_CHARS - _LEAD
    return len({text[a:b].lower() for a, b in found[first : first + 30] if b <= limit})
