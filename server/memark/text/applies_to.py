"""The line that an import adds to instructions for only some of a project's files."""

import re
from collections.abc import Sequence

_ENGLISH, _CHINESE = "Applies to: ", "适用于："
_LINE = re.compile(rf"\n\n(?:{_ENGLISH}|{_CHINESE})`.*\Z")


def line(patterns: Sequence[str], document: str) -> str:
    """What to append to each of a document's memories."""
    if not patterns:
        return ""
    # In the file's language, not the person's, or a change of language would revise every memory.
    label = _CHINESE if re.search("[\u4e00-\u9fff]{4}", document) else _ENGLISH
    return "\n\n" + label + ", ".join(f"`{each}`" for each in patterns)[:1000]


def without(body: str) -> str:
    return _LINE.sub("", body)
