"""Locating the strings of a `meta` line, also while the line is being typed."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(rb'"((?:[^"\\]|\\.)*+)"?|[{}\[\],]')


class JsonString(NamedTuple):
    keys: tuple[str, ...]
    """The keys that lead to it, such as `("when", "paths")`. A key has those of its object."""
    is_key: bool
    value: str
    start: int
    end: int
    """The byte range between its quotes."""


def strings_in(data: bytes, start: int, end: int) -> Iterator[JsonString]:
    """The strings in this range of a file. The last one may lack its closing quote."""
    containers: list[bytes] = []
    keys: list[str | None] = []
    """For each open container, the key whose value is being read."""
    for token in _TOKEN.finditer(data, start, end):
        if token[0] in (b"{", b"["):
            containers.append(token[0])
            keys.append(None)
        elif not containers:
            continue
        elif token[0] in (b"}", b"]"):
            del containers[-1], keys[-1]
        elif token[0] == b",":
            keys[-1] = None
        else:
            is_key, value = containers[-1] == b"{" and keys[-1] is None, _decoded(token[1])
            path = tuple(key for key in keys[:8] if key is not None)
            yield JsonString(path, is_key, value, *token.span(1))
            if is_key:
                keys[-1] = value


def _decoded(content: bytes) -> str:
    try:
        return str(json.loads(b'"%s"' % content))
    except ValueError:
        return content.decode(errors="replace")
