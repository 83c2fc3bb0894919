"""The `meta` line. docs/format.md defines its keys. Users' files store them, so they never change."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, get_args

import attrs
from attrs import Factory, frozen

from memark.messages import MemarkError, tr
from memark.text import dates
from memark.text.front_matter import inline_json
from memark.text.types import TRIGGER_KINDS, Citation, Guard, Home, Journal, Strength, When

MAX_META_CHARS = 100_000
MAX_META_DEPTH = 32

PROJECT_KEY = re.compile(r'(?!\.)[^\\/:*?"<>|\x00-\x1f]{1,250}(?<![. ])')
"""A single safe path segment, so that no `home` can point outside the library."""

TRIGGER_KEYS = ("when", "guard")
"""The keys that, like the text, count only as the user has reviewed them."""

LENIENT_KEYS = ("when", "guard", "cites", "expires", "proposedBy", "proposedBecause")
"""Release 0.1.0 stores any value under these keys, so a wrong one is kept like an unknown key."""

_LINE = re.compile(r"[ \t]*<!-- meta:(.*)-->[ \t]*")


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_boolean(value: object) -> bool:
    return isinstance(value, bool)


def _is_text_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and dates.seconds(value) >= 0
    except ValueError:
        return False


def _is_when(value: object) -> bool:
    return isinstance(value, dict) and all(
        kind in TRIGGER_KINDS and _is_text_list(patterns) for kind, patterns in value.items()
    )


def _is_citation_list(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(citation, dict)
        and citation.get("path")
        and all(key in Citation._fields and _is_text(part) for key, part in citation.items())
        for citation in value
    )


_Text = Annotated[str | None, _is_text]
_Time = Annotated[str | None, _is_time]
_Boolean = Annotated[bool, _is_boolean]
_TextList = Annotated[tuple[str, ...], _is_text_list]


@frozen(slots=False)  # with slots, creating one takes several times as long
class Meta:
    """Each field is a key of the line, in camel case. Its annotation checks the key's JSON value."""

    tags: _TextList = ()
    pinned: _Boolean = False
    enabled: _Boolean = True
    strength: Annotated[Strength | None, lambda value: value in get_args(Strength)] = None
    """Set only if somebody chose it. Otherwise the strength is inferred on reading."""
    when: Annotated[When, _is_when] = Factory(When)
    """The patterns as they were written. `Entry.when` has only the valid ones."""
    guard: Annotated[Guard | None, lambda value: value in get_args(Guard)] = None
    cites: Annotated[tuple[Citation, ...], _is_citation_list] = ()
    expires: _Time = None
    """A time, or a date, which stands for the start of that day in UTC."""
    source: Annotated[str, _is_text] = "manual"
    """`manual`, `auto` (a model wrote it) or `import`."""
    created: _Time = None
    updated: _Time = None
    """When the text last changed through Memark. A pin or a tag does not count."""
    session: _Text = None
    proposed_by: _Text = None
    """The name of the host whose agent proposed it."""
    proposed_because: _Text = None
    """That agent's reason, in one line. Only the user sees it."""
    origin: _Text = None
    """The file that it was imported from, or links to."""
    origin_key: _Text = None
    """Which part of that file, so that a second import finds it again."""
    origin_digest: _Text = None
    """The digest of that part when it was imported."""
    origin_paths: _Text = None
    """The digest of the path triggers that the file gave it."""
    merged_into: _Text = None
    source_memory_ids: _TextList = ()
    dismissed: _TextList = ()
    """Warnings that the user marked as false alarms, as `code` or `code:detail`."""
    not_same_topic: _TextList = ()
    sections: Annotated[int, lambda value: type(value) is int and value >= 0] = 0
    """How many headings at or above the title's level belong to the body."""
    shelved: _Time = None
    purge_after: _Time = None
    revises: _Text = None
    revises_digest: _Text = None
    """The digest of the text that a proposal was made against."""
    plan: _Text = None
    conflict: _Boolean = False
    """Marks a proposal as the version that lost a sync conflict."""
    extra: Mapping[str, Any] = Factory(dict)
    """Keys that this version does not know. They are written back as they came."""


def read_line(line: str) -> tuple[Meta, Home | None]:
    """Read a `meta` line. An empty string gives the defaults. Raises `broken-meta`."""
    return from_json(line_fields(line)) if line else (Meta(), None)


def line_fields(line: str) -> dict[str, Any]:
    """The JSON object in a `meta` line, with its values unchecked. Raises `broken-meta`."""
    match = _LINE.fullmatch(line) if len(line) <= MAX_META_CHARS else None
    if not match:
        raise _broken(
            tr(
                "it must be one line of at most {limit} characters that ends with -->",
                limit=MAX_META_CHARS,
            )
        )
    try:
        fields = json.loads(match[1])
        if "\\u" in line:
            inline_json(fields).encode()
    except (ValueError, RecursionError) as error:
        raise _broken(
            tr("it is not valid JSON ({cause})", cause=getattr(error, "msg", type(error).__name__))
        ) from error
    if not isinstance(fields, dict):
        raise _broken(tr("it must hold a JSON object"))
    return fields


def write_line(meta: Meta, home: Home | None = None) -> str:
    """The `meta` line, which is empty when everything is at its default."""
    fields = to_json(meta, home)
    return f"<!-- meta: {inline_json(fields)} -->" if fields else ""


def from_json(fields: Mapping[str, Any]) -> tuple[Meta, Home | None]:
    """The fields, and the home if it can be read. Raises `broken-meta`."""
    known: dict[str, Any] = {}
    extra = {}
    for key, value in fields.items():
        if not (isinstance(value, str) or _is_portable(value, MAX_META_DEPTH)):
            raise _broken(
                tr(
                    "{key} holds NaN or infinity, or is nested more than {limit} deep",
                    key=key[:60],
                    limit=MAX_META_DEPTH,
                )
            )
        if key not in _KEYS:
            extra[key] = value
        elif value is not None:
            name, valid = _KEYS[key]
            if valid(value):
                known[name] = _field_value(key, value)
            elif key in LENIENT_KEYS:
                extra[key] = value
            else:
                raise _broken(tr("{key} cannot be {value}", key=key, value=inline_json(value)[:60]))
    home = _read_home(extra.pop("home", None))
    return Meta(**known, extra=extra), home


def to_json(meta: Meta, home: Home | None = None) -> dict[str, Any]:
    fields = {
        key: _json_value(key, value)
        for key, (name, _) in _KEYS.items()
        if (value := getattr(meta, name)) != getattr(_DEFAULTS, name)
    }
    if home is not None:
        fields["home"] = {key: value for key, value in zip(_HOME_KEYS, home, strict=True) if value}
    # A value that has been set replaces a wrong one that was kept under the same key.
    return fields | {key: value for key, value in meta.extra.items() if key not in fields}


def predates(meta: Meta, other: Meta) -> bool:
    """Whether `meta` is from before the last edit that Memark made to the same memory."""
    if not (meta.created and meta.created == other.created and other.updated):
        return False
    return meta.updated is None or dates.seconds(meta.updated) < dates.seconds(other.updated)


def _field_value(key: str, value: Any) -> object:
    if key == "when":
        return When(**{kind: tuple(patterns) for kind, patterns in value.items()})
    if key == "cites":
        return tuple(Citation(**citation) for citation in value)
    return tuple(value) if isinstance(value, list) else value


def _json_value(key: str, value: Any) -> object:
    if key == "when":
        return {kind: list(patterns) for kind, patterns in value._asdict().items() if patterns}
    if key == "cites":
        return [{name: part for name, part in cited._asdict().items() if part} for cited in value]
    return list(value) if isinstance(value, tuple) else value


def _read_home(value: object) -> Home | None:
    if not isinstance(value, dict) or not all(
        key in _HOME_KEYS and isinstance(part, str | None) for key, part in value.items()
    ):
        return None
    home = Home(*(value.get(key) for key in _HOME_KEYS))
    if home.project is not None and not PROJECT_KEY.fullmatch(home.project):
        return None
    if home.journal is None:
        return home
    dated = re.fullmatch(r"\d{4}-\d\d-\d\d", home.day or "", re.A)
    return home if home.journal in get_args(Journal) and home.project and dated else None


def _broken(cause: str) -> MemarkError:
    return MemarkError("broken-meta", tr("The meta line is broken: {cause}.", cause=cause))


def _is_portable(value: object, depth: int) -> bool:
    """Python's parser accepts NaN, and deeper nesting than export and sync can write."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_portable(part, depth - 1) for part in parts)
    return not isinstance(value, float) or math.isfinite(value)


def _json_key(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


_DEFAULTS = Meta()
_HOME_KEYS = ("project", "folder", "folderName", "journal", "day")
_KEYS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    _json_key(field.name): (field.name, get_args(field.type)[1])
    for field in attrs.fields(Meta)
    if field.name != "extra"
}
