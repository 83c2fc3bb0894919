"""The files in which a device remembers its last sync. Losing them loses no memory."""

import contextlib
import os

from memark.messages import MemarkError, tr
from memark.store import backups, files
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.sync.merge import state
from memark.sync.merge.model import Ledger
from memark.sync.merge.state import State
from memark.sync.protocol import Cursor
from memark.sync.remotes.address import Address


class Store:
    """The caller holds the sync lock, or only reads the cursor."""

    def __init__(self, layout: Layout, address: Address) -> None:
        self._layout, self._address = layout, list(address)
        self._ledger_path = os.path.join(layout.state, "sync", "ledger")
        self._cursor_path = os.path.join(layout.state, "sync", "cursor.json")
        self._ledger: Ledger | None = None
        self._serial: str | None = None
        """Names one saved ledger, so that a cursor can say which one the remote has caught up with."""

    def load(self) -> Ledger:
        if self._ledger is None:
            self._ledger = self._read()
        return self._ledger

    def save(self, ledger: Ledger) -> None:
        if ledger == self._ledger and self._serial:
            return
        serial = os.urandom(8).hex()
        data = state.dump(
            ledger.base,
            serial=serial,
            ahead=ledger.ahead,
            marks=ledger.marks,
            arrived=sorted(ledger.arrived),
        )
        os.makedirs(os.path.dirname(self._ledger_path), exist_ok=True)
        files.write_private(self._ledger_path, data, durable=True)
        self._ledger, self._serial = ledger, serial

    def cursor(self) -> Cursor:
        stored = self._stored_cursor()
        return Cursor(stored.get("token"), stored.get("stamp"))

    def remote_at_cursor(self) -> State | None:
        ledger = self.load()
        current = self._serial and self._serial == self._stored_cursor().get("serial")
        return ledger.merged if current else None

    def finish(self, cursor: Cursor) -> None:
        stored = {**cursor._asdict(), "address": self._address, "serial": self._serial}
        write_json(self._cursor_path, stored)

    def _stored_cursor(self) -> dict[str, str]:
        with contextlib.suppress(ValueError):
            stored = read_json(self._cursor_path)
            if stored.get("address") == self._address and os.path.exists(self._ledger_path):
                return stored
        return {}

    def _read(self) -> Ledger:
        if (data := files.read(self._ledger_path, 1 << 40)) is None:
            return Ledger()
        try:
            base, header = state.load(data, self._ledger_path)
            ledger = Ledger(base, header["ahead"], header["marks"], frozenset(header["arrived"]))
            self._serial = header["serial"]
        except (MemarkError, KeyError, TypeError):
            folder = backups.set_aside(self._layout, self._ledger_path)
            self._layout.errors.record(
                "sync",
                tr(
                    "The record of the last sync was damaged, and was moved to {path}. This library syncs as a new device.",
                    path=folder,
                ),
            )
            return Ledger()
        return ledger
