"""Showing and changing the library's location. The old folder is never deleted or changed."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Literal

from attrs import evolve, frozen

from memark.index import filters
from memark.library.admin.configuration import require_unlocked
from memark.library.library import Library
from memark.messages import MemarkError, tr, trn
from memark.store import environment, files, settings, tombstones
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout, place_of
from memark.store.settings import DEFAULTS, Settings
from memark.store.writing import backups
from memark.store.writing.lock import locked
from memark.transfer import known_files, merge, mirror, sources
from memark.transfer.writing import write_batch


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
    """The backup of the new folder's files from before they were changed."""
    effects: list[str]
    """Sentences for the user about what else changes: memories, settings and sync."""


def get_location(library: Library) -> LibraryLocation:
    """Show the library's folder, its default, what overrides it, and other libraries found."""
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
    """Use the library at `path`, or the default one.

    With `copy`, the memories and the settings are taken along. Without it, the new folder is opened
    as it is, with its own settings.
    """
    _refresh_if_there(library)
    old = library.layout
    new = Layout(environment.default_library() if path is None else _folder(library, path))
    _require_movable(old, new)
    if known_files.is_same(old.root, new.root):
        present = library.index.count()
        return Relocated(apply, old.root, old.root, "stay", present, 0, 0, 0, None, [])
    # Holding the lock keeps other writers from adding to the old folder behind the copy.
    # Without a copy the old folder is not needed, and may be gone.
    with library.change(tr("move the library"), undoable=False) if copy else nullcontext():
        move = _Move(library, new, apply)
        if not copy:
            move.switch()
        elif _memory_files(new) and not _can_replace(library, new):
            move.merge()
        else:
            move.replace()
        if apply:
            new.create()
            _point_to(None if path is None else new.root)
    if apply:
        library.refresh()
    return move.result


class _Move:
    """The three ways to change folders. Each fills in `result`, and writes only with `apply`."""

    def __init__(self, library: Library, new: Layout, apply: bool) -> None:
        self._library = library
        self._old, self._new = library.layout, new
        self._apply = apply
        self._ours, self._theirs = library.settings(), settings.load(new)
        self.result = Relocated(apply, new.root, self._old.root, "switch", 0, 0, 0, 0, None, [])

    def switch(self) -> None:
        effects = []
        if keys := self._differing_settings():
            effects.append(
                tr("That folder has its own settings, so these change: {keys}.", keys=keys)
            )
        effects += self._sync_effect(self._theirs)
        self.result = evolve(self.result, present=len(self._their_ids()), effects=effects)

    def replace(self) -> None:
        theirs, ours = self._their_ids(), set(self._library.index.column("id", filters.UNSHADOWED))
        backup = self._back_up()
        if self._apply:
            with locked(self._new):
                mirror.copy_library(self._old, self._new)
            with self._opened() as target:  # what the copy removed is not to be recovered
                gone = (*target.index.vanished(), *target.index.vanished(missing=True))
                target.index.forget(entry.anchor or entry.id for entry in gone)
        effects = [*self._settings_effect(), *self._sync_effect(self._ours)]
        if theirs:
            effects.insert(
                0,
                tr(
                    "That folder has not changed since the library was copied from it, so it is backed up and then replaced with the current library."
                ),
            )
        self.result = evolve(
            self.result,
            mode="merge" if theirs else "copy",
            present=len(theirs),
            added=len(ours - theirs),
            skipped=len(ours & theirs),
            backup=backup,
            effects=effects,
        )

    def merge(self) -> None:
        ours, batch = self._library.index, sources.read_library(self._old)
        with self._opened() as target:
            present = target.index.count(filters.UNSHADOWED)
            # Sync must not start to upload memories that were never meant for this remote.
            keep_sync = _remote(self._ours) in (
                None,
                _remote(self._theirs),
            ) or not merge.has_own_memories(target.index, ours)
            effects = [
                *self._settings_effect(),
                *self._sync_effect(self._ours if keep_sync else Settings()),
            ]
            backup = self._back_up()
            carried = merge.carry_decisions(ours, target, apply=self._apply)
            actions = Counter(
                decision.action for decision in write_batch(target, batch, self._apply)
            )
        if self._apply:
            with locked(self._new):
                merge.carry_settings(self._old, self._new, keep_sync=keep_sync)
        self.result = evolve(
            self.result,
            mode="merge",
            present=present,
            added=actions["add"],
            revised=actions["revise"],
            skipped=actions["skip"],
            backup=backup,
            effects=[*_merge_effects(carried), *effects],
        )

    def _their_ids(self) -> set[str]:
        if not _memory_files(self._new):
            return set()
        with self._opened() as target:
            return set(target.index.column("id", filters.UNSHADOWED))

    @contextmanager
    def _opened(self) -> Iterator[Library]:
        """Open the new library. A preview opens a temporary copy, to avoid leaving an index behind."""
        layout = self._new
        in_place = self._apply or os.path.isdir(layout.state)
        with tempfile.TemporaryDirectory() as scratch:
            for path in () if in_place else mirror.markdown_paths(layout):
                os.makedirs(os.path.dirname(os.path.join(scratch, path)), exist_ok=True)
                shutil.copy2(layout.absolute(path), os.path.join(scratch, path))
            library = Library(layout.root if in_place else scratch, self._library.cwd)
            try:
                library.index.refresh()
                yield library
            finally:
                library.index.close()

    def _back_up(self) -> str | None:
        paths = [*mirror.markdown_paths(self._new), tombstones.PATH, ".state/config.json"]
        contents = {
            path: files.read(self._new.absolute(path), 1 << 40) for path in paths if self._apply
        }
        originals = {path: data for path, data in contents.items() if data is not None}
        return backups.save(self._new, "pre-switch", originals) if originals else None

    def _differing_settings(self) -> str:
        pairs = zip(DEFAULTS, self._ours, self._theirs, strict=True)
        keys = (key for key, ours, theirs in pairs if ours != theirs)
        return ", ".join(key for key in keys if key != "seeded" and not key.startswith("sync"))

    def _settings_effect(self) -> list[str]:
        if self._theirs != Settings() and (keys := self._differing_settings()):
            return [tr("Your current settings replace those in that folder: {keys}.", keys=keys)]
        return []

    def _sync_effect(self, after: Settings) -> list[str]:
        if _remote(after):
            return [
                tr(
                    "Sync will be on, and will upload the memories in that folder to {url}.",
                    url=after.sync_url,
                )
            ]
        if _remote(self._ours):
            return [tr("Sync will be off until you set it up for that folder.")]
        return (
            [tr("Sync stays off, although it was on in that folder.")]
            if _remote(self._theirs)
            else []
        )


def _can_replace(library: Library, new: Layout) -> bool:
    """An earlier copy has nothing of its own, unless it has the text of a file that is missing here."""
    is_whole = not (library.index.vanished(missing=True) or library.index.conflicted_files())
    return is_whole and mirror.is_earlier_copy(new, library.layout)


def _remote(values: Settings) -> tuple[str, ...] | None:
    address = (values.sync_backend, values.sync_url, values.sync_user, values.sync_branch)
    return None if values.sync_backend == "off" else address


def _merge_effects(carried: merge.Carried) -> Iterator[str]:
    if carried.removed:
        yield trn(
            "{count} memory that you archived, trashed or purged is removed there too.",
            "{count} memories that you archived, trashed or purged are removed there too.",
            carried.removed,
        )
    if carried.for_review:
        yield trn(
            "{count} memory is live here but archived or trashed there, so it goes to the inbox.",
            "{count} memories are live here but archived or trashed there, so they go to the inbox.",
            carried.for_review,
        )


def _refresh_if_there(library: Library) -> None:
    """Refresh the library unless its folder is missing, as after the user moved it by hand."""
    try:
        library.refresh()
    except MemarkError as error:
        if error.code != "library-missing":
            raise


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
