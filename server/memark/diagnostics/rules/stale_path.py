"""A path that the project once had and no longer has."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

from memark.diagnostics.fixes import byte_offsets, false_alarm
from memark.diagnostics.model import Finding, Fix
from memark.diagnostics.repository import Repository
from memark.injection.stale_paths import StalePath
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import Document, Record
from memark.text.paths import Mention, mentions
from memark.text.records import record_meta, title_span


def survey(document: Document, repository: Repository, folder: str | None) -> dict[str, StalePath]:
    """The slow half, which asks Git about each path that the file mentions."""
    paths = {
        mention.path for record in document.records for mention in _in_record(document, record)
    }
    return {path: stale for path in paths if (stale := repository.stale(path, folder))}


def check(document: Document, stale: Mapping[str, StalePath]) -> Iterator[Finding]:
    for record in document.records if stale else ():
        for start, end, path in _in_record(document, record):
            if path in stale and dismissal(path) not in record_meta(document, record).dismissed:
                yield Finding(
                    "stale-path",
                    "warning",
                    start,
                    end,
                    describe(stale[path]),
                    partial(_fixes, document, record, start, end, stale[path]),
                )


def describe(stale: StalePath) -> str:
    if stale.renamed_to:
        return tr("{path} has been renamed to {new}.", path=stale.path, new=stale.renamed_to)
    return tr("{path} is no longer in the project.", path=stale.path)


def dismissal(path: str) -> str:
    return f"stale-path:{path}"


def _in_record(document: Document, record: Record) -> list[Mention]:
    at = title_span(document, record)[0]
    return [
        Mention(at + start, at + end, path)
        for start, end, path in _mentions(document.data[at : record.end])
    ]


@lru_cache(maxsize=8192)
def _mentions(data: bytes) -> tuple[Mention, ...]:
    """With offsets in bytes."""
    text = data.decode()
    found = list(mentions(text))
    at = byte_offsets(text, (each[:2] for each in found))
    return tuple(Mention(at[start], at[end], path) for start, end, path in found)


def _fixes(document: Document, record: Record, start: int, end: int, stale: StalePath) -> list[Fix]:
    renamed = (
        [Fix(tr("Change to {path}", path=stale.renamed_to), [Edit(start, end, stale.renamed_to)])]
        if stale.renamed_to
        else []
    )
    return [*renamed, *false_alarm(document, record, dismissal(stale.path))]
