"""The files in which a device remembers its last sync. Losing them loses no memory."""

import contextlib
import os

from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.writing import backups
from memark.sync.merge import state
from memark.sync.merge.model import SyncBase
from memark.sync.merge.state import State
from memark.sync.protocol import Cursor
from memark.sync.remotes.address import Address


class BaseStore:
    """The caller holds the sync lock, or only reads the cursor."""

    def __init__(self, layout: Layout, address: Address) -> None:
        self._layout, self._address = layout, list(address)
        self._base_path = os.path.join(layout.state, "sync", "ledger")
        self._cursor_path = os.path.join(layout.state, "sync", "cursor.json")
        self._base: SyncBase | None = None
        self._serial: str | None = None
        """Identifies a saved sync base, so that a cursor can say which one the remote matches."""

    def load(self) -> SyncBase:
        if self._base is None:
            self._base = self._read()
        return self._base

    def save(self, sync_base: SyncBase) -> None:
        if sync_base == self._base and self._serial:
            return
        serial = os.urandom(8).hex()
        data = state.dump(
            sync_base.items,
            serial=serial,
            ahead=sync_base.ahead,
            marks=sync_base.signatures,
            arrived=sorted(sync_base.arrived),
        )
        os.makedirs(os.path.dirname(self._base_path), exist_ok=True)
        files.write_private(self._base_path, data, durable=True)
        self._base, self._serial = sync_base, serial

    def cursor(self) -> Cursor:
        stored = self._stored_cursor()
        return Cursor(stored.get("token"), stored.get("stamp"))

    def remote_at_cursor(self) -> State | None:
        sync_base = self.load()
        current = self._serial and self._serial == self._stored_cursor().get("serial")
        return sync_base.merged if current else None

    def finish(self, cursor: Cursor) -> None:
        stored = {"token": cursor.token, "stamp": cursor.change_token, "serial": self._serial}
        write_json(self._cursor_path, {**stored, "address": self._address})

    def _stored_cursor(self) -> dict[str, str]:
        with contextlib.suppress(ValueError):
            stored = read_json(self._cursor_path)
            if stored.get("address") == self._address and os.path.exists(self._base_path):
                return stored
        return {}

    def _read(self) -> SyncBase:
        if (data := files.read(self._base_path, 1 << 40)) is None:
            return SyncBase()
        try:
            items, header = state.load(data, self._base_path)
            sync_base = SyncBase(
                items, header["ahead"], header["marks"], frozenset(header["arrived"])
            )
            self._serial = header["serial"]
        except (MemarkError, KeyError, TypeError):
            folder = backups.set_aside(self._layout, self._base_path)
            self._layout.errors.record(
                "sync",
                tr(
                    "The record of the last sync was damaged, and was moved to {path}. This library syncs as a new device.",
                    path=folder,
                ),
            )
            return SyncBase()
        return sync_base
