"""Converting between byte offsets and an editor's positions. No other module does this."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from lsprotocol import types

from memark.text.edits import Edit
from memark.text.front_matter import BOM

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Buffer:
    """A file's bytes as an editor holds them. Lines end at CRLF, CR or LF, and nowhere else."""

    def __init__(self, data: bytes, encoding: str, version: int | None = None) -> None:
        self.data = data
        self.version = version
        self._encoding = encoding
        self._codec, self._width = _CODECS[encoding]

    @classmethod
    def of_text(cls, text: str, encoding: str, version: int | None) -> "Buffer":
        return cls(_encode(text), encoding, version)

    @classmethod
    def of_file(cls, data: bytes, encoding: str) -> "Buffer":
        """An editor does not count a file's BOM."""
        return cls(data.removeprefix(BOM), encoding)

    def changed(
        self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int
    ) -> "Buffer":
        buffer = self
        for change in changes:
            data = _encode(change.text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                buffer = buffer._spliced(*buffer.offsets(change.range), data, version)
            else:
                buffer = Buffer(data, self._encoding, version)
        return buffer

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self.data[self._starts[line] : offset].decode(errors="replace")
        return types.Position(line, len(before.encode(self._codec)) // self._width)

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self._starts):
            return len(self.data)
        start = self._starts[position.line]
        line = (
            self.data[start : self._line_end(position.line)]
            .rstrip(b"\r\n")
            .decode(errors="replace")
        )
        before = line.encode(self._codec)[: position.character * self._width]
        return start + len(before.decode(self._codec, errors="ignore").encode())

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offsets(self, span: types.Range) -> tuple[int, int]:
        return self.offset(span.start), self.offset(span.end)

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(edit.start, edit.end), edit.text) for edit in edits]

    def _spliced(self, start: int, end: int, text: bytes, version: int) -> "Buffer":
        """Only the lines around the edit are split again. An edit can join a CR and an LF."""
        new = Buffer(self.data[:start] + text + self.data[end:], self._encoding, version)
        starts, growth = self._starts, len(new.data) - len(self.data)
        first, after = max(bisect_right(starts, start) - 2, 0), bisect_right(starts, end)
        if start <= end and after < len(starts):
            lines = new.data[starts[first] : starts[after] + growth].splitlines(keepends=True)
            edited = accumulate(map(len, lines[:-1]), initial=starts[first])
            new._starts = [*starts[:first], *edited, *[at + growth for at in starts[after:]]]
        return new

    def _line_end(self, line: int) -> int:
        return self._starts[line + 1] if line + 1 < len(self._starts) else len(self.data)

    @cached_property
    def _starts(self) -> list[int]:
        # Unlike `str.splitlines`, `bytes.splitlines` splits only at the protocol's three line ends.
        starts = [0, *accumulate(map(len, self.data.splitlines(keepends=True)))]
        return starts if not self.data or self.data.endswith((b"\n", b"\r")) else starts[:-1]


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # U+FFFD is one UTF-16 unit too, so positions stay right
        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()
