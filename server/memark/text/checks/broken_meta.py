"""A `meta` line that cannot be read. Its memory is kept from models, as it may be disabled."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.messages import LANGUAGE, MemarkError, tr
from memark.text.edits import Edit
from memark.text.findings import Finding, Fix
from memark.text.meta import read_line
from memark.text.parser import META_LINE, Document


def check(document: Document) -> Iterator[Finding]:
    language = LANGUAGE.get()
    for record in document.records:
        line = META_LINE.match(document.data, record.start, record.end) if record.id else None
        if line and (cause := _cause(line[0], language)):
            message = cause + " " + tr("Models do not get this memory until the line is mended.")
            # A record needs some text, so a lone meta line goes with its anchor.
            start = record.start if record.line_end > record.line_start else record.anchor_start
            fixes = partial(_fixes, start, min(line.end() + 1, record.end))
            yield Finding(
                "broken-meta",
                "error",
                record.start,
                record.start + len(line[0].rstrip()),
                message,
                fixes,
            )


@lru_cache(maxsize=8192)
def _cause(line: bytes, _language: str) -> str | None:
    try:
        read_line(line.decode().rstrip("\r"))
    except MemarkError as error:
        return error.message
    return None


def _fixes(start: int, end: int) -> list[Fix]:
    return [Fix(tr("Remove the meta line"), [Edit(start, end, "")])]
