"""CommonMark headings, which are never those inside a fence, a quote or a list."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CANDIDATE = re.compile(rb"^ {0,3}(?:#{1,6}(?:[ \t]|\r?$)|(?:=+|-+)[ \t]*\r?$)", re.M)


class Heading(NamedTuple):
    start: int
    end: int
    """Byte offsets of the heading's lines, without the last line end."""
    level: int
    title: str


def headings(data: bytes, *, after_first_line: bool = False) -> list[Heading]:
    """The top-level headings of some Markdown, in order.

    `after_first_line` leaves out a heading that opens the text. That spares nearly every
    record the full parser, which costs ten times the rest of reading it.
    """
    if not _CANDIDATE.search(data, 1 if after_first_line else 0):
        return []
    starts = [0, *(match.end() for match in re.finditer(rb"\n", data)), len(data) + 1]
    # markdown-it would count a lone CR as a line end, which Memark does not.
    tokens = _parser().parse(data.decode(errors="replace").replace("\r\n", "\n").replace("\r", " "))
    found = []
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            start, end = starts[token.map[0]], starts[token.map[1]] - 1
            end = start + len(data[start:end].rstrip())
            title = " ".join(tokens[position + 1].content.split())
            if start or not after_first_line:
                found.append(Heading(start, end, int(token.tag[1]), title))
    return found


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])
