"""Memories whose expiry has passed."""

import time
from collections.abc import Iterator

from attrs import evolve

from memark.diagnostics.rules.expiry.expired import message
from memark.diagnostics.stale.kind import Kind, StaleReason
from memark.index import filters, orders
from memark.index.entry import Entry
from memark.library.library import Library
from memark.messages import tr
from memark.text.memory import Memory


def find(library: Library, memory_id: str | None) -> Iterator[tuple[Entry, StaleReason]]:
    where = filters.expired(time.time()) & filters.ACTIVE & filters.WITH_TEAM
    on_confirm = tr("Confirming removes the expiry, so that models get the memory again.")
    for entry in library.index.select(where & filters.having_given(id=memory_id), orders.IN_FILES):
        token = entry.meta_value("expires")
        yield entry, StaleReason("expired", message(entry), on_confirm, token=token)


def confirm(library: Library, entry: Entry, memory: Memory) -> Memory:
    return evolve(memory, meta=evolve(memory.meta, expires=None))


KIND = Kind(find, confirm)
