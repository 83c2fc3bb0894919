"""The names and roles of a library's files. Their paths are relative, with forward slashes."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from memark.messages import tr
from memark.store.error_log import ErrorLog
from memark.text.types import Home, Shelf
from memark.tuples import NamedTuple

PROJECT_FILE = "project.md"

Kind = Literal["notes", "folder", "log", "reflection", "shelf", "dsh-archive", "copy"]
"""`place_of` never gives `copy`. The index uses it for the files that `conflict_copies` finds."""

_FULL_BYTES = 1 << 17
# Most hook calls need neither pattern, so `re` compiles them on first use.
_NAME = r"(?ais)(.+?)(?:(?<!\+)\+([1-9]\d{0,5}))?\.md"
_DAY = r"(?a)\d{4}-\d\d-\d\d"
_SHELF_STEMS: dict[str, Shelf] = {"inbox": "inbox", "archive": "archive", "trash": "trash"}


class Place(NamedTuple):
    """What a file's path says about the records in it."""

    kind: Kind
    project: str | None
    stem: str
    """The file's name without its extension and its part number."""
    part: int = 1
    shelf: Shelf | None = None


class Layout:
    """The folders of one library."""

    def __init__(self, root: str) -> None:
        self.root = os.path.abspath(root)
        self.state = os.path.join(self.root, ".state")
        self.errors = ErrorLog(os.path.join(self.state, "errors.jsonl"))

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def name(self, path: str) -> str:
        """A library file's path within the library, and any other file's real path."""
        folder, file_name = os.path.split(os.path.abspath(path))
        root = os.path.realpath(self.root) + os.sep
        real = os.path.realpath(path)
        for candidate in (os.path.join(os.path.realpath(folder), file_name), real):
            if os.path.normcase(candidate).startswith(os.path.normcase(root)):
                relative = candidate[len(root) :].replace(os.sep, "/")
                if place_of(relative) or _is_conflict_copy(relative):
                    return relative
        return real

    def create(self) -> None:
        os.makedirs(self.root, mode=0o700, exist_ok=True)
        os.makedirs(self.state, mode=0o700, exist_ok=True)
        # The library may be inside a Git repository, and `.state/` can hold a password.
        ignore = os.path.join(self.state, ".gitignore")
        if not (os.path.isfile(ignore) and os.path.getsize(ignore)):
            with suppress(OSError), open(ignore, "wb") as file:
                file.write(b"*\n")

    def is_full(self) -> bool:
        """Whether the disk is too full for a write. SQLite may report only an I/O error."""
        if not os.path.isdir(self.root):
            return False
        if sys.platform == "win32":
            import shutil  # imported here to keep the hook fast on other systems

            return shutil.disk_usage(self.root).free < _FULL_BYTES
        disk = os.statvfs(self.root)
        # Some network mounts report no blocks at all.
        return disk.f_blocks > 0 and disk.f_bavail * disk.f_frsize < _FULL_BYTES

    def project_keys(self) -> list[str]:
        entries = _entries(os.path.join(self.root, "workspaces"))
        return sorted(entry.name for entry in entries if os.path.isdir(entry))

    def markdown_files(self) -> Iterator[tuple[str, os.stat_result]]:
        """Each `.md` file in a folder that can contain memories. Use `place_of` to filter them."""
        folders = ["", "folders/"]
        for key in sorted(entry.name for entry in self._readable_entries("workspaces/")):
            folders += [
                f"workspaces/{key}/{part}" for part in ("", "folders/", "reflections/", "archive/")
            ]
        for folder in folders:
            for entry in self._readable_entries(folder):
                try:
                    if entry.name[-3:].lower() == ".md" and entry.is_file():
                        yield folder + entry.name, entry.stat()
                except PermissionError as error:
                    self.report_unreadable(folder + entry.name, error)
                except OSError:  # an editor is saving it by a rename, or it is a link that loops
                    continue

    def report_unreadable(self, path: str, error: OSError) -> None:
        """Tell the user of a file or folder that cannot be read. The rest of the library still works."""
        self.errors.record_once(
            "index",
            tr(
                "{path} cannot be read, and is left out: {cause}",
                path=self.absolute(path),
                cause=error.strerror,
            ),
        )

    def is_out_of_reach(self, path: str) -> bool:
        """Whether a file that `markdown_files` does not list may still exist, in an unreadable folder."""
        try:
            for folder in filter(path.startswith, ("workspaces", os.path.dirname(path))):
                _entries(self.absolute(folder))
            os.lstat(self.absolute(path))
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            return True
        return False

    def _readable_entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return _entries(os.path.join(self.root, folder))
        except OSError as error:
            if not folder:
                raise
            self.report_unreadable(folder, error)
            return []


def place_of(path: str) -> Place | None:
    """A file's role, or None if it is not a memory file of the library, like CALENDAR.md."""
    *folders, file_name = path.split("/")
    project = None
    if len(folders) >= 2 and folders[0] == "workspaces":
        project, folders = folders[1], folders[2:]
    match = re.fullmatch(_NAME, file_name)
    if not match or file_name.startswith("."):
        return None
    stem, part = match[1], int(match[2] or 1)
    if folders == ["folders"]:
        return Place("folder", project, stem, part)
    if not folders and stem.lower() == "memory":
        return Place("notes", project, "MEMORY", part)
    if project is None:
        if not folders and (shelf := _SHELF_STEMS.get(stem.lower())):
            return Place("shelf", None, shelf, part, shelf)
        archived = not folders and stem == "archived-user"
    else:
        if re.fullmatch(_DAY, stem) and folders in ([], ["reflections"]):
            return Place("reflection" if folders else "log", project, stem, part)
        archived = folders == ["archive"]
    return Place("dsh-archive", project, stem, part, "archive") if archived else None


def is_project_file(path: str) -> bool:
    return path.split("/")[::2] == ["workspaces", PROJECT_FILE] and path.count("/") == 2


def path_of(place: Place) -> str:
    folder = {"folder": "folders/", "reflection": "reflections/"}.get(place.kind, "")
    scope = f"workspaces/{place.project}/" if place.project else ""
    return f"{scope}{folder}{place.stem}{f'+{place.part}' if place.part > 1 else ''}.md"


def implied_home(place: Place) -> Home | None:
    """The home of the records in a file, apart from their folder.

    It is None for the inbox, archive and trash, where each record's `meta` line names its home.
    """
    if place.kind == "log" or place.kind == "reflection":
        return Home(place.project, journal=place.kind, day=place.stem)
    if place.kind == "dsh-archive" and re.fullmatch(_DAY, place.stem):
        return Home(place.project, journal="log", day=place.stem)
    return None if place.kind == "shelf" else Home(place.project)


def _is_conflict_copy(path: str) -> bool:
    from memark.store.conflict_copies import originals_by_name  # that module imports this one

    return bool(originals_by_name(path))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []
