"""Changing one value in JSON with comments, and leaving every other character where it is."""

import contextlib
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Path = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.S)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{,]\s*,)|,(?=\s*[\]}}])")
_GAP = re.compile(r"[\s,:]*")


class _Item(NamedTuple):
    """A member of an object, or an element of an array."""

    key: str | int
    start: int
    value_start: int
    end: int


class Jsonc:
    """Raises `json.JSONDecodeError`, with the line and column, for text that is not valid."""

    def __init__(self, text: str, *, trailing_commas: bool = False) -> None:
        self._trailing_commas = trailing_commas
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'^([ \t]+)"', text, re.M)
        self._step = indented[1] if indented else "  "
        if not text.startswith("{") and not _blank(_COMMENT, text).strip():
            text += self._newline * (text[-1:] not in ("", "\n")) + "{}" + self._newline
        self._load(text)

    def set(self, path: Path, value: object) -> None:
        """Set a value, creating its parents. An index past an array's end appends."""
        start, end = self._root()
        for depth, key in enumerate(path):
            items = self._items(start)
            if (item := _named(items, key)) is None:
                for inner in reversed(path[depth + 1 :]):
                    value = [value] if isinstance(inner, int) else {inner: value}
                return self._append(start, end, items, key, value)
            start, end = item.value_start, item.end
        return self._splice((start, end, self._dump(value, self._indent_at(start))))

    def delete(self, path: Path) -> None:
        """Remove a value that exists. Comments beside it stay."""
        start, end = self._root()
        for key in path:
            opening, closing, items = start, end - 1, self._items(start)
            item = _named(items, key)
            assert item is not None
            start, end = item.value_start, item.end
        assert item is not None
        first = len(self.text[: item.start].rstrip())
        comma = self._comma_after(item)
        after = self.text[item.end :].lstrip(" \t,")
        if self._bare[first - 1].isspace() and not after.startswith(("\r", "\n")):
            first = item.start  # the line break ends a comment, which would swallow what follows
        cuts = [(first, item.end, "")]
        if comma is None and item is not items[0]:
            comma = self._comma_after(items[items.index(item) - 1])
        if comma is not None:
            cuts.append((comma, comma + 1, ""))
        if len(items) == 1 and not (
            self.text[opening + 1 : item.start] + self.text[item.end : closing]
        ).strip(" \t\r\n,"):
            cuts = [(opening + 1, closing, "")]
        self._splice(*cuts)

    def _load(self, text: str) -> None:
        self.text = self._bare = self._plain = text
        with contextlib.suppress(json.JSONDecodeError):  # the largest files have no comments
            self.value: Any = json.loads(text)
            return
        # Both copies keep every offset, so a position in one is a position in all.
        self._bare = _blank(_COMMENT, text)
        self._plain = _blank(_TRAILING_COMMA, self._bare) if self._trailing_commas else self._bare
        self.value = json.loads(self._plain)

    def _root(self) -> tuple[int, int]:
        return len(self._plain) - len(self._plain.lstrip()), len(self._plain.rstrip())

    def _items(self, opening: int) -> list[_Item]:
        items: list[_Item] = []
        decode = json.JSONDecoder().raw_decode
        start = self._skip(opening + 1)
        while self._plain[start] not in "]}":
            key, value_start = len(items), start
            if self._plain[opening] == "{":
                key, after_key = decode(self._plain, start)
                value_start = self._skip(after_key)
            items.append(_Item(key, start, value_start, decode(self._plain, value_start)[1]))
            start = self._skip(items[-1].end)
        return items

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._plain, at)
        return gap.end() if gap else at

    def _comma_after(self, item: _Item) -> int | None:
        comma = self._bare.find(",", item.end, self._skip(item.end))
        return comma if comma >= 0 else None

    def _append(
        self, start: int, end: int, items: list[_Item], key: str | int, value: object
    ) -> None:
        outer = self._indent_at(start)
        is_multiline = "\n" in self.text[start:end]
        own_line = items and "\n" in self.text[start : items[-1].start]
        indent = self._indent_at(items[-1].start) if own_line else outer + self._step
        name = "" if isinstance(key, int) else json.dumps(key, ensure_ascii=False) + ": "
        if items and not is_multiline:
            added = " " + name + json.dumps(value, ensure_ascii=False)
        else:
            added = self._newline + indent + name + self._dump(value, indent)
        at = len(self.text[: end - 1].rstrip())
        if not items:
            self._splice((at, at, added if is_multiline else added + self._newline + outer))
        elif self._comma_after(items[-1]) is not None:
            self._splice((at, at, added + ","))
        else:
            last = items[-1].end
            self._splice((last, at, "," + self.text[last:at] + added))

    def _indent_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _dump(self, value: object, indent: str) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=self._step)
        return text.replace("\n", self._newline + indent)

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        self._load(text)


def _named(items: list[_Item], key: str | int) -> _Item | None:
    """If two members have the same name, JSON parsers take the last."""
    return next((item for item in reversed(items) if item.key == key), None)


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Replace each match with spaces, unless it matched the pattern's first group."""
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)
