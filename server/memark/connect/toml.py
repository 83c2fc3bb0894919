"""Changing one value in TOML, with the interface of `Jsonc`. Comments stay where they are."""

import contextlib
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from memark.connect.jsonc import Path


class Toml:
    """Raises ValueError, with the line and column, for text that is not valid."""

    def __init__(self, text: str) -> None:
        self._crlf = text.count("\n") == text.count("\r\n") > 0
        self._load(text.replace("\r\n", "\n") if self._crlf else text)

    @property
    def text(self) -> str:
        return self._text.replace("\n", "\r\n") if self._crlf else self._text

    def set(self, path: Path, value: object) -> None:
        if isinstance(value, dict):
            # tomlkit would put a new table between the next table and the comment above that.
            gap = "" if not self._text else "\n" if self._text.endswith("\n") else "\n\n"
            with contextlib.suppress(tomllib.TOMLDecodeError):  # its parent is an inline table
                return self._load(self._text + gap + tomlkit.dumps(_nested(path, value)))
        elif len(path) == 1 and path[0] not in self.value:
            # The same goes for a new top-level key. An editor's schema comment must stay first.
            at = self._text.find("\n") + 1 if self._text.startswith("#:schema") else 0
            line = tomlkit.dumps(_nested(path, value))
            return self._load(self._text[:at] + line + self._text[at:])
        document = tomlkit.parse(self._text)
        table: Any = document
        while len(path) > 1 and path[0] in table:
            table, path = table[path[0]], path[1:]
        value = _nested(path[1:], value)
        table[path[0]] = _inline(value) if isinstance(table, InlineTable) else value
        return self._load(document.as_string())

    def delete(self, path: Path) -> None:
        document = tomlkit.parse(self._text)
        table: Any = document
        for key in path[:-1]:
            table = table[key]
        del table[path[-1]]
        # To tomlkit, the comments above the next table are the tail of the one that it removes.
        kept, lines = document.as_string().split("\n"), []
        for line in self._text.split("\n"):
            if line.lstrip().startswith("#") and line not in kept[:1]:
                lines.append(line)
            elif kept[:1] == [line]:
                lines.append(kept.pop(0))
        text = document.as_string() if kept else "\n".join(lines)
        if not self._text.endswith("\n\n"):
            text = text.rstrip("\n") + "\n" if text.strip() else ""
        self._load(text)

    def _load(self, text: str) -> None:
        self.value: Any = tomllib.loads(text)
        self._text = text


def _nested(path: Path, value: object) -> Any:
    return {path[0]: _nested(path[1:], value)} if path else value


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table
