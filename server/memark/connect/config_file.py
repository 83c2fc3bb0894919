"""A host's files before and after Memark's edits, and writing them with a backup."""

import json
import os
import re
from typing import Any, TypeVar

from memark.connect.jsonc import Jsonc, Path
from memark.messages import MemarkError, tr
from memark.store import files

MAX_BYTES = 64 * 1024 * 1024
BACKUP_SUFFIX = ".memark-backup"

_BLANK = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:[\s{},]|"version"\s*:\s*1|"(?:hooks|mcp|mcpServers|servers)"\s*:)*+'
)
"""A config with no setting and no comment, apart from what Memark's own entries need."""

T = TypeVar("T", dict[str, Any], list[Any])


class HostFile:
    """A file in a host's folder. Its content is None where the file does not exist."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.before = self.after = files.read(path, MAX_BYTES)
        if len(self.before or b"") > MAX_BYTES:
            raise self.broken(tr("it is larger than {limit} MiB", limit=MAX_BYTES >> 20))

    def write(self) -> str | None:
        """Write the changes, and return the path of the backup if one was made.

        The first backup is never overwritten. A file is deleted only when nothing of the user's is
        in it, and then it needs no backup.
        """
        backup = None
        if self.before is not None and self.after is not None:
            # The backup is not kept in the library, since it may hold other programs' credentials.
            backup = self.path + BACKUP_SUFFIX
            if os.path.lexists(backup):
                backup += "-latest"
            files.write_private(backup, self.before, durable=True)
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


class ConfigFile(HostFile):
    """JSON with comments, or TOML. Raises `broken-config` if the host could not read it either."""

    def __init__(self, path: str, *, trailing_commas: bool = False) -> None:
        super().__init__(path)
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
            self._encode()

    def delete(self, path: Path) -> None:
        """Remove a value, and each object or array that is left empty by that."""
        while len(path) > 1 and len(self.get(path[:-1])) == 1:
            path = path[:-1]
        self._document.delete(path)
        self._encode()

    def remove_if_blank(self) -> None:
        """Delete a file that the edits have left blank, unless the user had a blank one before."""
        if self.after != self.before and _BLANK.fullmatch(self.after or b""):
            original = files.read(self.path + BACKUP_SUFFIX, MAX_BYTES)
            if original is not None and _BLANK.fullmatch(original):
                self.after = original
            elif not os.path.islink(self.path):
                self.after = None

    def _encode(self) -> None:
        self.after = (self._bom + self._document.text).encode()
