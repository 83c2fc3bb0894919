"""Resolving the scope and the folder that the user chooses for a memory."""

import re
from typing import Literal

from attrs import evolve, frozen

from memark.index import filters, queries
from memark.index.connection import Index
from memark.index.entry import Folder
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import overrides
from memark.library.placement import folder_name
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.text.ids import folder_id
from memark.text.memory import Memory
from memark.text.types import Home

Scope = Literal["global", "project"]

_FOLDER_ID = re.compile(r"fld_[0-9a-f]{16}")


@frozen
class Destination:
    """A new scope, a new folder, or both. The part that is not set stays unchanged."""

    scope: Scope | None = None
    project: str | None = None
    sets_folder: bool = False
    folder: Folder | None = None

    def __bool__(self) -> bool:
        return self.scope is not None or self.sets_folder

    def home_for(self, home: Home | None) -> Home | None:
        """Return a memory's new home.

        A log entry or a reflection that is put in a folder, or made global, becomes an ordinary
        memory.
        """
        if not self:
            return home
        if home is None and self.scope is None:
            return None
        home = home or Home()
        if self.scope:
            home = home._replace(project=self.project)
        if self.sets_folder:
            folder = self.folder
            return Home(home.project, folder and folder.id, folder and folder.name)
        return home if home.project else home._replace(journal=None, day=None)


def destination(
    library: Library,
    change: Change,
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
) -> Destination:
    """Resolve a request's choices. `folder` is an id, a possibly new name, or empty for no folder."""
    if project_key is not None and scope == "global":
        raise MemarkError("bad-request", tr("A memory cannot be both global and in a project."))
    in_project = scope == "project" or project_key is not None
    return Destination(
        "project" if in_project else scope,
        known_project(library, project_key) if in_project else None,
        folder is not None,
        _folder(change, folder) if folder else None,
    )


def rehomed(change: Change, memory: Memory, to: Destination) -> Memory:
    """Return the memory with its new home, ready to `put`.

    A folder that the user names gets a file at once, even if the memory stays on a shelf.
    """
    home = to.home_for(memory.home)
    if to and home is None:
        raise no_home(memory)
    if home and memory.shelf and to.folder and not to.folder.paths:
        change.placement.file_for(home, None)
    return overrides.marked(moved_to(change, memory, home), home=home != memory.home)


def moved_to(change: Change, memory: Memory, home: Home | None) -> Memory:
    """Return the memory with this home, and stage its revisions to follow it to another scope."""
    if home and memory.home and home.project != memory.home.project:
        # A proposal repeats its memory's text, so it must not stay behind in a scope that syncs.
        for entry in change.revisions.get(memory.id, ()):
            change.put(evolve(change.get(entry.id), home=home))
    return evolve(memory, home=home)


def no_home(memory: Memory) -> MemarkError:
    return MemarkError(
        "no-home",
        tr(
            'The scope of "{title}" cannot be read. Choose whether it is global or belongs to a project.',
            title=memory.title,
        ),
    )


def known_project(library: Library, key: str | None, *, follow: bool = True) -> str:
    """Return the key of a project that the library knows, by default the current project."""
    if key is None:
        return library.require_project().key
    if key not in library.layout.project_keys():
        here = library.project()
        if not (here and here.key == key) and not library.index.count(filters.having(project=key)):
            raise MemarkError(
                "unknown-project",
                tr("No project has the key {key}.", key=key[:80]),
                command="memark projects",
            )
    return projects.follow_links(library.layout, key) if follow else key


def known_folders(index: Index) -> list[Folder]:
    """List the folders that have a file, then those that only memories in the inbox refer to."""
    found = {folder.id: folder for folder in index.folders()}
    names = {folder.name for folder in found.values()}
    last = max((folder.order for folder in found.values()), default=0)
    for key, name in queries.inbox_folders(index):
        if key not in found and name not in names:
            key = key or folder_id(name)
            found.setdefault(key, Folder(key, name, last + 1, []))
            names.add(name)
    return list(found.values())


def find_folder(index: Index, folder: str) -> Folder:
    """Return the folder with this id or name."""
    if found := _match(index, folder):
        return found
    raise _unknown_folder(folder)


def _folder(change: Change, folder: str) -> Folder:
    if found := _match(change.index, folder):
        return found if found.paths else change.placement.add_folder(found.id, found.name)
    if _FOLDER_ID.fullmatch(folder):
        raise _unknown_folder(folder)
    return change.placement.folder_named(folder)


def _match(index: Index, folder: str) -> Folder | None:
    known = known_folders(index)
    return next((candidate for candidate in known if candidate.id == folder), None) or next(
        (candidate for candidate in known if candidate.name in (folder, folder_name(folder))), None
    )


def _unknown_folder(folder: str) -> MemarkError:
    return MemarkError(
        "unknown-folder",
        tr("There is no folder {folder}.", folder=folder[:80]),
        command="memark folders",
    )
