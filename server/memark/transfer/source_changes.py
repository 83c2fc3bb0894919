"""Comparing imported memories with the present text of their files.

Nothing here makes text live or adds a section. A pending revision withholds the old text through
`filters.REWORDED_AT_SOURCE`.
"""

import os
import time
from collections.abc import Iterator, Mapping, Sequence

from memark.index import filters
from memark.index.entry import Entry
from memark.injection.source_state import Checked
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import MemarkError, tr
from memark.transfer import sources
from memark.transfer.incoming import Batch, Incoming
from memark.transfer.matching import Decision, Matcher, own_text
from memark.transfer.writing import Writer

MAX_FOLLOWED_BYTES = 1024 * 1024
_READING_SECONDS = 2.0
"""A hook must answer soon, so the files that are left after this time wait for the next call."""
_LOCK_SECONDS = 1.0
_DIGEST_CHARS = 12


def propose_changes(library: Library, last: Mapping[str, Checked]) -> dict[str, Checked]:
    """Compare these files, given what was `last` found in each, and return what is found now."""
    checked: dict[str, Checked] = {}
    read: dict[str, list[Incoming]] = {}
    deadline = time.monotonic() + _READING_SECONDS
    for path, before in last.items():
        if (sections := _sections(library, path, before)) is None:
            checked[path] = before
        else:
            read[path] = sections
        if time.monotonic() > deadline:
            break
    if not read:
        return checked
    batch = Batch("markdown", [section for sections in read.values() for section in sections])
    with library.change(tr("import"), undoable=False, wait=_LOCK_SECONDS) as change:
        change.author = "import"
        imported = {
            path: change.index.select(
                filters.IMPORTED_PART & filters.having(origin=path) & filters.UNSHADOWED
            )
            for path in read
        }
        entries = [entry for found in imported.values() for entry in found]
        ids = {key for entry in entries for key in (entry.id, meta_of(entry).revises) if key}
        matcher = Matcher(change.index, filters.with_ids(ids))
        revisions = list(_revisions(matcher.decide(batch), last))
        if revisions:
            Writer(change, batch, matcher).write(revisions)
        _withdraw_outdated(change, entries, batch, revisions)
        present = matcher.paired_ids(batch)
        for path, sections in read.items():
            gone = sorted({entry.id for entry in imported[path] if entry.shelf is None} - present)
            digests = dict.fromkeys(map(_short_digest, _with_either_title(sections)))
            checked[path] = Checked("", tuple(digests), tuple(gone))
    return checked


def _sections(library: Library, path: str, last: Checked) -> list[Incoming] | None:
    """The file's sections, or None if it cannot be judged now, as in the middle of a merge."""
    if not os.path.lexists(path):
        # An export that is restored on another machine names folders that were never there.
        return [] if last.token or os.path.isdir(os.path.dirname(path)) else None
    if not os.path.isfile(path) or os.path.getsize(path) > MAX_FOLLOWED_BYTES:
        return None
    try:
        batch = sources.read(library, path, scoped=False)
    except (MemarkError, OSError):
        return None
    return None if batch.exact else batch.records


def _revisions(decisions: Sequence[Decision], last: Mapping[str, Checked]) -> Iterator[Decision]:
    for decision in decisions:
        section, target = decision.record, decision.match
        if target is None or target.shelf is not None:
            continue
        if decision.action == "revise":
            new_paths = meta_of(target).origin_paths and decision.triggers.given
            if new_paths or own_text(section.text) != own_text(target.text):
                yield decision
        elif decision.reason == "purged":
            # An accepted or withdrawn revision is purged too, and a file can return to its text.
            before = last[section.meta.origin or ""].sections
            if before is not None and _short_digest(section) not in before:
                yield decision._replace(action="revise", reason=None)


def _withdraw_outdated(
    change: Change, entries: Sequence[Entry], batch: Batch, revisions: Sequence[Decision]
) -> None:
    """Remove each pending revision that the user has not edited, and whose text has left the file."""
    current = {section.meta.origin_digest for section in _with_either_title(batch.records)}
    renewed = {decision.draft.id for decision in revisions if decision.draft}
    for entry in entries:
        meta = meta_of(entry)
        is_untouched = entry.shelf == "inbox" and entry.text_digest == meta.origin_digest
        is_outdated = meta.origin_digest not in current and entry.id not in renewed
        if meta.revises and is_untouched and is_outdated:
            change.purge(entry)


def _with_either_title(sections: Sequence[Incoming]) -> list[Incoming]:
    return [*sections, *(section.without_package() for section in sections)]


def _short_digest(section: Incoming) -> str:
    return (section.meta.origin_digest or "")[:_DIGEST_CHARS]
