"""A host's config file, in JSON with comments or in TOML, before and after our edits."""

import json
import os
from typing import Any, TypeVar

from memark.connect.jsonc import Jsonc, Path
from memark.messages import MemarkError, tr
from memark.store import files

MAX_BYTES = 64 * 1024 * 1024
BACKUP_SUFFIX = ".memark-backup"

T = TypeVar("T", dict[str, Any], list[Any])


class ConfigFile:
    """Raises `broken-config` for a file that its host could not read either."""

    def __init__(self, path: str, *, trailing_commas: bool = False) -> None:
        self.path = path
        self.before = files.read(path, MAX_BYTES)
        self._touched = self._discarded = False
        if len(self.before or b"") > MAX_BYTES:
            raise self.broken(tr("it is larger than {limit} MiB", limit=MAX_BYTES >> 20))
        try:
            text = (self.before or b"").decode()
            self._bom = "\ufeff" if text.startswith("\ufeff") else ""
            text = text.removeprefix("\ufeff")
            if path.endswith(".toml"):
                from memark.connect.toml import Toml

                self._document: Jsonc | Toml = Toml(text)
            else:
                self._document = Jsonc(text, trailing_commas=trailing_commas)
        except UnicodeDecodeError as error:
            raise self.broken(tr("it is not UTF-8")) from error
        except json.JSONDecodeError as error:
            place = tr("line {line}, column {column}", line=error.lineno, column=error.colno)
            raise self.broken(f"{error.msg} ({place})") from error
        except (ValueError, RecursionError) as error:
            raise self.broken(str(error)) from error
        self.container((), dict)

    @property
    def after(self) -> bytes | None:
        if self._discarded:
            return None
        return (self._bom + self._document.text).encode() if self._touched else self.before

    def get(self, path: Path) -> Any:
        """Return a value, or None if it or one of its parents is missing."""
        value = self._document.value
        for key in path:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            else:
                return None
        return value

    def container(self, path: Path, kind: type[T]) -> T:
        """Return an object or an array, empty if it is missing. Refuse a value of another type."""
        if path and path[-1] not in self.container(path[:-1], dict):
            return kind()
        if isinstance(value := self.get(path), kind):
            return value
        name = ".".join(map(str, path)) or tr("the top level")
        raise self.broken(
            tr("{name} should be an object", name=name)
            if kind is dict
            else tr("{name} should be an array", name=name)
        )

    def set(self, path: Path, value: object) -> None:
        if self.get(path) != value:
            self._document.set(path, value)
            self._touched = True

    def delete(self, path: Path) -> None:
        """Remove a value, and each object or array that is left empty by that."""
        while len(path) > 1 and len(self.get(path[:-1])) == 1:
            path = path[:-1]
        self._document.delete(path)
        self._touched = True

    def discard(self) -> None:
        self._discarded = True

    def write(self) -> str | None:
        """Write the changes, and return the path of the backup if there was a file to copy."""
        backup = None
        if self.before is not None:
            # The backup is not kept in the library, since it may hold other programs' credentials.
            files.write_private(backup := self.path + BACKUP_SUFFIX, self.before, durable=True)
        files.replace(self.path, self.before, self.after)
        if self.before is None:
            os.chmod(self.path, 0o600)
        return backup

    def broken(self, cause: str) -> MemarkError:
        return MemarkError(
            "broken-config",
            tr(
                "{path} cannot be read: {cause}. The file was not changed. Fix it, and try again.",
                path=self.path,
                cause=cause,
            ),
        )
