"""A memory that does not fit into the snapshot that a session starts with."""

from collections.abc import Iterator

from memark.diagnostics.fixes import disable, set_fields
from memark.diagnostics.model import Diagnostic, Fix, Memories, Rule
from memark.index.entry import Entry
from memark.injection.capacity import left_out
from memark.messages import tr
from memark.text.parser import Document, Record
from memark.text.records import record_meta


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    """A global memory is checked against the snapshot of the working folder's project."""
    library, entries = memories.library, memories.sent
    settings, project = library.settings(), library.project()
    current = project.key if project else None
    left_out_by_project = {
        key: left_out(library.index, settings, key)
        for key in {entry.project or current for entry in entries}
    }
    warning = tr(
        "This rule does not fit the budget, so models do not get it. Shorten or archive other rules, or raise maxChars."
    )
    hint = tr("This does not fit the budget. Models get it when a prompt or a search matches it.")
    for entry in entries:
        if entry.id in left_out_by_project[entry.project or current]:
            if entry.strength == "rule":
                yield entry, Diagnostic(RULE.code, "warning", warning)
            else:
                yield entry, Diagnostic(RULE.code, "hint", hint)


def _fixes(document: Document, record: Record, _diagnostic: Diagnostic) -> list[Fix]:
    if record_meta(document, record).pinned:
        return disable(document, record)
    pin = set_fields(document, record, tr("Pin this memory"), pinned=True)
    return [*pin, *disable(document, record)]


RULE = Rule("over-budget", check_memories=check_memories, memory_fixes=_fixes)
