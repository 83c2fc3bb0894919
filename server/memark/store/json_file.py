"""Reading and writing the small JSON files that hold this machine's state."""

import json
import os
from collections.abc import Mapping
from typing import Any


def read_json(path: str) -> dict[str, Any]:
    """The object in a file, or an empty one if there is no file. Raises ValueError."""
    try:
        with open(path, "rb") as file:
            value = json.loads(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def write_json(
    path: str, value: Mapping[str, Any], *, durable: bool = False, indent: int | None = None
) -> None:
    """Replace a file atomically. Only its owner can read it."""
    from memark.store.files import write_private

    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_private(path, json.dumps(value, indent=indent).encode() + b"\n", durable=durable)
