"""An open library: the handle that every operation takes."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from memark.index.connection import Index, Progress
from memark.library.change import Change
from memark.library.lifecycle import vanished
from memark.messages import MemarkError, tr
from memark.store import backups, settings, sidecars, transaction
from memark.store.environment import locate
from memark.store.layout import Layout
from memark.store.lock import WAIT_SECONDS, locked
from memark.store.projects import Project, project_at
from memark.store.settings import Settings
from memark.store.write_plan import is_markdown
from memark.text.parser import Document, parse


class Library:
    """Safe to share between threads.

    `cwd` decides the project and resolves relative paths. Without a `root`, this is the user's
    library, and follows it when it is moved.
    """

    def __init__(self, root: str | None = None, cwd: str | None = None) -> None:
        self.cwd = cwd
        self._follows = root is None
        self._existed = False
        self.index = Index(Layout(root or locate().path))

    @property
    def layout(self) -> Layout:
        return self.index.layout

    @property
    def progress(self) -> Progress:
        return self.index.progress

    @progress.setter
    def progress(self, progress: Progress) -> None:
        self.index.progress = progress

    def settings(self) -> Settings:
        return settings.load(self.layout)

    def project(self) -> Project | None:
        return project_at(self.layout, self.cwd)

    def require_project(self) -> Project:
        if (project := self.project()) is None:
            raise MemarkError(
                "no-project",
                tr(
                    "No project is known here. Work in a project's folder, or make it a global memory."
                ),
            )
        return project

    def require_anchors(self) -> None:
        if not self.settings().anchors:
            raise MemarkError(
                "anchors-off",
                tr(
                    "This needs memory ids, which are turned off. Run: memark config set anchors true"
                ),
            )

    def resolve(self, path: str) -> str:
        """A path that a person gave, made absolute."""
        if not path:  # as from a shell variable that is not set
            raise MemarkError("bad-request", tr("The path is empty."))
        if "\0" in path:
            raise MemarkError("bad-request", tr("A path cannot hold a null character."))
        return os.path.abspath(os.path.join(self.cwd or "", os.path.expanduser(path)))

    def refresh(self) -> None:
        """Notice hand edits. If nobody is writing, also mend what a crash or a deletion left."""
        self._follow()
        self.index.refresh()
        if transaction.interrupted(self.layout) or self.index.vanished():
            try:
                with self.change(tr("repair"), undoable=False, wait=0):
                    pass
            except (MemarkError, OSError) as error:
                if getattr(error, "code", "") not in ("locked", "read-only"):
                    self.layout.errors.record_once("repair", str(error))

    @contextmanager
    def change(
        self, label: str, *, undoable: bool = True, wait: float = WAIT_SECONDS
    ) -> Iterator[Change]:
        """Lock the library, and on leaving the block write all that was staged, or nothing.

        `label` names the operation for `undo`, which reverses only what a person did. Inside the
        block the index is current and shows none of the staged changes. Changes do not nest.
        """
        with self._locked(wait) as guard:
            transaction.recover(self.layout, guard)
            self.index.refresh()
            self._rescue(guard)
            change = Change(self.index, self.settings(), self.cwd)
            yield change
            backup = self._commit(change, guard, label)
            if backup and undoable:
                change.afterwards.insert(
                    0, partial(backups.reclassify, self.layout, backup, "undo")
                )
            for action in change.afterwards:
                try:
                    action()
                except (OSError, sqlite3.OperationalError) as error:
                    self._note_unfinished(error)

    @contextmanager
    def _locked(self, wait: float) -> Iterator[Callable[[], None]]:
        """The lock of wherever the library is, also if it was moved while we waited."""
        while True:
            self._follow()
            layout = self.layout
            with locked(layout, wait=wait) as guard:
                self._follow()
                if self.layout is layout:
                    yield guard
                    return

    def _follow(self) -> None:
        """Go where the library is now. One that has vanished is not quietly begun again."""
        location = locate() if self._follows else None
        if location and location.path != self.layout.root:
            progress = self.progress
            self.index, self._existed = Index(Layout(location.path)), False
            self.progress = progress
        if os.path.isdir(self.layout.root):
            self._existed = True
        elif location and location.source == "saved":
            raise MemarkError(
                "library-missing",
                tr(
                    "The library {path} is not there. Connect its drive, or name its new place with memark location PATH, or go back to the default with memark location --reset.",
                    path=self.layout.root,
                ),
            )
        elif self._existed:
            raise MemarkError(
                "library-missing",
                tr(
                    "The library {path} is gone. Put it back, or name its new place with memark location PATH, or restart Memark to begin a new one.",
                    path=self.layout.root,
                ),
            )

    def _rescue(self, guard: Callable[[], None]) -> None:
        if entries := self.index.vanished():
            change = Change(self.index, self.settings(), self.cwd)
            try:
                lost = vanished.to_trash(change, entries)
                self._commit(change, guard, "rescue")
            except MemarkError as error:  # the index keeps them, and other writes go on
                self.layout.errors.record_once("trash", error.message)
            else:
                self.index.forget(entry.anchor or entry.id for entry in entries)
                if lost:
                    self.layout.errors.record("trash", vanished.notice(lost), "notice")

    def _commit(self, change: Change, guard: Callable[[], None], label: str) -> str | None:
        if not (steps := change.steps()):
            return None
        committed = None
        written: dict[str, Document] = {}
        try:
            with self.index.writing():
                committed = transaction.commit(
                    self.layout, steps, guard, label=label, exact=change.exact
                )
                draft = committed.draft
                written = {
                    each.path: draft.document(each.path)
                    for each in draft.writes
                    if each.after is not None and is_markdown(each.path)
                }
                self.index.take_in((each.path for each in draft.writes), written)
                replaced = {step.path for step in steps.files if is_markdown(step.path)}
                gone = [
                    key
                    for each in draft.writes
                    if each.path in replaced
                    for key in parse(each.before or b"").anchored
                ]
                self.index.forget([*(step.id for step in steps.records), *gone])
        except sqlite3.Error as error:
            if committed is None:
                raise
            # The Markdown is written, and that counts.
            if not self.index.recover(error):
                self._note_unfinished(error)
        if change.settings.anchors:
            self._write_sidecars(written)
        return committed.backup

    def _note_unfinished(self, cause: Exception) -> None:
        """To report a failure would invite a retry, which does it all twice."""
        message = tr("The change was saved, but not all that follows it: {cause}", cause=cause)
        self.layout.errors.record("write", message)

    def _write_sidecars(self, written: dict[str, Document]) -> None:
        for path, document in written.items():
            try:
                if document.records or os.path.exists(sidecars.sidecar_path(self.layout, path)):
                    sidecars.rebuild(self.layout, path, document)
            except OSError as error:
                self.layout.errors.record(
                    "sidecar",
                    tr(
                        "The sidecar of {path} is out of date: {cause}",
                        path=path,
                        cause=error.strerror,
                    ),
                )
