"""Prints the server's table of operations as TypeScript types."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import attrs

from memark.api.table import OPERATIONS
from memark.store.settings import camel
from memark.tuples import is_named_tuple

_PLAIN: dict[object, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    None: "null",
    object: "unknown",
    Any: "unknown",
}

_FOOTER = """
export type OperationName = keyof Operations;
export type Request<N extends OperationName> = Operations[N]["request"];
export type Result<N extends OperationName> = Operations[N]["result"];
"""


def main() -> None:
    declared = _Types()
    rows = [
        f"  /** {operation.description.replace('*/', '* /')} */\n"
        f"  {json.dumps(name)}: {{\n"
        f"    request: {declared.body(operation.request, sent=True, indent='    ')};\n"
        f"    result: {declared.of(operation.result, sent=False)};\n"
        "  };\n"
        for name, operation in OPERATIONS.items()
    ]
    text = (
        "// Generated from the server's table of operations by scripts/operation_types.py.\n"
        '// Refer to a type through its operation, as in Result<"list">["items"][number].\n\n'
        f"export interface Operations {{\n{''.join(rows)}}}\n{_FOOTER}{''.join(declared.declarations)}"
    )
    sys.stdout.buffer.write(text.encode())


class _Types:
    """In a request (`sent`), a field with a default is optional. A result has every field."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self._names: dict[tuple[type, bool], str] = {}

    def of(self, kind: Any, *, sent: bool) -> str:
        origin, arguments = get_origin(kind) or kind, get_args(kind)
        if kind in _PLAIN:
            return _PLAIN[kind]
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if hasattr(kind, "__supertype__"):
            return self.of(kind.__supertype__, sent=sent)
        if attrs.has(kind) or is_named_tuple(kind) or is_typeddict(kind):
            return self._named(kind, sent)
        if isinstance(kind, type) and issubclass(kind, Enum):
            return " | ".join(json.dumps(member.value) for member in kind)
        parts = [self.of(argument, sent=sent) for argument in arguments if argument is not ...]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(parts))
        if origin is tuple and ... not in arguments:
            return f"[{', '.join(parts)}]"
        if origin in (list, tuple, Sequence):
            item = f"({parts[0]})" if "|" in parts[0] else parts[0]
            return f"readonly {item}[]" if sent and "readonly" not in item else f"{item}[]"
        if origin in (dict, Mapping):
            return f"Record<{', '.join(parts)}>"
        raise TypeError(f"{kind} has no JSON form, so an operation cannot take or return it")

    def body(self, kind: Any, *, sent: bool, indent: str = "") -> str:
        lines = [
            f"{indent}  {name}{'?' if sent and optional else ''}: {self.of(hint, sent=sent)};\n"
            for name, hint, optional in _fields(kind)
        ]
        return f"{{\n{''.join(lines)}{indent}}}" if lines else "Record<string, never>"

    def _named(self, kind: type, sent: bool) -> str:
        if (kind, sent) not in self._names:
            name = f"{kind.__module__.rpartition('.')[2]}_{kind.__name__}"
            while name in self._names.values():
                name += "_"
            self._names[kind, sent] = name
            self.declarations.append(f"\ntype {name} = {self.body(kind, sent=sent)};\n")
        return self._names[kind, sent]


def _fields(kind: Any) -> Iterator[tuple[str, Any, bool]]:
    """The JSON key of each field, its type, and whether it has a default."""
    hints = get_type_hints(kind)
    if attrs.has(kind):
        for field in attrs.fields(kind):
            hint = hints.get(field.name, field.type)
            yield camel(field.name), hint, field.default is not attrs.NOTHING
    elif is_named_tuple(kind):
        for name in kind._fields:
            yield camel(name), hints[name], name in kind._field_defaults
    else:
        for name, hint in hints.items():
            yield name, hint, name in kind.__optional_keys__


if __name__ == "__main__":
    main()
