"""A memory that says what an older one, or a global one, says already."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memark.diagnostics.fixes import false_alarm
from memark.diagnostics.issue import Issue
from memark.diagnostics.model import Fix
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.search.duplicates import duplicate_of
from memark.text.edits import removals
from memark.text.parser import Document, Record

_COMES_FIRST = (
    "shelf IS NULL AND enabled AND (project IS NOT ? OR (created, path, line) < (?, ?, ?))"
)
_LOOKUPS_PER_BODY = 20


def issues(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[str, Issue]]:
    for entry, first in _originals(library, entries):
        if first and "duplicate" not in meta_of(entry).dismissed:
            message = tr(
                'This says the same as "{title}" in {path}.', title=first.title, path=first.path
            )
            yield entry.id, Issue("duplicate", "info", message, first.id)


def fixes(document: Document, record: Record, _issue: Issue) -> list[Fix]:
    removal = [Fix(tr("Remove this copy"), removals(document, [record.id]))] if record.id else []
    return [*removal, *false_alarm(document, record, "duplicate")]


def _originals(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry | None]]:
    """Each entry with the memory that it repeats, if any.

    A look-up reads every record with the same body. So exact copies share one, and a long series
    under one body gets no more than `_LOOKUPS_PER_BODY`.
    """
    known: dict[tuple[str | None, str], Entry] = {}
    lookups: Counter[str] = Counter()
    for entry in sorted(entries, key=lambda entry: (entry.created, entry.path, entry.line)):
        project, body = entry.project, entry.body
        first = known.get((project, entry.text))
        if first is None and lookups[body or entry.title] < _LOOKUPS_PER_BODY:
            lookups[body or entry.title] += 1
            values = (project, entry.created, entry.path, entry.line)
            first = duplicate_of(
                library.index, entry.title, body, project, where=_COMES_FIRST, values=values
            )
        known[project, entry.text] = first or entry
        yield entry, first
