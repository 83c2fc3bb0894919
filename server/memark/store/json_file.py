"""Reading and writing the small JSON files that hold this machine's state."""

import os
from _json import make_scanner
from collections.abc import Mapping
from types import SimpleNamespace

TYPE_CHECKING = False  # The hook's quick test imports this module, and `typing` is slow to import.
if TYPE_CHECKING:
    from typing import Any

_DEFAULTS: "Any" = SimpleNamespace(
    strict=True,
    object_hook=None,
    object_pairs_hook=None,
    parse_float=float,
    parse_int=int,
    parse_constant=float,
)


def loads(data: bytes) -> object:
    """`json.loads`. Plain UTF-8 goes straight to its scanner, which saves importing `json` and `re`."""
    try:
        text = data.decode().strip(" \t\r\n")
        value, end = make_scanner(_DEFAULTS)(text, 0)
        if end == len(text):
            return value
    except Exception:  # `json` knows other encodings, and words the error
        pass
    import json

    return json.loads(data)


def read_json(path: str) -> "dict[str, Any]":
    """The object in a file, or an empty one if there is no file. Raises ValueError."""
    try:
        with open(path, "rb") as file:
            value = loads(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def write_json(
    path: str, value: "Mapping[str, Any]", *, durable: bool = False, indent: int | None = None
) -> None:
    """Replace a file atomically. Only its owner can read it."""
    import json

    from memark.store.files import write_private

    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_private(path, json.dumps(value, indent=indent).encode() + b"\n", durable=durable)
