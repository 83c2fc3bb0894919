"""Reading the parts of a record in place, as byte ranges of its file."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from memark.messages import LANGUAGE, MemarkError, tr
from memark.text import front_matter
from memark.text.headings import Heading, may_have_headings
from memark.text.memory import joined_headings
from memark.text.meta import Meta, read_line
from memark.text.parser import META_LINE, Document, Record

_MAX_PARSED_LINES = 50_000


def meta_line(document: Document, record: Record) -> str:
    """The record's `meta` line without its line end, or an empty string if it has none."""
    match = META_LINE.match(document.data, record.start, record.end) if record.id else None
    return match[0].decode().rstrip("\r") if match else ""


def record_meta(document: Document, record: Record) -> Meta:
    """The record's fields. A broken `meta` line gives the defaults."""
    try:
        return read_line(meta_line(document, record))[0]
    except MemarkError:
        return Meta()


def title_span(document: Document, record: Record) -> tuple[int, int]:
    """The byte range of the first line of the record's text."""
    after_meta = record.start + len(meta_line(document, record).encode())
    text = document.data[after_meta : record.end].lstrip()
    start = record.end - len(text)
    return start, start + len(text.partition(b"\n")[0].rstrip())


def with_front_matter(document: Document) -> tuple[Record, ...]:
    """The records, after one more legacy block that covers the front matter if there is any."""
    start = len(front_matter.BOM) if document.data.startswith(front_matter.BOM) else 0
    end = front_matter.body_start(document.data)
    if start == end or (document.problems and not document.records):
        return document.records
    lines = document.data.count(b"\n", 0, end)
    return (Record(None, 1, start, start, 1, lines, start, end, "", end), *document.records)


def byte_offsets(text: str, spans: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Map the start and the end of each range of characters to its offset in UTF-8 bytes."""
    offsets, counted, size = {}, 0, 0
    for position in sorted({position for span in spans for position in span}):
        size += len(text[counted:position].encode())
        offsets[counted := position] = size
    return offsets


def broken_meta_lines(document: Document) -> Iterator[tuple[Record, str]]:
    """Each record whose `meta` line cannot be read, with a message that says why."""
    language = LANGUAGE.get()
    for record in document.records:
        line = META_LINE.match(document.data, record.start, record.end) if record.id else None
        if line and (cause := _meta_error(line[0], language)):
            yield record, cause + " " + tr("Models do not get this memory until you fix the line.")


def typed_headings(document: Document) -> Iterator[tuple[Record, int, int]]:
    """The record and byte range of each heading that was typed below a record and so joined it.

    The search ends after 50,000 lines, which take the Markdown parser a few seconds.
    """
    lines = 0
    for record in document.records:
        content = document.data[record.start : record.trusted_end]
        if record.id and _may_have_typed_headings(content):
            lines += record.line_end - record.line_start
            if lines > _MAX_PARSED_LINES:
                return
            line, text = _split(content)
            offset = record.trusted_end - len(text)
            for heading in _extra_headings(line, text):
                yield record, offset + heading.start, offset + heading.end


@lru_cache(maxsize=8192)
def _may_have_typed_headings(content: bytes) -> bool:
    return may_have_headings(_split(content)[1], after_first_line=True)


def _split(content: bytes) -> tuple[bytes, bytes]:
    """A record's `meta` line and its text."""
    line = META_LINE.match(content)
    return (line[0], content[line.end() :].lstrip()) if line else (b"", content)


@lru_cache(maxsize=8192)
def _meta_error(line: bytes, _language: str) -> str | None:
    try:
        read_line(line.decode().rstrip("\r"))
    except MemarkError as error:
        return error.message
    return None


@lru_cache(maxsize=8192)
def _extra_headings(line: bytes, text: bytes) -> tuple[Heading, ...]:
    """The headings after those that the `meta` line counts as sections of the body."""
    try:
        return tuple(joined_headings(text)[read_line(line.decode().rstrip())[0].sections :])
    except MemarkError:
        return ()
