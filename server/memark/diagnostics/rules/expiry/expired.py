"""A live memory that models no longer get, because its expiry has passed."""

import time
from collections.abc import Iterator

from memark.diagnostics.fixes import set_fields
from memark.diagnostics.model import Diagnostic, Fix, Memories, Rule
from memark.index import filters
from memark.index.entry import Entry
from memark.messages import tr
from memark.text.parser import Document, Record


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    where = filters.expired(time.time()) & filters.ACTIVE & filters.WITH_TEAM
    keys = set(memories.library.index.column("key", where))
    for entry in memories.entries:
        if entry.key in keys:
            yield entry, Diagnostic(RULE.code, "info", message(entry))


def message(entry: Entry) -> str:
    return tr(
        "This memory expired on {date}, so models no longer get it.",
        date=entry.meta_value("expires"),
    )


def _fixes(document: Document, record: Record, diagnostic: Diagnostic) -> list[Fix]:
    return set_fields(document, record, tr("Remove the expiry"), expires=None)


RULE = Rule("expired", check_memories=check_memories, memory_fixes=_fixes)
