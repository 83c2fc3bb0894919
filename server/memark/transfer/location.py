"""Showing and changing the library's location. The old folder is never deleted or changed."""

import fnmatch
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Literal

from attrs import frozen

from memark.index import filters
from memark.library.admin.configuration import require_unlocked
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import backups, environment, files, tombstones
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout, place_of
from memark.transfer import known_files, sources
from memark.transfer.writing import write_batch

_NOT_COPIED = ("index-*.db*", "*lock", "*.tmp")
"""The files in `.state/` that are rebuilt on demand or belong to running processes."""


@frozen
class LibraryLocation:
    path: str
    source: Literal["variable", "saved", "default"]
    default: str
    locked: bool
    variable: str | None
    """The environment variable that overrides the location."""
    found: list[str]
    """Libraries of dsh-auto-memory on this machine, which can be opened in place."""


@frozen
class Relocated:
    applied: bool
    path: str
    previous: str
    mode: Literal["switch", "copy", "merge", "stay"]
    """`merge` is a copy into a folder that has memories. `stay` means the library is already there."""
    present: int
    """The number of memories that the new folder already has."""
    added: int
    revised: int
    """The number of memories in both folders whose newer text will wait in the inbox."""
    skipped: int
    backup: str | None
    """The backup of the new folder's files from before a merge."""


def get_location(library: Library) -> LibraryLocation:
    """Show the library's folder, its default, what overrides it, and other libraries that were
    found.
    """
    _refresh_if_there(library)
    root, named = library.layout.root, environment.variable("DIR")
    found = [
        folder
        for folder in known_files.dsh_folders()
        if not known_files.is_same(folder, root) and _memory_files(Layout(folder))
    ]
    return LibraryLocation(
        path=root,
        source=environment.locate().source,
        default=environment.default_library(),
        locked=bool(named),
        variable=named[0] if named else None,
        found=found,
    )


def set_location(
    library: Library, path: str | None = None, copy: bool = False, apply: bool = False
) -> Relocated:
    """Use the library at `path`, or the default one. With `copy`, the memories are taken along."""
    _refresh_if_there(library)
    old = library.layout
    new = Layout(environment.default_library() if path is None else _folder(library, path))
    _require_movable(old, new)
    if known_files.is_same(old.root, new.root):
        return Relocated(apply, old.root, old.root, "stay", library.index.count(), 0, 0, 0, None)
    has_memories = bool(_memory_files(new))
    present, decisions, backup = 0, [], None
    # Holding the lock keeps other writers from adding to the old folder behind the copy.
    # Without a copy the old folder is not needed, and may be gone.
    with library.change(tr("move the library"), undoable=False) if copy else nullcontext():
        taken = library.index.count(filters.UNSHADOWED) if copy else 0
        if has_memories:
            with _opened(new, library.cwd, apply) as target:
                present = target.index.count(filters.UNSHADOWED)
                if copy:
                    batch = sources.read_library(old)
                    backup = _back_up(new) if apply else None
                    decisions = write_batch(target, batch, apply)
        elif copy and apply:
            _copy(old, new)
        if apply:
            new.create()
            _point_to(None if path is None else new.root)
    if apply:
        library.refresh()
    actions = Counter(decision.action for decision in decisions)
    return Relocated(
        applied=apply,
        path=new.root,
        previous=old.root,
        mode=("merge" if has_memories else "copy") if copy else "switch",
        present=present,
        added=actions["add"] if has_memories else taken,
        revised=actions["revise"],
        skipped=actions["skip"],
        backup=backup,
    )


def _refresh_if_there(library: Library) -> None:
    """Refresh the library unless its folder is missing, as after the user moved it by hand."""
    try:
        library.refresh()
    except MemarkError as error:
        if error.code != "library-missing":
            raise


@contextmanager
def _opened(layout: Layout, cwd: str | None, for_writing: bool) -> Iterator[Library]:
    """Open another library. A preview opens a temporary copy, to avoid leaving an index behind."""
    in_place = for_writing or os.path.isdir(layout.state)
    with tempfile.TemporaryDirectory() as scratch:
        if not in_place:
            for path in (*_memory_files(layout), tombstones.PATH):
                if os.path.exists(layout.absolute(path)):
                    os.makedirs(os.path.dirname(os.path.join(scratch, path)), exist_ok=True)
                    shutil.copy2(layout.absolute(path), os.path.join(scratch, path))
        library = Library(layout.root if in_place else scratch, cwd)
        try:
            library.index.refresh()
            yield library
        finally:
            library.index.close()


def _folder(library: Library, path: str) -> str:
    if not path.strip() or "\0" in path:
        raise MemarkError("bad-location", tr("Give the path of a folder."))
    return library.resolve(path)


def _require_movable(old: Layout, new: Layout) -> None:
    require_unlocked("library", environment.variable("DIR"))
    if os.path.exists(new.root) and not os.path.isdir(new.root):
        raise MemarkError("bad-location", tr("{path} is not a folder.", path=new.root))
    if known_files.is_within(new.root, old.root) != known_files.is_within(old.root, new.root):
        raise MemarkError(
            "bad-location",
            tr(
                "One of {path} and {library} is inside the other. Choose a separate folder.",
                path=new.root,
                library=old.root,
            ),
        )
    files.require_writable(new.state)


def _copy(old: Layout, new: Layout) -> None:
    """Copy every file, settings included. A file that the new folder already has is kept."""
    new.create()
    for folder, folders, names in os.walk(old.root):
        target = os.path.join(new.root, os.path.relpath(folder, old.root))
        os.makedirs(target, exist_ok=True)
        for name in (*names, *folders):
            source, copy = os.path.join(folder, name), os.path.join(target, name)
            skipped = folder == old.state and any(
                fnmatch.fnmatch(name, pattern) for pattern in _NOT_COPIED
            )
            if skipped or os.path.lexists(copy):
                continue
            if os.path.islink(source):
                os.symlink(os.path.realpath(source), copy)
            elif os.path.isfile(source):
                shutil.copy2(source, copy + ".tmp")
                os.replace(copy + ".tmp", copy)


def _back_up(layout: Layout) -> str:
    originals = {path: files.read(layout.absolute(path), 1 << 40) for path in _memory_files(layout)}
    return backups.save(layout, "pre-switch", originals)


def _point_to(root: str | None) -> None:
    saved = read_json(environment.pointer_file())
    saved.pop("library", None)
    write_json(
        environment.pointer_file(),
        saved | ({"library": root} if root else {}),
        durable=True,
        indent=2,
    )


def _memory_files(layout: Layout) -> list[str]:
    return [path for path, _ in layout.markdown_files() if place_of(path)]
