"""The "Applies to" line, which an import adds to instructions that are meant for only some files."""

import re
from collections.abc import Sequence

_ENGLISH, _CHINESE = "Applies to: ", "适用于："
_LINE = re.compile(rf"\n\n(?:{_ENGLISH}|{_CHINESE})`.*\Z")


def line(patterns: Sequence[str], document: str) -> str:
    """The text to append to each memory that is imported from the document."""
    if not patterns:
        return ""
    # The label follows the document's language. Otherwise a change of the user's language would
    # change every imported memory.
    label = _CHINESE if re.search("[\u4e00-\u9fff]{4}", document) else _ENGLISH
    return "\n\n" + label + ", ".join(f"`{pattern}`" for pattern in patterns)[:1000]


def without(body: str) -> str:
    return _LINE.sub("", body)
