"""The lines with which an import states in words when a rule applies.

"Applies to" ends a text and lists paths. Release 0.1.0 wrote it for all paths. It is now written
only for patterns that cannot be triggers.
"""

import re
from collections.abc import Sequence

_PATHS = ("Applies to: ", "适用于：")
_DESCRIPTION = ("Applies only when this fits the task: ", "仅在任务符合以下描述时适用：")
_PATHS_LINE = rf"\n\n(?:{'|'.join(_PATHS)})(`.*)\Z"
_DESCRIPTION_LINE = rf"\A(?:{'|'.join(_DESCRIPTION)}).*\n\n"


def paths_line(patterns: Sequence[str], document: str) -> str:
    """The text to append to each memory that is imported from the document."""
    listed = ", ".join(f"`{pattern}`" for pattern in patterns)[:1000]
    return f"\n\n{_label(_PATHS, document)}{listed}" if patterns else ""


def description_line(description: str, document: str) -> str:
    """The text to put before each memory that is imported from the document."""
    return f"{_label(_DESCRIPTION, document)}{description}\n\n" if description else ""


def without(body: str) -> str:
    return re.sub(_DESCRIPTION_LINE, "", without_paths(body))


def without_paths(text: str) -> str:
    return re.sub(_PATHS_LINE, "", text)


def paths_in(text: str) -> tuple[str, ...]:
    """The patterns of the line, without the YAML comments and brackets that 0.1.0 copied into it."""
    line = re.search(_PATHS_LINE, text) if any(label in text for label in _PATHS) else None
    if not line or not re.fullmatch(r"`[^`]*`(?:, `[^`]*`)*", line[1]):
        return ()
    patterns, in_comment = [], False
    for item in re.findall("`([^`]*)`", line[1]):
        pattern, *comment = re.split(r"(?:^|\s)#", item, maxsplit=1)
        # A comment was cut at its commas, so words that follow one are still part of it.
        in_comment = in_comment and not re.search(r"[*/]|\.\w", pattern)
        if not in_comment:
            pattern = re.sub(r"""^\[\s*(?:["']|$)|(?:["']|^)\s*\]$""", "", pattern.strip())
            patterns.append(pattern.strip("\"' "))
        in_comment = in_comment or bool(comment)
    return tuple(dict.fromkeys(filter(None, patterns)))


def paths_digest(patterns: Sequence[str]) -> str | None:
    """The value of `originPaths` for a source that gives these path triggers."""
    from memark.text.ids import digest  # hashlib is too slow to import for the hook

    return digest("\n".join(patterns))[:16] if patterns else None


def _label(labels: tuple[str, str], document: str) -> str:
    # The label follows the document's language. Otherwise a change of the user's language would
    # change every imported memory.
    return labels[bool(re.search("[\u4e00-\u9fff]{4}", document))]
