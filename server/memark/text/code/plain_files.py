"""The tokens of a file that has no grammar, without the layout and comments that are easy to tell."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
_FREE_FORM = {
    **dict.fromkeys(
        (
            *(".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".kt", ".kts", ".swift", ".scala", ".dart"),
            *(".php", ".proto", ".gradle", ".json", ".jsonc", ".prisma"),
        ),
        rf"//[^\n]*|{_BLOCK_COMMENT}",
    ),
    ".sql": rf"--[^\n]*|{_BLOCK_COMMENT}",
}
"""The comments of the languages in which line breaks and indents mean little or nothing."""
_PROSE = (".md", ".markdown", ".txt", ".rst", ".html", ".xml")
_HASH_COMMENTS = (
    *("", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".env", ".properties", ".mk"),
    *(".sh", ".bash", ".zsh", ".rb", ".pl", ".r", ".tf", ".ex", ".exs", ".graphql"),
)


def tokens(extension: str, text: str) -> list[str]:
    if "\0" in text:
        return [text]
    if extension in (".json", ".toml"):
        with suppress(ValueError, RecursionError):
            value = json.loads(text) if extension == ".json" else tomllib.loads(text)
            return [json.dumps(value, default=str)]
    if comment := _FREE_FORM.get(extension):
        return list(filter(None, re.findall(rf"(?s){comment}|({_STRING}|\w+|\S)", text)))
    if extension in _PROSE:
        return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).split()
    return list(_by_line(text, has_comments=extension in _HASH_COMMENTS))


def _by_line(text: str, *, has_comments: bool) -> Iterator[str]:
    """Each line's depth of indentation, and its words."""
    comment = r"(?<!\S)#(?!!).*|" if has_comments else ""
    word = re.compile(rf"{comment}((?:{_STRING}|\S)+)")
    indents: list[int] = []
    for line in text.split("\n"):
        if words := list(filter(None, word.findall(line))):
            indent = len(line) - len(line.lstrip())
            indents = [*(outer for outer in indents if outer < indent), indent]
            yield f"\n{len(indents)}"
            yield from words
