"""Reading the front matter of other tools' files.

It is often invalid YAML, such as Cursor's `globs: *.ts`, so no YAML parser can read it.
"""

import re

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\n]|'')*+'"""
_COMMENT = re.compile(rf"((?<![^\s,\[])(?:{_QUOTED}))|(?:^|\s)#.*")
_ITEM = re.compile(r"(?:\{(?:[^{}]|\{[^{}]*+\})*+\}|[^,])+")
_NULLS = ("null", "~")
_CLASS = re.compile(r"\[[^\]\[\"',]+\].")
"""The start of a glob such as `[Dd]ocs/*.[ch]`, which is no list."""
_BLOCK = re.compile(r"[>|][+-]?")


def lines(header: str, key: str) -> list[str]:
    """The lines of a value. Claude Code's `type` may be nested, and has only one line."""
    found = list(map(_unquoted, _raw_lines(header, key)))
    if "".join(found) in _NULLS:
        return []
    return found[:1] if key == "type" else found


def word(header: str, key: str) -> str:
    """A value such as `true` or `fileMatch`, in lower case."""
    return " ".join(items(header, key)).lower()


def items(header: str, key: str) -> list[str]:
    """The items of a list that is written in brackets, with commas, or one to a line."""
    values = [_COMMENT.sub(r"\1", line).strip() for line in _raw_lines(header, key)]
    joined = ",".join(re.sub(r"^-(?:\s+|$)", "", value) for value in values if value)
    if joined in _NULLS:
        return []
    if joined.startswith("[") and joined.endswith("]") and not _CLASS.match(joined):
        joined = joined[1:-1]
    return list(filter(None, (item.strip(" \t\"'") for item in _ITEM.findall(joined))))


def has(header: str, key: str) -> bool:
    return bool(re.search(rf"^{key}[ \t]*:", header, re.M))


def _raw_lines(header: str, key: str) -> list[str]:
    """A value goes on until the next key. Comments between its lines are left out."""
    indent = "[ \t]*" if key == "type" else ""
    more = r"""(?:\n(?:(?:[ \t\]#"']|- ).*|(?=\n)))*+"""
    match = re.search(rf"^{indent}{key}[ \t]*:(.*{more})", header, re.M)
    found = [line.strip() for line in match[1].split("\n") if line[:1] != "#"] if match else []
    return [line for line in found if line and not _BLOCK.fullmatch(line)]


def _unquoted(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    return value[1:-1].replace("''", "'") if value[0] == "'" else value[1:-1].replace('\\"', '"')
