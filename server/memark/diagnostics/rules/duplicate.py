"""A memory that says the same as an older one, or as a global one, and has the same triggers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memark.diagnostics.fixes import false_alarm
from memark.diagnostics.model import MAX_COMPARED, Diagnostic, Fix, Memories, Rule
from memark.index import filters
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.search.duplicates import duplicate_of
from memark.text.edits import removals
from memark.text.parser import Document, Record

_LOOKUPS_PER_BODY = 20


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    for entry, first in _originals(memories.library, memories.sent[:MAX_COMPARED]):
        if first and RULE.code not in meta_of(entry).dismissed:
            message = tr(
                'This says the same as "{title}" in {path}.', title=first.title, path=first.path
            )
            yield entry, Diagnostic(RULE.code, "info", message, related=memories.related(first))


def _originals(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry | None]]:
    """Each entry with the memory that it repeats, if there is one.

    A look-up reads every record that has the same body. So exact copies share one look-up, and
    memories that differ only in their titles get at most `_LOOKUPS_PER_BODY` in all.
    """
    originals: dict[tuple[str | None, ...], Entry] = {}
    lookups: Counter[str] = Counter()
    for entry in sorted(entries, key=lambda entry: (entry.created, entry.path, entry.line)):
        project, body = entry.project, entry.body
        key = project, entry.text, entry.when_json, entry.guard
        first = originals.get(key)
        if first is None and lookups[body or entry.title] < _LOOKUPS_PER_BODY:
            lookups[body or entry.title] += 1
            comes_first = ~filters.having(project=project) | filters.created_before(entry)
            where = filters.having(shelf=None, enabled=True) & comes_first
            where &= filters.having(when_json=entry.when_json, guard=entry.guard)
            first = duplicate_of(library.index, entry.title, body, project, where)
        originals[key] = first or entry
        yield entry, first


def _fixes(document: Document, record: Record, _diagnostic: Diagnostic) -> list[Fix]:
    removal = [Fix(tr("Remove this copy"), removals(document, [record.id]))] if record.id else []
    return [*removal, *false_alarm(document, record, RULE.code)]


RULE: Rule = Rule(
    "duplicate",
    check_memories=check_memories,
    memory_fixes=_fixes,
    dismissals=lambda *_: [RULE.code],
)
