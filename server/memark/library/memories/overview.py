"""Counting the memories in each folder, tag, project and shelf."""

from collections import Counter
from typing import Literal

from attrs import frozen

from memark.index import queries
from memark.index.connection import Index
from memark.index.team import clones
from memark.library.destination import known_folders
from memark.library.files.resolution import resolvable
from memark.library.library import Library
from memark.library.lifecycle import retention
from memark.store import projects

TeamState = Literal["none", "untrusted", "trusted"]


@frozen
class FolderRow:
    id: str
    name: str
    count: int
    """The number of live memories in the folder, in all scopes."""
    pending: int
    """The number of memories in the inbox that are meant for the folder."""
    temporary: bool
    """Whether the folder has no file, and is listed only while its memories are pending."""


@frozen
class TagRow:
    name: str
    count: int
    """The number of live memories with the tag. It is 0 if only shelved memories have it."""


@frozen
class ProjectRow:
    key: str
    name: str
    root: str | None
    """The project's folder on this machine, if that is known."""
    local_only: bool
    linked_to: str | None
    current: bool
    count: int
    """The number of live memories, not counting logs and reflections."""


@frozen
class Counts:
    live: int
    unfiled: int
    globals: int
    disabled: int
    logs: int
    reflections: int
    inbox: int
    archive: int
    trash: int
    missing: int
    """The number of memories whose file is gone, empty or cut off, and that await a decision."""
    team: int
    """The number of team memories in the working folder's clone. They count as live too."""


@frozen
class Overview:
    path: str
    revision: str
    """A token that changes whenever a memory or a folder does."""
    counts: Counts
    folders: list[FolderRow]
    tags: list[TagRow]
    projects: list[ProjectRow]
    trash: retention.TrashStatus
    conflicted: list[str]
    """The files with a conflict. They cannot be written, and they stop sync, until they are fixed."""
    resolvable: list[str]
    """Those of them that `resolve` handles: conflict copies, and files with Git's conflict markers."""
    team: TeamState
    """Whether the working folder's clone has team memory, and whether it counts."""
    renamed_from: str | None
    """The key of a project whose folder may have been renamed to the working folder."""


def overview(library: Library) -> Overview:
    """List the folders, tags, projects and shelves, with their counts."""
    index = library.index
    revision, groups = index.revision(), queries.groups(index)
    live = [group for group in groups if group.live]
    places: Counter[str | None] = Counter()
    for group in groups:
        places[group.shelf or group.journal] += group.size
    counts = Counts(
        live=places[None],
        unfiled=sum(group.size for group in live if group.folder is None),
        globals=sum(group.size for group in live if group.project is None),
        team=sum(group.size for group in live if group.team),
        disabled=sum(group.size for group in live if not group.enabled),
        logs=places["log"],
        reflections=places["reflection"],
        inbox=places["inbox"],
        archive=places["archive"],
        trash=places["trash"],
        missing=len({entry.anchor or entry.id for entry in index.vanished(missing=True)}),
    )
    return Overview(
        library.layout.root,
        revision,
        counts,
        _folders(index, groups),
        list_tags(library).tags,
        _projects(library, groups),
        retention.status(library),
        list(map(library.layout.absolute, index.conflicted_files())),
        resolvable(library),
        team_state(library),
        _renamed_from(library),
    )


@frozen
class Folders:
    folders: list[FolderRow]


def list_folders(library: Library) -> Folders:
    """List the folders in the user's order."""
    return Folders(_folders(library.index, queries.groups(library.index)))


@frozen
class Tags:
    tags: list[TagRow]


def list_tags(library: Library) -> Tags:
    """List the tags in use outside the trash, most used first."""
    return Tags([TagRow(name, count) for name, count in queries.tag_counts(library.index).items()])


@frozen
class Projects:
    projects: list[ProjectRow]
    renamed_from: str | None
    """The key of a project whose folder may have been renamed to the working folder."""


def list_projects(library: Library) -> Projects:
    """List the projects that the library knows, starting with the current one."""
    return Projects(_projects(library, queries.groups(library.index)), _renamed_from(library))


def _renamed_from(library: Library) -> str | None:
    origin = projects.probable_origin(library.layout, library.project())
    return origin.key if origin else None


def team_state(library: Library) -> TeamState:
    if library.index.team:
        return "trusted"
    clone = clones.clone_at(library.layout, library.cwd)
    return "untrusted" if clone and clone.has_team_folder else "none"


def _folders(index: Index, groups: list[queries.Group]) -> list[FolderRow]:
    folders = known_folders(index)
    ids, by_name = {folder.id for folder in folders}, {folder.name: folder.id for folder in folders}
    live: Counter[str | None] = Counter()
    pending: Counter[str | None] = Counter()
    for group in groups:
        key = group.folder if group.folder in ids else by_name.get(group.folder_name or "")
        if group.shelf in (None, "inbox"):
            (pending if group.shelf else live)[key] += group.size
    return [
        FolderRow(folder.id, folder.name, live[folder.id], pending[folder.id], not folder.paths)
        for folder in folders
    ]


def _projects(library: Library, groups: list[queries.Group]) -> list[ProjectRow]:
    layout, here = library.layout, library.project()
    counts: Counter[str] = Counter(
        dict.fromkeys([*layout.project_keys(), *([here.key] if here else [])], 0)
    )
    for group in groups:
        if group.project:
            counts[group.project] += group.size if group.live else 0
    rows = []
    for key, count in counts.items():
        project = here if here and here.key == key else projects.describe(layout, key)
        target = projects.follow_links(layout, key)
        rows.append(
            ProjectRow(
                key,
                project.name,
                project.root,
                project.local_only,
                None if target == key else target,
                project is here,
                count,
            )
        )
    return sorted(rows, key=lambda row: (not row.current, row.name.casefold(), row.key))
