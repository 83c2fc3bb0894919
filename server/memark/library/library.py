"""An open library: the handle that every operation takes."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from memark.index.connection import Index, Progress
from memark.index.team import current, tables
from memark.library.change import Change
from memark.library.lifecycle import old_versions, team_copies, vanished
from memark.messages import MemarkError, tr
from memark.sessions import database
from memark.sessions.store import open_sessions
from memark.store import settings, sidecars
from memark.store.environment import locate
from memark.store.layout import Layout
from memark.store.projects import Project, project_at
from memark.store.settings import Settings
from memark.store.writing import backups, transaction
from memark.store.writing.lock import WAIT_SECONDS, locked
from memark.store.writing.write_plan import is_markdown
from memark.text.parser import Document, parse


class Library:
    """A library folder with its index. One instance can be shared between threads.

    `cwd` decides the current project, and relative paths are resolved against it. Without a `root`,
    the instance opens the user's library, and follows that library when it is moved.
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
                    "The working folder belongs to no project. Change to a project's folder, or make this a global memory."
                ),
            )
        return project

    def require_anchors(self) -> None:
        if not self.settings().anchors:
            raise MemarkError(
                "anchors-off",
                tr(
                    "This operation needs memory ids, which are turned off. Turn on the anchors setting."
                ),
                command="memark config set anchors true",
            )

    def resolve(self, path: str) -> str:
        """Make a path that the user gave absolute, or refuse it if it is not a valid path."""
        if not path:  # for example, from a shell variable that is not set
            raise MemarkError("bad-request", tr("The path is empty."))
        if "\0" in path:
            raise MemarkError("bad-request", tr("A path cannot contain a null character."))
        return os.path.abspath(os.path.join(self.cwd or "", os.path.expanduser(path)))

    def refresh(self) -> None:
        """Index hand edits.

        If no other process is writing, also finish a write that a crash interrupted, and put
        records that were deleted by hand in the trash.
        """
        self._follow_location()
        index = self.index
        index.refresh()
        current.refresh(index, self.cwd)
        needs_repair = index.vanished() or index.returned() or tables.retired(index)
        if needs_repair or transaction.interrupted(self.layout):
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
        """Lock the library, and write all staged changes or none of them when the block ends.

        `label` is the name that `undo` shows for the operation. Only the user's own operations
        should be `undoable`. Inside the block, the index is up to date but does not show the staged
        changes. Changes cannot be nested.
        """
        with self._locked(wait) as check_lock:
            transaction.recover(self.layout, check_lock)
            self.index.refresh()
            current.refresh(self.index, self.cwd)
            self._archive_retired(check_lock)
            self._trash_vanished(check_lock)
            self._review_old_versions(check_lock)
            change = Change(self.index, self.settings(), self.cwd)
            yield change
            backup = self._commit(change, check_lock, label)
            change.afterwards.append(partial(current.refresh, self.index, self.cwd))
            if change.purged:
                change.afterwards.append(partial(_erase_from_log, self.layout, change.purged))
            if backup and undoable:
                change.afterwards.insert(
                    0, partial(backups.reclassify, self.layout, backup, "undo")
                )
            for action in change.afterwards:
                try:
                    action()
                except (OSError, sqlite3.DatabaseError) as error:
                    self._log_late_failure(error)

    @contextmanager
    def _locked(self, wait: float) -> Iterator[Callable[[], None]]:
        """Lock the library, in its new folder if it was moved while this call waited."""
        while True:
            self._follow_location()
            layout = self.layout
            with locked(layout, wait=wait) as check_lock:
                self._follow_location()
                if self.layout is layout:
                    yield check_lock
                    return

    def _follow_location(self) -> None:
        """Switch to the library's current folder. A missing library is an error, and is not
        recreated.
        """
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
                    "The library {path} does not exist. Connect its drive, give its new location, or return to the default location.",
                    path=self.layout.root,
                ),
                command="memark location [PATH | --reset]",
            )
        elif self._existed:
            raise MemarkError(
                "library-missing",
                tr(
                    "The library {path} is gone. Put it back, give its new location, or restart Memark to start a new library.",
                    path=self.layout.root,
                ),
                command="memark location PATH",
            )

    def _review_old_versions(self, check_lock: Callable[[], None]) -> None:
        if self.index.returned():
            change = Change(self.index, self.settings(), self.cwd)
            try:
                notice = old_versions.to_inbox(change)
                self._commit(change, check_lock, "rescue")
            except MemarkError as error:  # The index keeps them from models meanwhile.
                self.layout.errors.record_once("inbox", error.message)
            else:
                self.layout.errors.record("inbox", notice, "notice")

    def _archive_retired(self, check_lock: Callable[[], None]) -> None:
        if ids := tables.retired(self.index):
            change = Change(self.index, self.settings(), self.cwd)
            try:
                notices = team_copies.to_archive(change, ids)
                self._commit(change, check_lock, "rescue")
            except MemarkError as error:  # The next change tries again.
                self.layout.errors.record_once("team", error.message)
            else:
                current.forget_retired(self.index, ids)
                for notice in notices:
                    self.layout.errors.record("team", notice, "notice")

    def _trash_vanished(self, check_lock: Callable[[], None]) -> None:
        if entries := self.index.vanished():
            change = Change(self.index, self.settings(), self.cwd)
            try:
                lost = vanished.to_trash(change, entries)
                self._commit(change, check_lock, "rescue")
            except MemarkError as error:  # The index keeps the records, and other writes can go on.
                self.layout.errors.record_once("trash", error.message)
            else:
                self.index.forget(entry.anchor or entry.id for entry in entries)
                if lost:
                    self.layout.errors.record("trash", vanished.notice(lost), "notice")

    def _commit(self, change: Change, check_lock: Callable[[], None], label: str) -> str | None:
        if not (steps := change.steps()):
            return None
        committed = None
        written: dict[str, Document] = {}
        try:
            with self.index.writing():
                committed = transaction.commit(
                    self.layout,
                    steps,
                    check_lock,
                    label=label,
                    exact=change.exact,
                    repeatable=change.repeatable,
                )
                draft = committed.draft
                written = {
                    write.path: draft.document(write.path)
                    for write in draft.writes
                    if write.after is not None and is_markdown(write.path)
                }
                self.index.take_in((write.path for write in draft.writes), written, change.author)
                replaced = {step.path for step in steps.files if is_markdown(step.path)}
                gone = [
                    key
                    for write in draft.writes
                    if write.path in replaced
                    for key in parse(write.before or b"").anchored
                ]
                self.index.forget([*(step.id for step in steps.records), *gone])
        except sqlite3.Error as error:
            if committed is None:
                raise
            # The Markdown files are already written, so the change has succeeded.
            if not self.index.recover(error):
                self._log_late_failure(error)
        if change.settings.anchors:
            self._write_sidecars(written)
        return committed.backup

    def _log_late_failure(self, cause: Exception) -> None:
        """Log a failure that came after the write. Raising it would invite a retry of the write."""
        message = tr("The change was saved, but a follow-up step failed: {cause}", cause=cause)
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


def _erase_from_log(layout: Layout, ids: list[str]) -> None:
    if os.path.exists(database.current_path(layout)):
        with open_sessions(layout) as sessions, sessions.writing():
            sessions.log.forget_memories(ids)
