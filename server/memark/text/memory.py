"""A memory as a value, and the validation of its title, body and tags."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from memark.messages import MemarkError, tr
from memark.text import meta as meta_line
from memark.text.git import merge_markers
from memark.text.headings import Heading, TooComplexError, headings
from memark.text.meta import Meta
from memark.text.parser import META_LINE, RESERVED
from memark.text.types import Home, Shelf

MAX_TITLE_CHARS = 200
MAX_BODY_CHARS = 20_000
MAX_TAG_CHARS = 100
MAX_TAGS = 100

_ATX = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|$)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)[ \t]*(?:\n|\Z)")
_NOT_A_PARAGRAPH = re.compile(r" {4}|\t| {0,3}(?:[-*+][ \t]|\d+[.)][ \t]|[><]|```|~~~)")
_BULLET = re.compile(r"^[-*+][ \t]+(?=\S)")


@frozen
class Memory:
    id: str
    text: str
    """Markdown with LF line ends, without the anchor and the `meta` line."""
    meta: Meta = Factory(Meta)
    home: Home | None = Factory(Home)
    """None only on a shelf, when the record's `home` cannot be read."""
    shelf: Shelf | None = None

    @property
    def title(self) -> str:
        return outline(self.text).title

    @property
    def body(self) -> str:
        return self.text[outline(self.text).body_at :]

    @property
    def content(self) -> str:
        """Everything below the anchor. A live memory stores no home, because its file implies it."""
        return join(meta_line.write_line(self.meta, self.home if self.shelf else None), self.text)

    def with_text(self, text: str) -> "Memory":
        """A copy with new text, whose headings get no warning and whose markers cause no conflict."""
        text = merge_markers.escape(text)
        sections = len(joined_headings(text.encode()))
        return evolve(self, text=text, meta=evolve(self.meta, sections=sections))


class Outline(NamedTuple):
    title: str
    level: int
    """0 when there is no heading. The first line is then the title, and the whole text the body."""
    body_at: int


def outline(text: str) -> Outline:
    first, _, rest = text.partition("\n")
    if atx := _ATX.match(first):
        title = first[atx.end() :].strip()
        if (unclosed := title.rstrip("#"))[-1:] in ("", " ", "\t"):
            title = unclosed.rstrip()
        level = len(atx[1])
    elif (underline := _UNDERLINE.match(rest)) and not _NOT_A_PARAGRAPH.match(first):
        title, level, rest = first.strip(), 1 if "=" in underline[1] else 2, rest[underline.end() :]
    else:
        return Outline(_BULLET.sub("", first.strip())[:MAX_TITLE_CHARS], 0, 0)
    return Outline(title, level, len(text) - len(_from_first_line(rest)))


def joined_headings(text: bytes) -> list[Heading]:
    """The headings in a record's text that stand at or above its title's level."""
    try:
        later = headings(text, after_first_line=True)
    except TooComplexError:
        return []
    if not later:
        return later
    level = outline(text.decode().replace("\r\n", "\n")).level or 2
    return [heading for heading in later if heading.level <= level]


def split(content: str) -> tuple[str, str]:
    """A record's `meta` line, empty if it has none, and its text."""
    if not content.lstrip(" \t").startswith("<!-- meta:"):
        return "", content
    line, _, text = content.partition("\n")
    return line, _from_first_line(text)


def join(line: str, text: str) -> str:
    return f"{line}\n{text}" if line and text else line or text


def compose(title: str, body: str, level: int = 2) -> str:
    """The text for a title and a body, refusing what is too large or holds reserved syntax."""
    title, body = " ".join(title.split()), tidy(body)
    if not title:
        raise MemarkError("empty-title", tr("A memory needs a title."))
    if len(title) > MAX_TITLE_CHARS:
        raise MemarkError(
            "too-long",
            tr(
                "The title has {count} characters, and the limit is {limit}. Shorten it.",
                count=len(title),
                limit=MAX_TITLE_CHARS,
            ),
        )
    closing = " #" if title.rstrip("#")[-1:] in ("", " ") else ""
    heading = checked(f"{'#' * level} {title}{closing}")
    return f"{heading}\n\n{checked(body)}" if body else heading


def checked(text: str) -> str:
    """Tidy a text for storing. Refuse it if it is empty, too long or holds reserved syntax."""
    text = tidy(text)
    if not text:
        raise MemarkError("empty-record", tr("A memory needs some text."))
    if len(text) > MAX_BODY_CHARS:
        raise MemarkError(
            "too-long",
            tr(
                "The text has {count} characters, and the limit is {limit}. Split it into several memories, or archive the detail.",
                count=len(text),
                limit=MAX_BODY_CHARS,
            ),
        )
    if re.search("[\0\ud800-\udfff]", text):
        raise MemarkError(
            "not-utf8", tr("The text holds a NUL or is not valid Unicode. Remove those characters.")
        )
    if escape_reserved(text) != text:
        raise MemarkError(
            "reserved-syntax",
            tr(
                '"<!-- memory:" and "<!-- meta:" are reserved. Write them without the space, as "<!--memory:".'
            ),
        )
    return text


def escape_reserved(text: str) -> str:
    """Rewrite reserved syntax so that it reads the same but means nothing to the parser."""
    if "<!--" not in text:
        return text
    data = text.encode(errors="replace")
    data = RESERVED.sub(lambda match: b"<!--" + match[0][4:].decode().lstrip().encode(), data)
    return META_LINE.sub(lambda match: match[0].replace(b"<!-- ", b"<!--", 1), data).decode()


def tidy(text: str) -> str:
    """The text with LF line ends, and without blank lines at its start and end."""
    return _from_first_line(text.replace("\r\n", "\n").replace("\r", "\n").rstrip())


def tag_name(tag: str) -> str:
    """Put a tag on one line, and drop a leading `#`, which is only how tags are displayed."""
    return " ".join(tag.split()).lstrip("#＃ ")


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Return the tags' names in order, without repeats. Too many or too long tags are refused."""
    cleaned = tuple(dict.fromkeys(filter(None, map(tag_name, tags))))
    if len(cleaned) > MAX_TAGS or any(len(tag) > MAX_TAG_CHARS for tag in cleaned):
        raise MemarkError(
            "too-long",
            tr(
                "A memory takes up to {count} tags of up to {limit} characters.",
                count=MAX_TAGS,
                limit=MAX_TAG_CHARS,
            ),
        )
    return cleaned


def _from_first_line(text: str) -> str:
    blank = len(text) - len(text.lstrip(" \t\n\r\f\v"))
    return text[text.rfind("\n", 0, blank) + 1 :] if blank < len(text) else ""
