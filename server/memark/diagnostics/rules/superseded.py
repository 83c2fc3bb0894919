"""A memory that has a newer one on the same topic."""

from collections.abc import Iterator

from memark.diagnostics.fixes import disable, set_fields
from memark.diagnostics.model import MAX_COMPARED, Diagnostic, Fix, Memories, Rule
from memark.index.entry import Entry
from memark.messages import tr
from memark.search import topics
from memark.text.parser import Document, Record
from memark.text.records import record_meta


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    """Two memories that are already reported as duplicates are not reported again."""
    index, duplicates = memories.library.index, _duplicates(memories)
    entries = {entry.id: entry for entry in memories.sent[:MAX_COMPARED]}
    for memory_id, topic in topics.superseded(index, list(entries.values())).items():
        latest = index.get(topic.latest_id)
        if latest and not {memory_id, latest.id} <= duplicates:
            message = tr(
                '"{title}" is newer and on the same topic. Models are told that it holds where the two disagree.',
                title=topic.latest_title,
            )
            related = memories.related(latest)
            yield entries[memory_id], Diagnostic(RULE.code, "info", message, related=related)


def _duplicates(memories: Memories) -> set[str | None]:
    """The ids of the memories that repeat another, and of those that they repeat."""
    return {
        duplicate
        for memory_id, diagnostics in memories.found.items()
        for diagnostic in diagnostics
        if diagnostic.code == "duplicate" and diagnostic.related
        for duplicate in (memory_id, diagnostic.related.memory_id)
    }


def _fixes(document: Document, record: Record, diagnostic: Diagnostic) -> list[Fix]:
    latest = diagnostic.related and diagnostic.related.memory_id
    unrelated = (*record_meta(document, record).not_same_topic, latest)
    return [
        *disable(document, record),
        *set_fields(document, record, tr("Not the same topic"), not_same_topic=unrelated),
    ]


RULE = Rule("superseded", check_memories=check_memories, memory_fixes=_fixes)
