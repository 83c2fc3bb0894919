"""A memory that a session's first snapshot has no room for."""

from collections.abc import Iterator, Sequence

from memark.diagnostics.fixes import disable, set_flags
from memark.diagnostics.issue import Issue
from memark.diagnostics.model import Fix
from memark.index.entry import Entry
from memark.injection.capacity import left_out
from memark.library.library import Library
from memark.messages import tr
from memark.text.parser import Document, Record
from memark.text.records import record_meta


def issues(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[str, Issue]]:
    """A global memory is judged by a session in the working folder's project."""
    settings, here = library.settings(), library.project()
    judged_in: dict[str | None, str | None] = {None: here.key if here else None}
    projects = {judged_in.get(entry.project, entry.project) for entry in entries}
    left = {project: left_out(library.index, settings, project) for project in projects}
    rule = tr(
        "This rule does not fit the budget, so models are not told it. Shorten or archive other rules, or raise maxChars."
    )
    other = tr("This does not fit the budget. Models get it when a prompt or a search matches it.")
    for entry in entries:
        if entry.id in left[judged_in.get(entry.project, entry.project)]:
            is_rule = entry.strength == "rule"
            yield (
                entry.id,
                Issue("over-budget", "warning" if is_rule else "hint", rule if is_rule else other),
            )


def fixes(document: Document, record: Record, _issue: Issue) -> list[Fix]:
    pin = (
        []
        if record_meta(document, record).pinned
        else set_flags(document, record, tr("Pin this memory"), pinned=True)
    )
    return [*pin, *disable(document, record)]
