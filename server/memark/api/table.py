"""Every operation, and the one way to call one. Each is an LSP command and a `memark op`."""

import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

from memark.api import exchange, files, health, hosts, memories, recall, search, sync
from memark.api.operation import Operation
from memark.api.wire import from_json, to_json
from memark.index.database import is_damage
from memark.library.library import Library
from memark.messages import MemarkError, tr

T = TypeVar("T")

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for area in (files, memories, exchange, search, recall, health, hosts, sync)
    for operation in area.OPERATIONS
}


def call(library: Library, name: str, arguments: object = None) -> dict[str, Any]:
    """Run an operation on the library as it is now, JSON in and JSON out. Raises `MemarkError`."""
    if name not in OPERATIONS:
        raise MemarkError(
            "unknown-operation",
            tr("There is no operation {name}. Run memark op to list them.", name=name[:80]),
        )
    operation = OPERATIONS[name]
    request = attrs.asdict(
        from_json({} if arguments is None else arguments, operation.request), recurse=False
    )
    result: dict[str, Any] = to_json(run(library, lambda: operation.function(library, **request)))
    return result


def run(library: Library, work: Callable[[], T]) -> T:
    """Do some work on a refreshed library, turning the system's failures into clear errors."""
    try:
        try:
            library.refresh()
            return work()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            library.index.rebuild()
            return work()
    except OSError as error:
        path = error.filename or library.layout.root
        raise MemarkError("io-error", f"{path}: {error.strerror or error}.") from error
    except sqlite3.OperationalError as error:
        raise MemarkError("io-error", f"{library.layout.state}: {error}.") from error
