"""Finding CommonMark headings. A heading inside a fence, a quote or a list does not count."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from memark.messages import MemarkError, tr

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_LINES = 200_000
MAX_BLOCKS = 100_000

_CANDIDATE = re.compile(rb"^ {0,3}(?:#{1,6}(?:[ \t]|\r?$)|(?:=+|-+)[ \t]*\r?$)", re.M)


class Heading(NamedTuple):
    start: int
    end: int
    """Byte offsets of the heading's lines, without the last line end."""
    level: int
    title: str


class TooComplexError(MemarkError):
    def __init__(self) -> None:
        super().__init__(
            "oversized",
            tr(
                "The text has more than {lines} lines or {blocks} blocks. Split it into smaller files.",
                lines=MAX_LINES,
                blocks=MAX_BLOCKS,
            ),
        )


def may_have_headings(data: bytes, *, after_first_line: bool = False) -> bool:
    return bool(_CANDIDATE.search(data, 1 if after_first_line else 0))


def headings(data: bytes, *, after_first_line: bool = False) -> list[Heading]:
    """The top-level headings of some Markdown, in order. Raises `TooComplexError`.

    `after_first_line` leaves out a heading on the first line. Most records have no other, and
    then skip the Markdown parser, which takes ten times as long as the rest of reading them.
    """
    if not may_have_headings(data, after_first_line=after_first_line):
        return []
    if data.count(b"\n") > MAX_LINES:
        raise TooComplexError
    starts = [0, *(match.end() for match in re.finditer(rb"\n", data)), len(data) + 1]
    # markdown-it would count a lone CR as a line end, which Memark does not.
    text = data.decode(errors="replace").replace("\r\n", "\n").replace("\r", " ")
    tokens = _Tokens()
    _parser().block.parse(text, _parser(), {}, tokens)
    found = []
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            start, end = starts[token.map[0]], starts[token.map[1]] - 1
            end = start + len(data[start:end].rstrip())
            title = " ".join(tokens[position + 1].content.split())
            if start or not after_first_line:
                found.append(Heading(start, end, int(token.tag[1]), title))
    return found


class _Tokens(list["Token"]):
    """A token list that stops the parser after too many blocks."""

    _blocks = 0

    def append(self, token: "Token") -> None:
        self._blocks += token.nesting >= 0 and token.type != "inline"
        if self._blocks > MAX_BLOCKS:
            raise TooComplexError
        super().append(token)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
