"""Finding the file paths that a memory mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memark.text.dates import date_in
from memark.text.memory import outline

# A relative path with a slash that is not part of a URL, a glob or a longer path.
_PATH = r"(?<![{0}/:~*$<}}\\-])(?:\./)?(?P<path>(?:[{0}-]{{1,100}}/){{1,20}}(?:[{0}-]{{0,100}}[{1}])?)(?![{1}/*{{<-])"
_IN_PROSE = re.compile(_PATH.format(r"A-Za-z0-9_.@", r"A-Za-z0-9_"))
_IN_CODE = re.compile(r"`(?:\./)?(?P<path>(?:[\w.@\[\]() -]{1,100}/){1,20}[\w.@\[\]() -]{0,100})`")


class Mention(NamedTuple):
    start: int
    end: int
    path: str


def mentions(text: str) -> Iterator[Mention]:
    """A dated entry or line describes the past, so its paths are left out."""
    if "/" not in text or date_in(outline(text).title):
        return
    offset = 0
    for line in text.split("\n"):
        if "/" in line and not date_in(line):
            quoted = [match for match in _IN_CODE.finditer(line) if _is_path(match)]
            prose = _IN_CODE.sub(
                lambda code: "`" * len(code[0]) if _is_path(code) else code[0], line
            )
            for match in (*quoted, *_IN_PROSE.finditer(prose)):
                yield Mention(
                    offset + match.start("path"), offset + match.end("path"), match["path"]
                )
        offset += len(line) + 1


def _is_path(code: re.Match[str]) -> bool:
    """ASCII code with a space in it is a command. Its paths are found like those in prose."""
    return not (code[0].isascii() and " " in code[0])
