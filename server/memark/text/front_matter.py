"""Finding the front matter of any file, and reading and writing the flat `key: value` kind."""

import json
import re
from collections.abc import Mapping

BOM = b"\xef\xbb\xbf"

_MAX_LINES_READ = 10_000
_BLOCK = re.compile(rb"---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)", re.S | re.M)
# mdformat takes front matter for a thematic break and a heading, and joins its lines into one.
_FLATTENED = (
    rb"_{70}\r?\n\r?\n## ((?:id|name|order|localOnly|linkedTo): [^\r\n]{0,5000})\r?(?:\n|\Z)"
)
_FLATTENED_FIELD = r'(\w+): (?:"(.*?)"|(.*?))(?: (?=\w+: )|$)'


def body_start(data: bytes) -> int:
    """The offset of the first byte after the BOM and the front matter."""
    start = len(BOM) if data.startswith(BOM) else 0
    match = _block(data, start)
    return match.end() if match else start


def read(data: bytes) -> dict[str, object]:
    """The top-level keys. A value that is not JSON is taken as plain text."""
    fields: dict[str, object] = {}
    for line in _lines(data)[:_MAX_LINES_READ]:
        key, colon, value = line.partition(":")
        if colon and not key[:1].isspace():
            fields[key.strip()] = _scalar(value.strip())
    return fields


def update(data: bytes, fields: Mapping[str, object], newline: str = "\n") -> bytes:
    """Set keys, or remove those given as None. Other lines stay as they are."""
    lines = [line for line in _lines(data) if line.partition(":")[0].rstrip() not in fields]
    lines += [f"{key}: {inline_json(value)}" for key, value in fields.items() if value is not None]
    return newline.join(["---", *lines, "---", ""]).encode() + data[body_start(data) :]


def inline_json(value: object, *, spaced: bool = False) -> str:
    """JSON on one line that can neither open nor close an HTML comment."""
    text = json.dumps(value, ensure_ascii=False, separators=None if spaced else (",", ":"))
    return re.sub("[<>\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _block(data: bytes, start: int) -> re.Match[bytes] | None:
    """Text with an anchor in it is not front matter, even between two `---` lines."""
    match = _BLOCK.match(data, start) or re.compile(_FLATTENED).match(data, start)
    return match if match and b"\n<!-- memory:" not in match[0] else None


def _lines(data: bytes) -> list[str]:
    match = _block(data.removeprefix(BOM), 0)
    lines = [line.decode(errors="replace") for line in match[1].splitlines()] if match else []
    return _unflattened(lines[0]) if match and match.re is not _BLOCK else lines


def _unflattened(heading: str) -> list[str]:
    """mdformat has escaped Markdown's punctuation, and unescaped JSON's quotes and backslashes."""
    lines = []
    for key, quoted, bare in re.findall(_FLATTENED_FIELD, re.sub(r"\\([^\w\s]|_)", r"\1", heading)):
        escaped = re.sub(r'"|\\(?!u[0-9a-f]{4})', r"\\\g<0>", quoted)
        lines.append(f"{key}: {bare}" if bare else f'{key}: "{escaped}"')
    return lines


def _scalar(value: str) -> object:
    if value.lower() in ("true", "yes", "false", "no"):
        return value.lower() in ("true", "yes")
    try:
        parsed = json.loads(value)
        inline_json(parsed).encode()
    except (ValueError, RecursionError):
        return value[1:-1].replace("''", "'") if re.fullmatch("'.*'", value) else value
    return parsed
