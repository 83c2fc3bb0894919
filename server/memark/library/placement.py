"""Choosing the file that a record is written to, and creating folders and projects as needed."""

import os
import re
import unicodedata
from typing import Any

from memark.index.connection import Index
from memark.index.entry import Folder
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.store.layout import Place, path_of
from memark.text.ids import folder_id, new_id
from memark.text.meta import PROJECT_KEY
from memark.text.types import Home, Shelf

PART_BYTES = 256 * 1024
MAX_FOLDER_NAME = 200

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\w")


class Placement:
    """The new files, folders and front matter that one change has planned so far."""

    def __init__(self, index: Index, cwd: str | None) -> None:
        self.headers: dict[str, dict[str, Any]] = {}
        self.folders = {folder.id: folder for folder in index.folders()}
        self.conflicted = set(index.conflicted_files())
        self._index = index
        self._cwd = cwd
        self._sizes: dict[tuple[object, ...], dict[str, int]] = {}
        self._stems: dict[tuple[str | None, str], str] = {}
        self._projects: set[str] = set()

    def folder_named(self, name: str) -> Folder:
        """Return the folder with this name. A new folder gets its file when a record is put in it."""
        name = folder_name(name)
        if known := next((folder for folder in self.folders.values() if folder.name == name), None):
            return known
        fresh = folder_id(name) if folder_id(name) not in self.folders else folder_id(new_id())
        return self.add_folder(fresh, name)

    def add_folder(self, folder: str, name: str, order: float | None = None) -> Folder:
        last = max((known.order for known in self.folders.values()), default=0)
        self.folders[folder] = Folder(folder, name, int(last) + 1 if order is None else order, [])
        return self.folders[folder]

    def resolve_folder(self, home: Home) -> Home:
        """Return the home with its folder's current id and name. A deleted folder is recreated."""
        folder = self.folders.get(home.folder or "")
        if folder is None and home.folder_name:
            folder = self.folder_named(home.folder_name)
        return home._replace(folder=folder and folder.id, folder_name=folder and folder.name)

    def file_for(self, home: Home | None, shelf: Shelf | None, size: int = 0) -> str:
        """Return the first file for this home or shelf that has room and no conflict.

        If there is none, the result is a new file with the next number.
        """
        if shelf:
            return self._part(Place("shelf", None, shelf), None, size)
        if home is None:
            raise MemarkError(
                "no-home",
                tr(
                    "The scope of this memory cannot be read. Choose the scope and the folder that it should go to."
                ),
            )
        if home.journal and home.day:
            return self._part(Place(home.journal, home.project, home.day), None, size)
        if home.folder is None:
            return self._part(Place("notes", home.project, "MEMORY"), None, size)
        folder = self.folders[home.folder]
        return self._part(
            Place("folder", home.project, self._stem(home.project, folder)), folder, size
        )

    def close(self, path: str) -> None:
        """Treat a file as full for the rest of this change."""
        for sizes in self._sizes.values():
            if path in sizes:
                sizes[path] = PART_BYTES

    def ensure_project(self, key: str, name: str | None = None) -> None:
        """Create the project's `project.md` if it is missing, which makes the key permanent."""
        if key in self._projects:
            return
        if not PROJECT_KEY.fullmatch(key):
            raise MemarkError("unknown-project", tr("{key} is not a project key.", key=key[:80]))
        self._projects.add(key)
        layout, path = self._index.layout, projects.project_file(key)
        if not os.path.exists(layout.absolute(path)):
            here = projects.project_at(layout, self._cwd)
            project = here if here and here.key == key else projects.describe(layout, key)
            header = self.headers.setdefault(path, {})
            header.setdefault("name", name or project.name)
            if project.local_only:  # its earlier `project.md` was deleted
                header.setdefault("localOnly", True)

    def _part(self, place: Place, folder: Folder | None, size: int) -> str:
        group = (place.kind, place.project, folder.id if folder else place.stem)
        if group not in self._sizes:
            name = {"folder": folder.id} if folder else {"stem": place.stem}
            parts = self._index.files(kind=place.kind, project=place.project, **name)
            self._sizes[group] = {
                file.path: PART_BYTES if file.path in self.conflicted else file.size
                for file in sorted(parts, key=lambda file: file.part)
            }
        sizes = self._sizes[group]
        path = next((path for path, used in sizes.items() if used < PART_BYTES), None)
        while path is None:
            candidate = path_of(place)
            if candidate in sizes or os.path.lexists(self._index.layout.absolute(candidate)):
                place = place._replace(part=place.part + 1)
            else:
                path, sizes[candidate] = candidate, 0
                if folder:
                    order = int(folder.order) if folder.order == int(folder.order) else folder.order
                    self.headers[path] = {"id": folder.id, "name": folder.name, "order": order}
        sizes[path] += size
        return path

    def _stem(self, project: str | None, folder: Folder) -> str:
        """Return a file name that is valid on every system and unique regardless of case."""
        if (project, folder.id) not in self._stems:
            files = self._index.files(kind="folder", project=project)
            rows = [(file.folder, file.stem) for file in files]
            stem = dict(rows).get(folder.id)
            if stem is None:
                others = [
                    *(name for _, name in rows),
                    *(name for (scope, _), name in self._stems.items() if scope == project),
                ]
                taken = {unicodedata.normalize("NFKC", name).casefold() for name in others}
                stem = slug = _slug(folder.name)
                number = 1
                while stem in taken:
                    stem = f"{slug}-{(number := number + 1)}"
            self._stems[project, folder.id] = stem
        return self._stems[project, folder.id]


def folder_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name or len(name) > MAX_FOLDER_NAME:
        raise MemarkError(
            "bad-folder-name",
            tr("A folder name must have 1 to {limit} characters.", limit=MAX_FOLDER_NAME),
        )
    return name


def _slug(name: str) -> str:
    slug = re.sub(r"\W+", "-", unicodedata.normalize("NFKC", name).casefold())[:48].strip("-")
    return f"{slug}-folder".lstrip("-") if not slug or _WINDOWS_DEVICE.fullmatch(slug) else slug
