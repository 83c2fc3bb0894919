"""Imported memories whose section is no longer in the file that they came from."""

import os
from collections.abc import Iterator

from attrs import evolve

from memark.diagnostics.stale.kind import Kind, StaleReason
from memark.index.entry import Entry
from memark.injection.source_state import SOURCE_GONE, gone_from_source
from memark.library.library import Library
from memark.messages import tr
from memark.text.memory import Memory


def find(library: Library, memory_id: str | None) -> Iterator[tuple[Entry, StaleReason]]:
    on_confirm = tr("Confirming keeps the memory, and you are not asked about this again.")
    for entry in gone_from_source(library.index):
        if memory_id not in (None, entry.id):
            continue
        origin = entry.meta_value("origin")
        if os.path.isfile(origin):
            message = tr(
                "This memory was imported from {path}, which no longer has it.", path=origin
            )
            yield entry, StaleReason(SOURCE_GONE, message, on_confirm, path=origin)
        else:
            message = tr("This memory was imported from {path}, which is gone.", path=origin)
            yield entry, StaleReason(SOURCE_GONE, message, on_confirm)


def confirm(library: Library, entry: Entry, memory: Memory) -> Memory:
    return evolve(memory, meta=evolve(memory.meta, dismissed=(*memory.meta.dismissed, SOURCE_GONE)))


KIND = Kind(find, confirm)
