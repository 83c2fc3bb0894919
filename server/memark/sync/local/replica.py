"""A real library as the local side of a sync. Nothing here uses the network."""

import json

from memark.index import filters, queries
from memark.index.connection import Index
from memark.index.redacted import secret_folder_ids
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import vanished
from memark.library.lookup import meta_of
from memark.messages import MemarkError, tr
from memark.store import files, projects, tombstones
from memark.store.layout import Layout
from memark.store.writing import backups
from memark.sync.local import apply, base_store
from memark.sync.local.exclusions import local_only_keys, project_keys, reason
from memark.sync.merge.fields import Values, folder_key, project_key
from memark.sync.merge.merge import merge
from memark.sync.merge.model import LocalMemory, LocalSnapshot, Plan, Row, SyncBase
from memark.sync.merge.state import State
from memark.sync.protocol import Cursor
from memark.sync.remotes.address import Address
from memark.text.ids import digest
from memark.text.memory import split
from memark.text.meta import PROJECT_KEY
from memark.text.safety.redaction import masked


class LibraryReplica:
    def __init__(self, library: Library, address: Address) -> None:
        self._library = library
        self._store = base_store.BaseStore(library.layout, address)
        self._root = library.layout.root

    def change_token(self) -> str:
        self._library.refresh()
        self._require_syncable()
        return change_token_of(self._library)

    def cursor(self) -> Cursor:
        return self._store.cursor()

    def remote_at_cursor(self) -> State | None:
        return self._store.remote_at_cursor()

    def merge_remote(self, remote: State) -> tuple[SyncBase, Plan, str]:
        library, old = self._library, self._store.load()
        if library.index.count(filters.having(anchor=None, shelf=None)):
            with library.change(tr("sync"), undoable=False) as change:
                self._require_syncable()
                apply.anchor_legacy_duplicates(change, old.items, remote)
        with library.change(tr("sync"), undoable=False) as change:
            change.author = "device"
            self._require_syncable()
            change_token = change_token_of(library)
            local = _snapshot(change)
            new, plan = merge(old, local, remote)
            if plan.conflicts:
                _back_up(library.index, plan)
            for key in local.tombstones.keys() & local.rows.keys():
                del change.tombstones[key]  # its purge was undone, and must not count later
            apply.stage(change, plan)
        # Saved after the Markdown: a sync base that lags is harmless, but one that leads loses text.
        self._store.save(new)
        noted = {key: purge for key, purge in local.tombstones.items() if key not in plan.excluded}
        tombstones.record_synced(library.layout, noted)
        return new, plan, change_token

    def finish(self, cursor: Cursor) -> None:
        self._store.finish(cursor)

    def _require_syncable(self) -> None:
        index = self._library.index
        if index.layout.root != self._root:
            raise files.ChangedMeanwhileError(self._root)  # the library has just been moved
        for path in index.conflicted_files():
            raise MemarkError(
                "conflict",
                tr(
                    "{path} has a conflict, so nothing was synced.",
                    path=index.layout.absolute(path),
                ),
                command="memark check",
            )
        local_only = local_only_keys(index.layout)
        for entry in (*index.vanished(missing=True), *index.vanished()):
            if entry.project not in local_only and entry.id in self._store.load().items:
                raise MemarkError(
                    "missing-file",
                    tr(
                        "{path} is missing, empty or cut off, so nothing was synced. Put it back, or restore or trash its memories.",
                        path=index.layout.absolute(entry.path),
                    ),
                    command="memark missing",
                )


def change_token_of(library: Library) -> str:
    """A token that changes whenever anything that sync reads does. The index must be current."""
    layout = library.layout
    facts = {key: projects.project_facts(layout, key) for key in layout.project_keys()}
    purged = files.read(layout.absolute(tombstones.PATH), 1 << 40) or b""
    return digest(json.dumps([library.index.revision(), facts, digest(purged)]))


def _snapshot(change: Change) -> LocalSnapshot:
    index, layout = change.index, change.index.layout
    local_only, secret_folders = local_only_keys(layout), secret_folder_ids(index)

    def read(key: str) -> LocalMemory:
        entry = index.get(key)
        assert entry is not None
        # A proposal repeats its memory's text, so it is excluded along with that memory.
        target = index.get(meta_of(entry).revises or "") if entry.shelf else None
        why = (
            "local-only"
            if target and target.project in local_only
            else reason(entry, local_only, secret_folders)
        )
        return LocalMemory(vanished.last_known(entry), entry.changed, why)

    shared = {file.folder for file in index.files(kind="folder") if file.project not in local_only}
    shared -= secret_folders
    folders = index.folders()
    places: dict[str, Values] = {
        folder_key(folder.id): {"name": folder.name, "order": apply.plain_number(folder.order)}
        for folder in folders
        if folder.id in shared
    }
    for key in project_keys(layout) - local_only:
        link = projects.project_facts(layout, key).get("linkedTo")
        linked = {"linkedTo": link} if isinstance(link, str) and PROJECT_KEY.fullmatch(link) else {}
        places[project_key(key)] = {"name": masked(projects.describe(layout, key).name), **linked}
    return LocalSnapshot(
        change.now,
        {key: Row._make(row) for key, row in queries.sync_rows(index).items()},
        read,
        tombstones.load(layout),
        places,
        local_only,
        frozenset(folder.id for folder in folders if folder.id not in shared),
        frozenset(index.column("folder", filters.LEGACY & filters.with_any("folder"))),
        lambda memory: _last_written(layout, memory.id) == memory.text,
    )


def _last_written(layout: Layout, key: str) -> str | None:
    """The text that Memark last wrote for a record, as far as the recent backups tell."""
    steps = (step for write in backups.recent_writes(layout) for step in write.steps)
    return next((split(step.after)[1] for step in steps if step.id == key and step.after), None)


def _back_up(index: Index, plan: Plan) -> None:
    """Back up the files that hold this device's side of each conflict."""
    targets = (index.get(put.meta.revises or "") for put in plan.puts if put.meta.conflict)
    if paths := sorted({entry.path for entry in targets if entry}):
        layout = index.layout
        backups.save(
            layout, "conflict", {path: files.read(layout.absolute(path)) for path in paths}
        )
