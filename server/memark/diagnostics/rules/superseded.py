"""A memory that has a later one on its topic."""

from collections.abc import Iterator, Sequence

from memark.diagnostics.fixes import disable, set_flags
from memark.diagnostics.issue import Issue
from memark.diagnostics.model import Fix
from memark.index.entry import Entry
from memark.library.library import Library
from memark.messages import tr
from memark.search import topics
from memark.text.parser import Document, Record
from memark.text.records import record_meta


def issues(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[str, Issue]]:
    for key, topic in topics.superseded(library.index, entries).items():
        message = tr(
            '"{title}" is newer and on the same topic. Models are told that it holds where the two disagree.',
            title=topic.latest_title,
        )
        yield key, Issue("superseded", "info", message, topic.latest_id)


def fixes(document: Document, record: Record, issue: Issue) -> list[Fix]:
    apart = (*record_meta(document, record).not_same_topic, issue.related)
    return [
        *disable(document, record),
        *set_flags(document, record, tr("Not the same topic"), not_same_topic=apart),
    ]
