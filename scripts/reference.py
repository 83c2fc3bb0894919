"""Writes docs/reference.md from the commands, the operations and the errors in the source.

A test keeps the page fresh.
"""

import ast
import inspect
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import attrs
import click

import memark
from memark.api.table import OPERATIONS
from memark.cli.main import command_line
from memark.store.settings import camel
from memark.tuples import is_named_tuple

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

_TEMPLATE = """\
# Reference

[Commands](#commands) · [Operations](#operations) · [Types](#types) · [Error codes](#error-codes)

`python scripts/reference.py` generates this page from the code.

## Commands

`memark COMMAND --help` explains each option. [The command line](cli.md) describes what all commands
have in common: `--json`, `--yes`, exit codes and ways to name a memory.

| Command | Options | What it does |
|---|---|---|
{commands}

## Operations

An operation takes one JSON object and returns one. Run it as `memark op NAME JSON`, as the language
server's command `memark.NAME`, or [from Python](python.md). Fields in bold are required. If an operation
has an `apply` field, it changes nothing and returns its plan unless `apply` is true.

| Operation | Request | Result | What it does |
|---|---|---|---|
{operations}

## Types

These are the objects in requests and results. `T[]` is a list, `T?` is a `T` or `null`, and `{{T}}` is an
object with any keys and values of type `T`. Later versions can add fields, so ignore any that you do not know.

| Type | Fields |
|---|---|
{types}

## Error codes

With `--json`, a failed command prints `{{"error": {{"code": …, "message": …}}}}`. The language server puts the
code in the error's `data.code`, and Python raises `MemarkError`. Codes are stable, while messages are
translated and can be reworded. A problem in a file can also be reported under its [diagnostic's code](diagnostics.md).

| Code | Meaning, or an example of its message |
|---|---|
{errors}
"""

_JSON_TYPES: dict[object, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    Any: "any",
    object: "any",
}
_DESCRIPTIONS = {
    "bad-arguments": "The hook was not given exactly one known host.",
    "bad-request": "A field is missing, unknown or invalid, or two fields do not go together.",
    "bad-setting": "The setting cannot have this value, or cannot be changed in this way.",
    "bad-trigger": "A pattern is not valid, or a guard has no path or command.",
    "bad-usage": "An argument or an option of the command is wrong.",
    "duplicate": "The library already has this memory.",
    "hook-failed": "`doctor` ran an installed hook, and it failed.",
    "io-error": "A file could not be read or written.",
    "no-answer": "The MCP server did not answer `doctor`.",
    "oversized": "A file or the team's folder is past a limit.",
    "rate-limited": "The sync server asks for a pause.",
    "remote-unreachable": "The sync server cannot be reached.",
    "tool-failed": "A tool of the MCP server failed when `doctor` called it.",
    "unknown-id": "No memory has this id.",
}
"""For codes whose messages are built elsewhere, or differ too much for one to be an example."""


def page() -> str:
    types = _Types()
    operations = [
        (name, operation, types.fields(operation.request), types.describe(operation.result))
        for name, operation in sorted(OPERATIONS.items())
    ]
    rows = (
        _row(f"`{name}`", request, result, operation.description)
        for name, operation, request, result in operations
    )
    return _TEMPLATE.format(
        commands="\n".join(_commands(command_line(), "")),
        operations=types.linked("\n".join(rows)),
        types=types.linked("\n".join(types.rows())),
        errors="\n".join(_row(f"`{code}`", text) for code, text in error_examples().items()),
    )


def _commands(group: click.Group, prefix: str) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        if not isinstance(command, click.Group) or command.invoke_without_command:
            context = click.Context(command)
            arguments = [
                parameter.make_metavar(context)
                for parameter in command.params
                if isinstance(parameter, click.Argument)
            ]
            options = [
                f"`{flag}`"
                for option in command.params
                if isinstance(option, click.Option)
                and not option.hidden
                and option.name != "as_json"
                for flag in (max(option.opts, key=len), *option.secondary_opts)
            ]
            summary = inspect.cleandoc(command.help or "").partition("\n\n")[0]
            yield _row(f"`{' '.join([prefix + name, *arguments])}`", " ".join(options), summary)
        if isinstance(command, click.Group):
            yield from _commands(command, f"{prefix}{name} ")


class _Types:
    """Describes type hints as JSON, and collects the records that they mention.

    A record is written as a numbered placeholder until all are known, because two modules can
    have a class of the same name.
    """

    def __init__(self) -> None:
        self._records: dict[type, int] = {}
        self._fields: dict[type, str] = {}

    def describe(self, hint: Any) -> str:
        hint = getattr(hint, "__supertype__", hint)
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin in (Union, UnionType):
            options = [self.describe(option) for option in arguments if option is not NoneType]
            return _one_of(options) + "?" * (NoneType in arguments)
        if origin is Literal:
            return _one_of(map(json.dumps, arguments))
        if hint in _JSON_TYPES:
            return _JSON_TYPES[hint]
        if attrs.has(hint) or is_named_tuple(hint) or is_typeddict(hint):
            if hint not in self._records:
                self._records[hint] = len(self._records)
                self._fields[hint] = self.fields(hint, mark_required=False)
            return f"\0{self._records[hint]}\0"
        if issubclass(origin, Enum):
            return _one_of(json.dumps(member.value) for member in hint)
        if issubclass(origin, Mapping):
            return f"{{{self.describe(arguments[1])}}}"
        if origin is tuple and ... not in arguments:
            return f"[{', '.join(map(self.describe, arguments))}]"
        return f"{self.describe(arguments[0])}[]"

    def fields(self, record: Any, *, mark_required: bool = True) -> str:
        hints, required = get_type_hints(record), set()
        if attrs.has(record):
            hints = {f.name: hints.get(f.name, f.type) for f in attrs.fields(record)}
            required = {f.name for f in attrs.fields(record) if f.default is attrs.NOTHING}
        described = []
        for name, hint in hints.items():
            key = f"`{name if is_typeddict(record) else camel(name)}`"
            bold = "**" * (mark_required and name in required)
            described.append(f"{bold}{key}{bold} {self.describe(hint)}")
        return ", ".join(described)

    def rows(self) -> Iterator[str]:
        for record, name in sorted(self._names().items(), key=lambda item: item[1]):
            yield _row(f'<a id="type-{name.lower()}"></a>{name}', self._fields[record])

    def linked(self, text: str) -> str:
        names = list(self._names().values())
        return re.sub(
            r"\0(\d+)\0", lambda m: f"[{(name := names[int(m[1])])}](#type-{name.lower()})", text
        )

    def _names(self) -> dict[type, str]:
        uses = Counter(record.__name__ for record in self._records)
        return {
            record: record.__name__
            if uses[record.__name__] == 1
            else "-".join([record.__name__, *record.__module__.split(".")[1:]])
            for record in self._records
        }


def _one_of(options: Iterable[str]) -> str:
    first, *others = dict.fromkeys(options)
    return f"({' or '.join([first, *others])})" if others else first


def error_examples() -> dict[str, str]:
    """Each error code in the source, with its description or else its shortest message."""
    found: dict[str, list[str]] = {}
    for path in sorted(Path(memark.__file__).parent.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if "MemarkError" in source or "echo_error" in source:
            for code, messages in _errors(ast.parse(source), None, is_error_class=False):
                found.setdefault(code, []).extend(messages)
    return {
        code: _DESCRIPTIONS.get(code) or min(messages, key=len, default="").replace("<", "&lt;")
        for code, messages in sorted(found.items())
    }


def _errors(
    node: ast.AST, function: ast.AST | None, *, is_error_class: bool
) -> Iterator[tuple[str, list[str]]]:
    if isinstance(node, ast.ClassDef):
        is_error_class = "MemarkError" in map(ast.unparse, node.bases)
    elif isinstance(node, ast.FunctionDef):
        function = node
    elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        called = ast.unparse(node.func).rpartition(".")[2]
        if called in ("MemarkError", "echo_error") or (is_error_class and called == "__init__"):
            # A message that is not written in the call is the last one that comes before it.
            earlier = _messages(function, before=node.lineno)[-1:] if function else []
            yield str(node.args[0].value), _messages(node)[:1] or earlier
    for child in ast.iter_child_nodes(node):
        yield from _errors(child, function, is_error_class=is_error_class)


def _messages(node: ast.AST, before: float = float("inf")) -> list[str]:
    """The templates that are passed to `tr` and `trn`, in the order of the source."""
    return [
        text
        for _, text in sorted(
            (call.lineno, str(call.args[0].value))
            for call in ast.walk(node)
            if isinstance(call, ast.Call)
            and getattr(call.func, "id", None) in ("tr", "trn")
            and isinstance(call.args[0], ast.Constant)
            and call.lineno < before
        )
    ]


def _row(*cells: str) -> str:
    return "| " + " | ".join(re.sub(r"\s+", " ", cell).replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
