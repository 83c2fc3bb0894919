"""The marked block of team memory in a file that agents load by themselves, such as AGENTS.md.

The block is always in English, so that its bytes do not depend on who exports it.
"""

import re
from collections.abc import Sequence
from contextvars import Context
from typing import NamedTuple

from memark.messages import MemarkError, tr
from memark.text.ids import file_stem
from memark.text.safety.escaping import escape, escape_line
from memark.text.triggers.wording import condition
from memark.text.types import RULE_PREFIX, Guard, When

END = "<!-- memark:end -->"
_BEGIN = "<!-- memark:begin{rules} (generated from .memark/ by memark team export; do not edit) -->"
_MARKER = (
    r"(?<![^\r\n\ufeff])[ \t]*"
    r"<!-- memark:(?:(?P<begin>begin)(?: rules=(?P<rules>[\w,-]+))?(?: [^\r\n]*)?|end) -->"
    r"(?=[ \t]*(?:[\r\n]|\Z))"
)
_FENCE = r"(?m)^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)"
_GUARDS = {
    "ask": " Ask the user before such a command or change.",
    "deny": " Such a command or change is not allowed.",
}


class Block(NamedTuple):
    start: int
    end: int
    """The range of characters from the first marker to the last, without the last line end."""
    rules: tuple[str, ...]
    """The hosts whose path rules were exported with it."""


def section(title: str, body: str, when: When, guard: Guard | None, expires: str | None) -> str:
    """One memory as the block holds it. No text of the memory can end the block or hide what follows."""
    # A new context has the default language.
    applies = f"Applies when {Context().run(condition, when)}." if any(when) else ""
    if guard and (when.paths or when.commands):
        applies += _GUARDS[guard]
    until = f"Expires on {expires}." if expires else ""
    # Without a heading, a memory's first line is both its title and its body.
    body = "" if body.lstrip("-*+ \t") == title else body
    parts = (f"## {escape_line(title)}", escape(f"{applies} {until}".strip()), escape(body))
    return "\n\n".join(_closed(part) for part in parts if part)


def fits_path_rule(when: When) -> bool:
    """A host loads a path rule only for files, so a memory with other triggers stays in the block."""
    return bool(when.paths) and not (when.commands or when.errors)


def rule_name(memory_id: str, title: str) -> str:
    """The name of a memory's path rule, without the host's ending."""
    return RULE_PREFIX + file_stem(memory_id, title)


def find(text: str) -> Block | None:
    """A file's block. Raises `malformed-block` unless it has both markers, once, or neither."""
    match list(re.finditer(_MARKER, text)):
        case []:
            return None
        case [first, last] if first["begin"] and not last["begin"]:
            rules = tuple(first["rules"].split(",")) if first["rules"] else ()
            return Block(first.start(), last.end(), rules)
    raise MemarkError(
        "malformed-block",
        tr(
            "The file must have one memark:begin line, and one memark:end line after it. Repair them, or remove the exported block."
        ),
    )


def with_block(text: str, sections: Sequence[str], rules: Sequence[str] = ()) -> str:
    """The file with a new block in place of its old one, or at its end. All else stays as it is."""
    begin = _BEGIN.format(rules=f" rules={','.join(rules)}" if rules else "")
    block, newline = "\n\n".join([begin, *sections, END]), _newline(text)
    if (old := find(text)) is None:
        has_text = bool(text.lstrip("\ufeff"))
        missing = 2 - min(2, len(re.findall("\r\n|\r|\n", text[len(text.rstrip("\r\n")) :])))
        return text + newline * missing * has_text + f"{block}\n".replace("\n", newline)
    if re.sub("\r\n?", "\n", text[old.start : old.end]) == block:
        return text
    return text[: old.start] + block.replace("\n", newline) + text[old.end :]


def without_block(text: str) -> str:
    """The file with empty lines in place of its block, so that the other lines keep their numbers."""
    if (block := find(text)) is None:
        return text
    return text[: block.start] + "\n" * text.count("\n", block.start, block.end) + text[block.end :]


def _newline(text: str) -> str:
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=counts.__getitem__)


def _closed(text: str) -> str:
    """Escape the markers, and end a code fence or a comment that the text leaves open."""
    text = re.sub("\r\n?", "\n", text).replace("<!-- memark:", "<!--memark:")
    if "```" in text or "~~~" in text:
        fence = ""
        for marks, rest in re.findall(_FENCE, text):
            fence = "" if fence and marks.startswith(fence) and not rest.strip() else fence or marks
        text += f"\n{fence}" if fence else ""
    return f"{text}\n\n<!-- -->" if text.rfind("<!--") > text.rfind("-->") else text
