"""The table of operations, and how to call them. Each is an LSP command and a `memark op`."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from importlib import import_module
from typing import Any, TypeVar

import attrs

from memark.api.operation import Operation
from memark.api.serialization import from_json, to_json
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store.settings import camel

T = TypeVar("T")

_AREAS = (
    "memories",
    "search",
    "injection",
    "files",
    "health",
    "transfer",
    "hosts",
    "sync",
    "sharing",
    "team",
    "record",
    "setup",
)
"""The modules of `operations` that declare operations, the most used first."""


class _Operations(Mapping[str, Operation]):
    """Imports areas only until it finds an operation, since imports dominate a command's time."""

    def __getitem__(self, name: str) -> Operation:
        for area in map(_area, _AREAS):
            if name in area:
                return area[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for area in _AREAS for name in _area(area))

    def __len__(self) -> int:
        return sum(len(_area(area)) for area in _AREAS)


OPERATIONS: Mapping[str, Operation] = _Operations()


def call(library: Library, name: str, arguments: object = None) -> dict[str, Any]:
    """Run an operation on the library as it is now, JSON in and JSON out. Raises `MemarkError`."""
    if name not in OPERATIONS:
        raise MemarkError(
            "unknown-operation",
            tr("There is no operation {name}.", name=name[:80]),
            command="memark op",
        )
    operation = OPERATIONS[name]
    given = {} if arguments is None else arguments
    if isinstance(given, dict):  # many clients send null for a field that they leave out
        fields = attrs.fields(operation.request)
        optional = {camel(field.name) for field in fields if field.default is not attrs.NOTHING}
        given = {
            key: value for key, value in given.items() if value is not None or key not in optional
        }
    request = attrs.asdict(from_json(given, operation.request), recurse=False)
    work = partial(operation.function, library, **request)
    result: dict[str, Any] = to_json(run(library, work, refresh=operation.refresh))
    return result


def run(library: Library, work: Callable[[], T], *, refresh: bool = True) -> T:
    """Refresh the library and call `work`. File and database errors become `MemarkError`."""
    try:
        try:
            if refresh:
                library.refresh()
            return work()
        except sqlite3.DatabaseError as error:
            if not library.index.recover(error):
                raise
            return work()
    except OSError as error:
        root = library.layout.root
        if os.path.lexists(root) and not os.path.isdir(root):
            message = tr(
                "The library must be a folder, and {path} is a file or a broken link.", path=root
            )
            raise MemarkError("io-error", message) from error
        path = error.filename or root
        raise MemarkError("io-error", f"{path}: {error.strerror or error}.") from error
    except sqlite3.OperationalError as error:
        if library.layout.is_full():
            message = tr(
                "{path}: The disk is full. Free some space, and try again.",
                path=library.layout.root,
            )
            raise MemarkError("io-error", message) from error
        raise MemarkError("io-error", f"{library.layout.state}: {error}.") from error


@cache
def _area(name: str) -> dict[str, Operation]:
    return {
        operation.name: operation
        for operation in import_module(f"memark.api.operations.{name}").OPERATIONS
    }
