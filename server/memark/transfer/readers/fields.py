"""Loading untrusted JSON within limits, and reading its fields by type."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from memark.messages import MemarkError, tr
from memark.text import dates
from memark.transfer.incoming import malformed, require_count, too_large

MAX_DEPTH = 64
MAX_VALUES = 5_000_000

T = TypeVar("T")


def require_few_values(data: bytes) -> None:
    """Count values before parsing, since as Python objects they take up to 30 times the space."""
    up_to_a_value = rb'(?:[^"\[{,]++|"(?:[^"\\]++|\\.)*+")*+[\[{,]'
    if sum(map(data.count, b"[{,")) > MAX_VALUES and re.match(
        b"(?:%s){%d}+" % (up_to_a_value, MAX_VALUES + 1), data
    ):
        raise too_large(tr("{limit} JSON values", limit=f"{MAX_VALUES:,}"))


def load(text: str, first_line: int = 1) -> Any:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise malformed(
            tr(
                "line {line}, column {column} is not valid JSON ({cause})",
                line=first_line + error.lineno - 1,
                column=error.colno,
                cause=error.msg,
            )
        ) from error
    except RecursionError as error:
        raise _too_deep() from error
    except ValueError as error:
        raise malformed(tr("the number is too large")) from error
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            break
    else:
        raise _too_deep()
    if re.search(r"\\u[dD]", text) and re.search(
        "[\ud800-\udfff]", json.dumps(value, ensure_ascii=False)
    ):
        raise malformed(tr("the text is not valid Unicode"))
    return value


class Fields:
    """A JSON object. An absent or null field gets its default, and an invalid one is named.

    cattrs is not used here because it converts where this must refuse: it reads a null title as
    "None", and "false" as true.
    """

    def __init__(self, value: object, where: str) -> None:
        if not isinstance(value, dict):
            raise malformed(tr("{where} is not an object", where=where))
        self.raw: dict[str, Any] = value
        self.where = where

    def text(self, key: str) -> str:
        value = self._typed(key, str, "")
        if "\0" in value:
            raise self.invalid(key)
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        return self._typed(key, bool, default)

    def number(self, key: str) -> float:
        value = self.raw.get(key) or 0
        if not isinstance(value, int | float) or not abs(value) < 1e15:
            raise self.invalid(key)
        return value

    def choice(self, key: str, choices: Collection[T]) -> T | None:
        if (value := self.raw.get(key)) is None:
            return None
        for choice in choices:
            if choice == value:
                return choice
        raise self.invalid(key)

    def texts(self, key: str) -> list[str]:
        values = self.array(key)
        if not all(isinstance(value, str) and "\0" not in value for value in values):
            raise self.invalid(key)
        return values

    def array(self, key: str) -> list[Any]:
        return self._typed(key, list, [])

    def objects(self, key: str) -> Iterator["Fields"]:
        require_count(len(values := self.array(key)))
        return (Fields(item, f"{key}[{number}]") for number, item in enumerate(values))

    def time(self, key: str) -> str | None:
        """Read a time in ISO 8601, or in JavaScript's milliseconds."""
        if not (value := self.raw.get(key)):
            return None
        try:
            if not isinstance(value, str):
                value = dates.timestamp(self.number(key) / 1000)
            return dates.timestamp(dates.seconds(value))
        except (ValueError, OverflowError, OSError) as error:
            raise self.invalid(key) from error

    def invalid(self, key: str) -> MemarkError:
        value = json.dumps(self.raw.get(key), ensure_ascii=False)[:60]
        return self.error(tr("{key} cannot be {value}", key=key, value=value))

    def error(self, cause: str) -> MemarkError:
        return malformed(f"{self.where}: {cause}" if self.where else cause)

    def _typed(self, key: str, kind: type[T], default: T) -> T:
        if (value := self.raw.get(key)) is None:
            return default
        if not isinstance(value, kind):
            raise self.invalid(key)
        return value


def _too_deep() -> MemarkError:
    return too_large(tr("{limit} levels of nesting", limit=MAX_DEPTH))
