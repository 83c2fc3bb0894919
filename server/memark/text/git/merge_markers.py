"""The markers that Git leaves in a file when it cannot merge two versions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKER = re.compile(
    rb"(?:^|(?<=\A\xef\xbb\xbf))(?P<marks><{7,}|\|{7,}|={7,}|>{7,})(?: (?P<label>[^\r\n]*))?\r?(?:\n|\Z)",
    re.M,
)
_FENCE_OR_ANCHOR = re.compile(rb"^(?: {0,3}(```|~~~)|<!-- memory:)", re.M)
_ANCHOR = b"<!-- memory:"
_EDIT_FORMAT_LABELS = (b"SEARCH", b"REPLACE", b"ORIGINAL", b"UPDATED")
"""Some agents are told to write their edits between markers with these labels."""
_ABOUT_CONFLICTS = re.compile("conflict|marker|冲突".encode(), re.I)
_CONTEXT_BYTES = 600

Span = tuple[int, int]


class Hunk(NamedTuple):
    """One conflict, or a single marker that was left over from one."""

    markers: tuple[Span, ...]
    """The range of each marker's line, with its line end."""

    @property
    def start(self) -> int:
        return self.markers[0][0]

    @property
    def end(self) -> int:
        return self.markers[-1][1]

    @property
    def is_complete(self) -> bool:
        return len(self.markers) > 1

    def sides(self, data: bytes) -> tuple[bytes, bytes]:
        """The first and the second version. The common ancestor of the diff3 style is left out."""
        if not self.is_complete:
            return b"", b""
        return data[self.markers[0][1] : self.markers[1][0]], data[
            self.markers[-2][1] : self.markers[-1][0]
        ]


def find(data: bytes) -> list[Hunk]:
    """The conflicts in a file, in order. An example in a code fence is not one."""
    if b"<<<<<<<" not in data and b">>>>>>>" not in data:
        return []
    hunks, fence, scanned = [], None, 0
    for hunk in _hunks(data):
        for match in _FENCE_OR_ANCHOR.finditer(data, scanned, hunk.start):
            fence = None if match[1] in (None, fence) else fence or match[1]
        if not (fence and _is_example(data, hunk)):
            hunks.append(hunk)
        scanned = hunk.markers[-2][1] if hunk.is_complete else hunk.end  # follow the second side
    return hunks


def version(data: bytes, side: int) -> bytes:
    """The file with the first (0) or the second (1) side of each conflict."""
    parts, position = [], 0
    for hunk in find(data):
        parts += [data[position : hunk.start], hunk.sides(data)[side]]
        position = hunk.end
    return b"".join([*parts, data[position:]])


def blanked(data: bytes, hunks: list[Hunk]) -> bytes:
    """The file with spaces in place of the markers, since `=======` would underline a heading."""
    result = bytearray(data)
    for start, end in (span for hunk in hunks for span in hunk.markers):
        result[start:end] = re.sub(rb"[^\r\n]", b" ", data[start:end])
    return bytes(result)


def escape(text: str) -> str:
    """Indent the markers by a space, so that they are ordinary text to Git and to Memark."""
    data = text.encode(errors="replace")
    starts = [start for hunk in find(data) for start, _ in hunk.markers]
    if not starts:
        return text
    ranges = zip([0, *starts], [*starts, len(data)], strict=True)
    return b" ".join(data[start:end] for start, end in ranges).decode()


def _hunks(data: bytes) -> Iterator[Hunk]:
    open_markers: list[re.Match[bytes]] = []
    for marker in _MARKER.finditer(data):
        kinds = b"".join(other["marks"][:1] for other in (*open_markers, marker))
        fits = not open_markers or len(marker["marks"]) == len(open_markers[0]["marks"])
        if fits and kinds in (b"<", b"<|", b"<=", b"<|="):
            open_markers.append(marker)
        elif fits and kinds in (b"<=>", b"<|=>"):
            if open_markers[0]["label"] not in _EDIT_FORMAT_LABELS:
                yield Hunk(tuple(match.span() for match in (*open_markers, marker)))
            open_markers = []
        elif kinds.endswith(b"<"):
            yield from _left_over(open_markers[:1])
            open_markers = [marker]
        elif fits and kinds.endswith(b">"):
            yield from _left_over([*open_markers[:1], marker])
            open_markers = []
    yield from _left_over(open_markers[:1])


def _left_over(markers: list[re.Match[bytes]]) -> Iterator[Hunk]:
    """Alone, only a marker of the usual length with a label differs from a decorative line."""
    for marker in markers:
        label = (marker["label"] or b"").strip(b"<> ")
        if len(marker["marks"]) == 7 and label and label not in _EDIT_FORMAT_LABELS:
            yield Hunk((marker.span(),))


def _is_example(data: bytes, hunk: Hunk) -> bool:
    """Git puts markers into code fences too, so the text around an example must mention them."""
    if data.find(_ANCHOR, hunk.start, hunk.end) >= 0:
        return False
    before = data[max(0, hunk.start - _CONTEXT_BYTES) : hunk.start].rpartition(_ANCHOR)[2]
    after = data[hunk.end : hunk.end + _CONTEXT_BYTES].partition(_ANCHOR)[0]
    return not hunk.is_complete or bool(_ABOUT_CONFLICTS.search(before + after))
