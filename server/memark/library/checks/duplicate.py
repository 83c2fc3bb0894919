"""A memory that says what an older one, or a global one, says already."""

from collections.abc import Iterator, Sequence

from memark.index.entry import Entry
from memark.library.checks.issue import Issue
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.recall.duplicates import duplicate_of
from memark.text.anchors import Document, Record
from memark.text.checks.flags import false_alarm
from memark.text.edits import removals
from memark.text.findings import Fix

_COMES_FIRST = (
    "shelf IS NULL AND enabled AND (project IS NOT ? OR (created, path, line) < (?, ?, ?))"
)


def issues(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[str, Issue]]:
    settings = library.settings()
    for entry in entries:
        values = (entry.project, entry.created, entry.path, entry.line)
        first = duplicate_of(
            library.index,
            settings,
            entry.title,
            entry.body,
            entry.project,
            where=_COMES_FIRST,
            values=values,
        )
        if first and "duplicate" not in meta_of(entry).dismissed:
            message = tr(
                'This says the same as "{title}" in {path}.', title=first.title, path=first.path
            )
            yield entry.id, Issue("duplicate", "info", message, first.id)


def fixes(document: Document, record: Record, _issue: Issue) -> list[Fix]:
    removal = [Fix(tr("Remove this copy"), removals(document, [record.id]))] if record.id else []
    return [*removal, *false_alarm(document, record, "duplicate")]
