"""Where a query's terms stand in a text, and the passage that shows most of them."""

from memark.text import tokens
from memark.text.query import Query

SNIPPET_CHARS = 120

Range = tuple[int, int]
"""A start and an end, counted in code points."""

_LEAD = 30


def cut(text: str, query: Query) -> tuple[str, list[Range]]:
    """About 120 characters on one line, with `…` where text was left out, and the hits in them."""
    text = " ".join(text.split())
    found = hits(text, query)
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


def hits(text: str, query: Query) -> list[Range]:
    """In order, with those that touch or overlap joined."""
    wanted = {token for term in query.terms if term.slots for token in term.tokens}
    prefixes = tuple(token[:-1] for token in wanted if token.endswith("*"))
    literal = any(token[0] == "_" for token in wanted)
    initials = {token[0] for token in wanted}
    found: list[Range] = []
    for at, until in tokens.spans(text):
        word = text[at:until]
        if not literal and word[0].lower() not in initials and tokens.keeps_initial(word):
            continue  # which spares stemming most words
        terms = tokens.word_terms(word) or ((tokens.stop_word(word) or "",) if literal else ())
        if wanted.isdisjoint(terms) and not (
            prefixes and any(each.startswith(prefixes) for each in terms)
        ):
            continue
        spans = [(at, until)]
        if tokens.is_unspaced(word) and len(run := tokens.fold(word)) == len(word):
            spans = [
                (at + offset, at + offset + size)
                for offset in range(len(run))
                for size in (1, 2)
                if offset + size <= len(run) and run[offset : offset + size] in wanted
            ]
        for start, end in spans:
            if found and start <= found[-1][1]:
                start = found.pop()[0]
            found.append((start, end))
    return found


def _variety(text: str, found: list[Range], first: int) -> int:
    """How many different words a snippet shows if it opens with this hit."""
    limit = found[first][0] + SNIPPET_CHARS - _LEAD
    return len({text[a:b].lower() for a, b in found[first : first + 30] if b <= limit})
