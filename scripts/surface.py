"""Records what other programs can rely on in Memark, and compares that with an earlier release.

When you release, save a snapshot for the tests in tests/compat to hold later versions to:

    python scripts/surface.py > tests/compat/releases/VERSION.json

A snapshot maps names such as `operation/add/request/title` to what is promised about them.
It describes the Memark that the running Python imports.
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints, is_typeddict

import attrs
import click

import memark
from memark import messages
from memark.api import table
from memark.cli.main import command_line
from memark.library.library import Library
from memark.store import settings
from memark.tuples import is_named_tuple

Promise = dict[str, Any]
Surface = dict[str, Promise]
Entries = Iterator[tuple[str, Promise]]

_SOURCE = Path(memark.__file__).parent
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
_CLICK_TYPES = {"Int": "integer", "IntRange": "integer", "Float": "number", "Bool": "boolean"}
_JSON_SCHEMA_LIMITS = {
    "min": ("minimum", "minLength", "minItems"),
    "max": ("maximum", "maxLength", "maxItems"),
}
_NAMED_BY_CALLS = {
    "error": ("MemarkError", "echo_error"),
    "diagnostic": ("Finding", "Issue", "Problem", "problem", "Rule"),
    "variable": ("variable",),
}
"""Codes and names that the source spells as the first argument of these calls."""


def snapshot() -> Surface:
    parts = (
        _commands(command_line(), "command"),
        _operations(),
        _mcp_server(),
        _language_server(),
        _names_in_source(),
        _settings(),
        _extension(),
        _python_api(),
    )
    return json.loads(json.dumps(dict(entry for part in parts for entry in part)))


def breaks(old: Surface, new: Surface) -> list[str]:
    """Why a program written against `old` may fail with `new`. Additions are allowed."""
    found = []
    for name, promise in old.items():
        if name in new:
            found += (f"{name}: {change}" for change in _changes(promise, new[name]))
        elif _parent(name) in new or _parent(name) not in old:
            found.append(f"{name}: removed")
    found += (
        f"{name}: new and required"
        for name, promise in new.items()
        if promise.get("required") and name not in old and _parent(name) in old
    )
    return found


def _changes(old: Promise, new: Promise) -> Iterator[str]:
    for kind in old.get("accepts", ()):
        if not _covers(new.get("accepts", ()), kind):
            yield f"no longer accepts {kind}"
    for kind in old.get("returns", ()):
        if kind.startswith('"') and not _covers(new.get("returns", ()), kind):
            yield f"no longer returns {kind}"
    returned = list(map(_base_type, old.get("returns", ())))
    for kind in new.get("returns", ()):
        if not _covers(returned, kind):
            yield f"may now return {kind}"
    if new.get("required") and not old.get("required"):
        yield "now required"
    if old.get("repeats") and not new.get("repeats"):
        yield "can no longer be repeated"
    if new.get("min", -float("inf")) > old.get("min", -float("inf")):
        yield f"min is now {new['min']}"
    if new.get("max", float("inf")) < old.get("max", float("inf")):
        yield f"max is now {new['max']}"
    # A default of null stands for one that is worked out later, which cannot be compared.
    if "default" in old and new.get("default", old["default"]) != old["default"]:
        yield f"default is now {json.dumps(new['default'])}"
    for key in ("flag", "position", "variable"):
        if key in old and new.get(key) != old[key]:
            yield f"{key} is now {json.dumps(new.get(key))}"


def _covers(kinds: Sequence[str], kind: str) -> bool:
    wider = {"any", kind, _base_type(kind), "number" if kind == "integer" else kind}
    return not wider.isdisjoint(kinds)


def _base_type(kind: str) -> str:
    """A kind is the name of a JSON type, or one string in quotes."""
    return "string" if kind.startswith('"') else kind


def _parent(name: str) -> str:
    return name.rpartition("/")[0]


def _promise(**fields: object) -> Promise:
    return {key: value for key, value in fields.items() if value is not None}


def _commands(command: click.Command, name: str) -> Entries:
    yield name, {}
    arguments = 0
    for parameter in command.params:
        info = parameter.to_info_dict()
        kind = info["type"]
        promise = _promise(
            accepts=[json.dumps(choice) for choice in kind.get("choices", ())]
            or [_CLICK_TYPES.get(kind["param_type"], "any")],
            required=info["required"] or None,
            repeats=info["multiple"] or info["nargs"] == -1 or None,
            default=None if callable(info["default"]) else info["default"],
            flag=info.get("is_flag"),
            min=kind.get("min"),
            max=kind.get("max"),
        )
        if isinstance(parameter, click.Argument):
            arguments += 1
            yield f"{name}/argument {arguments}", promise
        else:
            yield from (
                (f"{name}/{flag}", promise) for flag in info["opts"] + info["secondary_opts"]
            )
    for child, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(subcommand, f"{name}/{child}")


def _operations() -> Entries:
    for name, operation in sorted(table.OPERATIONS.items()):
        function = operation.function
        yield f"operation/{name}", {"function": f"{function.__module__}:{function.__name__}"}
        yield from _typed(operation.request, f"operation/{name}/request", "accepts")
        yield from _typed(operation.result, f"operation/{name}/result", "returns")
        yield from _signature(function, f"operation/{name}/python")


def _typed(hint: Any, name: str, direction: str, **more: object) -> Entries:
    """The JSON that a Python type stands for, and all that is nested in it."""
    kinds: list[str] = []
    nested: list[Entries] = []
    for option in get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]:
        option = getattr(option, "__supertype__", option)
        origin, arguments = get_origin(option) or option, get_args(option)
        if option in _JSON_TYPES:
            kinds.append(_JSON_TYPES[option])
        elif option in (Any, object):
            kinds.append("any")
        elif origin is Literal:
            kinds += map(json.dumps, arguments)
        elif attrs.has(option) or is_named_tuple(option) or is_typeddict(option):
            kinds.append("object")
            nested += _fields(option, name, direction)
        elif issubclass(origin, Enum):
            kinds += (json.dumps(member.value) for member in option)
        elif issubclass(origin, Mapping):
            kinds.append("object")
            nested.append(_typed(arguments[1], f"{name}/*", direction))
        elif origin is tuple and ... not in arguments:
            kinds.append("array")
            nested += (_typed(item, f"{name}/{n}", direction) for n, item in enumerate(arguments))
        else:
            kinds.append("array")
            nested.append(_typed(arguments[0], f"{name}/*", direction))
    yield name, _promise(**{direction: kinds}, **more)
    for entries in nested:
        yield from entries


def _fields(record: Any, name: str, direction: str) -> Iterator[Entries]:
    hints = get_type_hints(record)
    if attrs.has(record):
        fields = [(f.name, hints.get(f.name, f.type), f.default) for f in attrs.fields(record)]
    else:
        defaults = getattr(record, "_field_defaults", {})
        fields = [(key, hint, defaults.get(key, attrs.NOTHING)) for key, hint in hints.items()]
    for key, hint, default in fields:
        more = {}
        if direction == "accepts" and default is attrs.NOTHING:
            more = {"required": True}
        elif direction == "accepts" and isinstance(default, str | int | float):
            more = {"default": default}
        key = key if is_typeddict(record) else settings.camel(key)
        yield _typed(hint, f"{name}/{key}", direction, **more)


def _mcp_server() -> Entries:
    with _started("mcp") as server:

        def send(**message: object) -> None:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        def ask(method: str, **params: object) -> Any:
            send(id=method, method=method, params=params)
            return json.loads(server.stdout.readline())["result"]

        client = {"name": "surface", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        tools, prompts = ask("tools/list")["tools"], ask("prompts/list")["prompts"]
    for tool in tools:
        yield from _json_schema(tool["inputSchema"], f"mcp/tool/{tool['name']}")
    for prompt in prompts:
        yield (name := f"mcp/prompt/{prompt['name']}"), {}
        for argument in prompt.get("arguments", ()):
            yield f"{name}/{argument['name']}", _promise(required=argument.get("required") or None)


def _json_schema(schema: dict[str, Any], name: str, required: bool = False) -> Entries:
    options = schema.get("anyOf", [schema])
    promise = _promise(
        accepts=[
            kind
            for option in options
            for kind in [*map(json.dumps, option.get("enum", ()))] or [option.get("type", "any")]
        ],
        required=required or None,
        default=schema.get("default"),
    )
    for limit, keys in _JSON_SCHEMA_LIMITS.items():
        if values := [part[key] for part in (schema, *options) for key in keys if key in part]:
            promise[limit] = values[0]
    yield name, promise
    for option in options:
        if "items" in option:
            yield from _json_schema(option["items"], f"{name}/*")
        for key, field in option.get("properties", {}).items():
            yield from _json_schema(field, f"{name}/{key}", key in option.get("required", ()))


def _language_server() -> Entries:
    params = {"processId": None, "rootUri": None, "capabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    with _started("lsp") as server:
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        server.stdin.flush()
        headers = dict(line.split(b":") for line in iter(server.stdout.readline, b"\r\n"))
        reply = json.loads(server.stdout.read(int(headers[b"Content-Length"])))
    capabilities = reply["result"]["capabilities"]
    for kind, names in (
        (
            "capability",
            [name for name, value in capabilities.items() if value not in (None, False)],
        ),
        ("command", capabilities["executeCommandProvider"]["commands"]),
        ("action", capabilities["codeActionProvider"]["codeActionKinds"]),
    ):
        yield from ((f"lsp/{kind}/{name}", {}) for name in sorted(names))


@contextmanager
def _started(server: str) -> Iterator[Any]:
    """A server in an empty home folder, started as users' configs start it."""
    with tempfile.TemporaryDirectory() as home:
        private = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"), home)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "memark", server],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=home,
            env=os.environ | private | {"MEMARK_DIR": os.path.join(home, "library")},
        ) as process:
            try:
                yield process
            finally:
                process.kill()


def _names_in_source() -> Entries:
    kinds = {call: kind for kind, calls in _NAMED_BY_CALLS.items() for call in calls}
    pattern = re.compile(rf'\b({"|".join(kinds)})\(\s*(?:code=)?"([\w-]+)"')
    subclass = re.compile(r'\(MemarkError\):.*?super\(\)\.__init__\(\s*"([\w-]+)"', re.DOTALL)
    names = set()
    for path in _SOURCE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        names.update(f"{kinds[call]}/{name}" for call, name in pattern.findall(source))
        names.update(f"error/{code}" for code in subclass.findall(source))
    yield from ((name, {}) for name in sorted(names))


def _settings() -> Entries:
    for key, default in settings.DEFAULTS.items():
        limits = settings.LIMITS.get(key, settings.Limits())
        kinds = [*map(json.dumps, limits.choices)] or [_JSON_TYPES.get(type(default), "array")]
        yield (
            f"setting/{key}",
            _promise(
                accepts=kinds,
                default=default,
                min=limits.low,
                max=limits.high,
                variable=limits.variable,
            ),
        )


def _extension() -> Entries:
    manifest = json.loads((_SOURCE.parents[1] / "client-vscode/package.json").read_bytes())
    for command in manifest["contributes"]["commands"]:
        yield f"vscode/command/{command['command']}", {}
    for key in manifest["contributes"]["configuration"]["properties"]:
        yield f"vscode/setting/{key}", {}


def _python_api() -> Entries:
    for module in (table, messages):
        for key, value in vars(module).items():
            name = f"python/{module.__name__}.{key}"
            if key[0] == "_" or isinstance(value, TypeVar):
                continue
            if key.isupper():
                yield name, {}
            elif getattr(value, "__module__", None) == module.__name__:
                yield from _signature(value, name)
    name = f"python/{Library.__module__}.Library"
    yield from _signature(Library, name)
    for key, value in inspect.getmembers(Library):
        if key[0] != "_" and callable(value):
            yield from _signature(value, f"{name}.{key}")
        elif key[0] != "_":
            yield f"{name}.{key}", {}


def _signature(function: Any, name: str) -> Entries:
    yield name, {}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            key = position if parameter.kind is parameter.POSITIONAL_ONLY else parameter.name
            yield (
                f"{name}/{key}",
                _promise(
                    position=None if parameter.kind is parameter.KEYWORD_ONLY else position,
                    required=parameter.default is parameter.empty or None,
                ),
            )


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(promise)}" for name, promise in snapshot().items())
    print("{\n" + ",\n".join(lines) + "\n}")
