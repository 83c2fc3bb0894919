"""Creating, renaming, ordering and deleting folders.

A folder has the same id, name and position in every scope that uses it.
"""

from collections.abc import Sequence
from typing import Literal

from attrs import evolve

from memark.index import filters, orders
from memark.index.entry import Folder
from memark.library.change import Change
from memark.library.destination import find_folder
from memark.library.library import Library
from memark.library.lifecycle.shelf_state import shelve
from memark.library.lookup import editable
from memark.library.memories.overview import FolderRow, Folders, list_folders
from memark.library.placement import folder_name
from memark.library.preview import Outcome, conflict_error, outcome, staged
from memark.messages import MemarkError, tr
from memark.text.types import Home


def create(library: Library, name: str) -> FolderRow:
    """Create an empty folder at the end of the order. Its name can have up to 200 characters."""
    with library.change(tr("create a folder")) as change:
        _require_free(change, name := folder_name(name))
        folder = change.placement.folder_named(name)
        change.placement.file_for(Home(folder=folder.id), None)
    return _row(library, folder.id)


def rename(library: Library, folder: str, name: str) -> FolderRow:
    """Rename a folder, given by its id or name. A temporary folder becomes permanent."""
    with library.change(tr("rename a folder")) as change:
        found, name = find_folder(change.index, folder), folder_name(name)
        if name != found.name:
            _require_free(change, name)
            change.placement.add_folder(found.id, name, found.order)
            _write_header(change, found, name=name)
            if not found.paths:
                change.placement.file_for(Home(folder=found.id), None)
            shelved = filters.SHELVED & filters.UNSHADOWED & filters.INTACT
            for entry in change.index.select(filters.in_folder(found) & shelved):
                if entry.path not in change.placement.conflicted:
                    home = Home(entry.project, found.id)
                    change.put(evolve(editable(change.index, entry), home=home))
    return _row(library, found.id)


def reorder(library: Library, folders: Sequence[str]) -> Folders:
    """Put these folders first, in this order. The other folders follow in their existing order."""
    with library.change(tr("reorder folders")) as change:
        first = [find_folder(change.index, name) for name in folders]
        _arrange(
            change,
            list({folder.id: folder for folder in [*first, *change.index.folders()]}.values()),
        )
    return list_folders(library)


def shift(library: Library, folder: str, by: int) -> Folders:
    """Move a folder down the order by a number of places, or up if the number is negative."""
    with library.change(tr("reorder folders")) as change:
        found, order = find_folder(change.index, folder), change.index.folders()
        if found in order:
            position = max(0, order.index(found) + by)
            order.remove(found)
            order.insert(position, found)
            _arrange(change, order)
    return list_folders(library)


def delete(
    library: Library, folder: str, contents: Literal["keep", "trash"] = "keep", apply: bool = False
) -> Outcome:
    """Delete a folder in every scope, and unfile or trash its live and pending memories.

    Restoring a memory that was trashed with its folder brings the folder back.
    """
    with staged(library, tr("delete a folder"), apply=apply) as change:
        found = find_folder(change.index, folder)
        for path in change.placement.conflicted.intersection(found.paths):
            raise conflict_error(change, path)
        where = filters.in_folder(found) & filters.UNSHADOWED
        affected = []
        for entry in change.index.select(where, orders.IN_FILES):
            counts = entry.shelf in (None, "inbox")
            if not counts and (contents == "trash" or entry.path in change.placement.conflicted):
                continue
            memory = editable(change.index, entry)
            if contents == "trash":
                change.put(shelve(change, memory, "trash"))
            else:
                change.put(evolve(memory, home=Home(entry.project)))
            if counts:
                affected.append(memory)
        change.direct.vacated += found.paths
    return outcome(affected, applied=apply)


def _arrange(change: Change, order: Sequence[Folder]) -> None:
    for position, folder in enumerate((listed for listed in order if listed.paths), 1):
        if folder.order != position:
            _write_header(change, folder, order=position)


def _write_header(
    change: Change, folder: Folder, name: str | None = None, order: int | None = None
) -> None:
    """Write the whole header, because when a folder's files disagree, the newest one wins."""
    position = folder.order if order is None else order
    fields = {
        "id": folder.id,
        "name": name or folder.name,
        "order": int(position) if position == int(position) else position,
    }
    for path in folder.paths:
        change.set_header(path, fields)


def _require_free(change: Change, name: str) -> None:
    if any(folder.name == name for folder in change.index.folders()):
        raise MemarkError(
            "folder-exists", tr("There is already a folder {name}. Choose another name.", name=name)
        )


def _row(library: Library, folder: str) -> FolderRow:
    return next(row for row in list_folders(library).folders if row.id == folder)
