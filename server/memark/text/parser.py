"""The parser of memory files. It never fails: any bytes give records plus problems."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from memark.text import front_matter
from memark.text.git import merge_markers
from memark.text.headings import TooComplexError, headings
from memark.text.ids import digest

MAX_FILE_BYTES = 5 * 1024 * 1024
MAX_MARKERS = 200_000
"""The most anchors and `meta` lines in one file. A file of valid records never has this many."""

ODD_SPACE = rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80"
"""A pattern for the no-break, typographic and ideographic spaces, which look like a plain one."""
SPACE = rb"(?:[ \t]|%s)" % ODD_SPACE

RESERVED = re.compile(rb"<!--(?: memory:|%s+(?i:memory%s*:%s*mem_))" % (SPACE, SPACE, SPACE))
"""The opening of an anchor, and near misses that would silently join two records."""

META_LINE = re.compile(rb"(?:^|(?<=\A\xef\xbb\xbf))[ \t]*<!-- meta:[^\n]*", re.M)

_ANCHOR = re.compile(rb"<!-- memory:(mem_[0-9a-f]{32}) -->\r?(?:\n|\Z)")

_ANCHOR_LENGTH = len("<!-- memory:mem_ -->") + 32

_LARGE_BYTES, _SAME_FILE_BYTES = 16_000, 200
_FAR_REACHING = frozenset(("duplicate-anchor", "orphan-anchor", "merge-conflict"))
"""An anchor without text has no record, so a second use of its id would be overlooked."""

Status = Literal["clean", "conflict", "oversized"]


class Record(NamedTuple):
    """One block. Offsets are half-open ranges of the raw file, and lines count from 1.

    `start` to `end` runs from the first to the last non-blank line, line end included.
    A legacy block has no id, and an empty anchor range at its start.
    """

    id: str | None
    anchor_line: int
    anchor_start: int
    anchor_end: int
    line_start: int
    line_end: int
    start: int
    end: int
    digest: str
    trusted_end: int
    """The start of the untrusted tail, which follows a malformed anchor or a stray `meta` line,
    or is part of a Git conflict."""

    def moved(self, size: int, lines: int) -> "Record":
        """The same record, this many bytes and lines further down its file."""
        memory_id, line, anchor_start, anchor_end, first, last, start, end, own_digest, cut = self
        return Record(
            memory_id, line + lines, anchor_start + size, anchor_end + size,
            first + lines, last + lines, start + size, end + size, own_digest, cut + size,
        )  # fmt: skip


class Problem(NamedTuple):
    code: str
    line: int
    start: int
    end: int
    id: str | None = None

    def moved(self, size: int, lines: int) -> "Problem":
        return self._replace(line=self.line + lines, start=self.start + size, end=self.end + size)


class _Anchor(NamedTuple):
    id: str | None
    line: int
    start: int
    end: int

    def problem(self, code: str) -> Problem:
        return Problem(code, self.line, self.start, self.start + _ANCHOR_LENGTH, self.id)


class Document(NamedTuple):
    data: bytes
    status: Status
    records: tuple[Record, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def newline(self) -> str:
        """The line end for new text: the one that most lines have."""
        return "\r\n" if 2 * self.data.count(b"\r\n") > self.data.count(b"\n") else "\n"

    @property
    def codes(self) -> set[str]:
        return {problem.code for problem in self.problems}

    @property
    def anchored(self) -> dict[str, Record]:
        return {record.id: record for record in reversed(self.records) if record.id}

    @property
    def legacy(self) -> list[Record]:
        return [record for record in self.records if record.id is None]

    def content(self, record: Record) -> str:
        """A record's `meta` line and text, with LF line ends whatever the file has."""
        return plain(self.data[record.start : record.end])

    def record_at(self, offset: int) -> Record | None:
        return next(
            (record for record in reversed(self.records) if record.anchor_start <= offset), None
        )


_recent: deque[Document] = deque(maxlen=4)
"""The latest large files. A server parses nearly the same bytes for each keystroke and each write."""


def parse(data: bytes, *, single: bool = False) -> Document:
    """Read a file. With `single`, as for a reflection, legacy text is one block."""
    if single or len(data) < _LARGE_BYTES or _is_too_large(data):
        return _parse(data, single=single)
    start = data[:_SAME_FILE_BYTES]
    earlier = [document for document in list(_recent) if document.data.startswith(start)]
    if same := next((document for document in earlier if document.data == data), None):
        return same
    document = (earlier and parse_edited(earlier[0], data)) or _parse(data, single=False)
    _recent.appendleft(document)
    return document


def parse_edited(old: Document, data: bytes) -> Document | None:
    """Parse only the records from the last anchor before an edit to the first anchor after it.

    Returns None where the edit could matter elsewhere: above the first anchor, or with Git's
    conflict markers or a repeated id anywhere.
    """
    records, view = old.records, memoryview(old.data)
    first = (
        bisect_left(records, True, key=lambda at: not data.startswith(view[: at.anchor_end])) - 1
    )
    if first < 0 or records[first].id is None or old.codes & _FAR_REACHING:
        return None
    head, growth = records[first], len(data) - len(old.data)
    # The line end before the next anchor must be unchanged too, and lie after the first anchor.
    earliest = head.anchor_end - growth
    last = bisect_left(
        records,
        True,
        lo=first + 1,
        key=lambda at: at.anchor_start > earliest and data.endswith(view[at.anchor_start - 1 :]),
    )
    start = head.anchor_start
    end = records[last].anchor_start if last < len(records) else len(old.data)
    edited = _parse(data[start : end + growth], single=False)
    if not edited.records or edited.codes & _FAR_REACHING or merge_markers.find(data):
        return None
    lines = edited.data.count(b"\n") - old.data.count(b"\n", start, end)
    new_records = (
        *records[:first],
        *(record.moved(start, head.anchor_line - 1) for record in edited.records),
        *(record.moved(growth, lines) for record in records[last:]),
    )
    problems = (
        *(problem for problem in old.problems if problem.start < start),
        *(problem.moved(start, head.anchor_line - 1) for problem in edited.problems),
        *(problem.moved(growth, lines) for problem in old.problems if problem.start >= end),
    )
    ids = [record.id for record in new_records if record.id]
    return _document(data, new_records, problems) if len(set(ids)) == len(ids) else None


def _is_too_large(data: bytes) -> bool:
    could_have_too_many = len(data) > MAX_MARKERS * len(b"<!-- me")
    return len(data) > MAX_FILE_BYTES or (
        could_have_too_many and data.count(b"<!-- me") > MAX_MARKERS
    )


@lru_cache(maxsize=4)  # a server often parses the same bytes for a write and then a check
def _parse(data: bytes, *, single: bool) -> Document:
    oversized = Document(data, "oversized", (), (Problem("oversized", 1, 0, 0),))
    if _is_too_large(data):
        return oversized
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return _not_utf8(data, error.start)
    if b"\0" in data:  # UTF-16 without a BOM decodes, but is not text
        return _not_utf8(data, data.index(b"\0"))
    if b"\n" not in data and b"\r" in data.strip():
        return Document(data, "conflict", (), (Problem("cr-line-ends", 1, 0, 0),))

    anchors, problems = _scan(data)
    hunks = merge_markers.find(data)
    try:
        records = list(_records(data, anchors, problems, single, hunks))
    except TooComplexError:
        return oversized
    if hunks:
        problems += _merge_conflicts(data, hunks)
        records = [_distrusted(record, hunks) for record in records]
    seen: set[str | None] = set()
    for anchor in anchors:
        if anchor.id in seen:
            problems.append(anchor.problem("duplicate-anchor"))
        seen.add(anchor.id)
    problems.sort(key=lambda problem: problem.start)
    return _document(data, records, problems)


def _document(data: bytes, records: Sequence[Record], problems: Sequence[Problem]) -> Document:
    conflict = any(problem.code != "stray-meta" for problem in problems)
    return Document(data, "conflict" if conflict else "clean", tuple(records), tuple(problems))


def anchor_line(memory_id: str) -> str:
    return f"<!-- memory:{memory_id} -->"


def has_anchor(data: bytes) -> bool:
    return bool(_scan(data)[0])


def has_untrusted_tail(data: bytes) -> bool:
    """Whether a record's text holds a malformed anchor or a stray `meta` line."""
    return bool(META_LINE.search(data)) or any(
        problem.code == "malformed-anchor" for problem in _scan(data)[1]
    )


def plain(data: bytes) -> str:
    """The text with LF line ends, and without one after the last line."""
    text = data.decode().rstrip("\r\n")
    return "\n".join(line.rstrip("\r") for line in text.split("\n")) if "\r" in text else text


def _not_utf8(data: bytes, offset: int) -> Document:
    line = data.count(b"\n", 0, offset) + 1
    return Document(data, "conflict", (), (Problem("not-utf8", line, offset, offset),))


def _line_end(data: bytes, offset: int) -> int:
    end = data.find(b"\n", offset)
    end = len(data) if end < 0 else end
    return end - 1 if end > offset and data[end - 1] == ord("\r") else end


def _scan(data: bytes) -> tuple[list[_Anchor], list[Problem]]:
    """The valid anchors, and every other use of the reserved syntax (one for each line)."""
    anchors, problems = [], []
    first = len(front_matter.BOM) if data.startswith(front_matter.BOM) else 0
    line, counted, position = 1, 0, 0
    while match := RESERVED.search(data, position):
        at = match.start()
        line, counted = line + data.count(b"\n", counted, at), at
        line_start = max(data.rfind(b"\n", 0, at) + 1, first)
        if at == line_start and (anchor := _ANCHOR.match(data, at)):
            position = anchor.end()
            anchors.append(_Anchor(anchor[1].decode(), line, at, position))
            continue
        position = _line_end(data, at)
        if data[line_start:at].strip():
            problems.append(Problem("orphan-content", line, at, match.end()))
        else:
            problems.append(Problem("malformed-anchor", line, line_start, position))
    return anchors, problems


def _records(
    data: bytes,
    anchors: list[_Anchor],
    problems: list[Problem],
    single: bool,
    hunks: list[merge_markers.Hunk],
) -> Iterator[Record]:
    """Split the file into records. Add orphan anchors and stray `meta` lines to `problems`."""
    malformed = [found.start for found in reversed(problems) if found.code == "malformed-anchor"]

    def trusted_until(start: int, end: int, line: int, strays_from: int) -> int:
        """Where the untrusted tail of a range begins. Call this for the ranges in file order."""
        cut, counted = end, start
        while malformed and malformed[-1] < end:
            cut = min(cut, malformed.pop())
        if data.find(b"<!-- meta:", strays_from, end) >= 0:
            for stray in META_LINE.finditer(data, strays_from, end):
                at = stray.start()
                line, counted = line + data.count(b"\n", counted, at), at
                problems.append(Problem("stray-meta", line, at, _line_end(data, at)))
                cut = min(cut, at)
        return cut

    limits = [*(anchor.start for anchor in anchors), len(data)]
    top = front_matter.body_start(data[: limits[0]])
    line = data.count(b"\n", 0, top) + 1
    cut = trusted_until(top, limits[0], line, top)
    markdown = merge_markers.blanked(data, hunks) if hunks else data
    splits = [] if single else _block_starts(markdown, top, limits[0])
    for block_start, block_end in zip([top, *splits], [*splits, limits[0]], strict=True):
        start, end = _trim(data, block_start, block_end)
        if start < end:
            at = line + data.count(b"\n", block_start, start)
            yield _record(data, _Anchor(None, at, start, start), start, end, cut)
        line += data.count(b"\n", block_start, block_end)

    for anchor, limit in zip(anchors, limits[1:], strict=True):
        start, end = _trim(data, anchor.end, limit)
        if start == end:
            problems.append(anchor.problem("orphan-anchor"))
            continue
        own_meta = META_LINE.match(data, start, end)
        cut = trusted_until(anchor.start, end, anchor.line, own_meta.end() if own_meta else start)
        yield _record(data, anchor, start, end, cut)


def _merge_conflicts(data: bytes, hunks: list[merge_markers.Hunk]) -> Iterator[Problem]:
    line, counted = 1, 0
    for hunk in hunks:
        line, counted = line + data.count(b"\n", counted, hunk.start), hunk.start
        yield Problem("merge-conflict", line, hunk.start, _line_end(data, hunk.start))


def _distrusted(record: Record, hunks: list[merge_markers.Hunk]) -> Record:
    """Distrust all of a record that a conflict touches, since its first half alone may mislead.

    A conflict between the records below often begins on this record's last line. That line is
    then its only untrusted one.
    """
    position = bisect_right(hunks, record.anchor_start, key=lambda hunk: hunk.end)
    if position == len(hunks) or hunks[position].start >= record.end:
        return record
    hunk = hunks[position]
    only_begins_here = hunk.is_complete and hunk.markers[0][1] >= record.end
    cut = max(hunk.start, record.start) if only_begins_here else record.start
    return record._replace(trusted_end=min(record.trusted_end, cut))


def _block_starts(data: bytes, top: int, end: int) -> list[int]:
    """Where legacy blocks begin. A `meta` line that lost its anchor stays with its heading."""
    splits = [top]
    for heading in headings(data[top:end]):
        at = top + heading.start
        above = splits[-1] + data[splits[-1] : at].rstrip().rfind(b"\n") + 1
        splits.append(above if META_LINE.match(data, above, at) else at)
    return splits[1:]


def _trim(data: bytes, start: int, end: int) -> tuple[int, int]:
    """Shrink a range of whole lines to its first and last non-blank one."""
    block = data[start:end]
    last = len(block.rstrip())
    if not last:
        return start, start
    first = block.rfind(b"\n", 0, len(block) - len(block.lstrip())) + 1
    return start + first, start + (block.find(b"\n", last) + 1 or len(block))


def _record(data: bytes, anchor: _Anchor, start: int, end: int, cut: int) -> Record:
    first = anchor.line + data.count(b"\n", anchor.start, start)
    last = first + data.count(b"\n", start, end - 1)
    trusted_end = max(start, min(cut, end))
    return Record(
        anchor.id, anchor.line, anchor.start, anchor.end,
        first, last, start, end, digest(data[start:end]), trusted_end,
    )  # fmt: skip
