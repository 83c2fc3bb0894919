"""Diagnostics about whole memories: the `health` operations, which the panel shows as badges."""

from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from memark.diagnostics.model import MAX_COMPARED, Diagnostic, Memories, Rule, Severity
from memark.diagnostics.registry import RULES
from memark.index import filters, orders
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lookup import find_in_effect
from memark.messages import MemarkError, tr


@frozen
class Issue:
    """A diagnostic as `health` returns it."""

    code: str
    severity: Severity
    message: str
    related: str | None
    """The id of the other memory that the diagnostic is about."""
    related_path: str | None
    """The file that has the other memory or the other version."""
    dismissible: bool
    """Whether `health.dismiss` can mark it as a false alarm."""


@frozen
class MemoryHealth:
    id: str
    issues: list[Issue]


@frozen
class Health:
    memories: list[MemoryHealth]
    """Only the memories that have an issue."""


def health(library: Library, ids: Sequence[str] | None = None) -> Health:
    """List the issues of these memories. The default is the 2,000 latest live ones, and any with a secret."""
    index = library.index
    if ids is None:
        refresh(library)
        latest = index.column(
            "key", filters.STANDING & filters.WITH_TEAM, orders.LATEST_FIRST, MAX_COMPARED
        )
        entries = index.select(
            (filters.with_keys(latest) | (filters.REDACTED & filters.UNSHADOWED))
            & filters.WITH_TEAM
        )
    else:
        entries = list(filter(None, map(index.in_effect, dict.fromkeys(ids))))
    found = check_memories(library, entries, RULES)
    return Health(
        [
            MemoryHealth(entry.id, [_issue(library, entry, one) for one in found[entry.id]])
            for entry in entries
            if entry.id in found
        ]
    )


def dismiss(library: Library, id: str, code: str) -> Health:
    """Mark a memory's warning as a false alarm. A different secret or path in it is still reported."""
    rule = _dismissible_rules().get(code)
    if rule is None or rule.dismissals is None:
        raise MemarkError(
            "bad-request",
            tr(
                "Only these warnings can be marked as false alarms: {codes}.",
                codes=", ".join(_dismissible_rules()),
            ),
        )
    entry = find_in_effect(library.index, id)
    dismissals = list(rule.dismissals(library, entry))
    with library.change(tr("Mark as a false alarm")) as change:
        memory = change.get_in_effect(entry.id)
        dismissed = tuple(dict.fromkeys((*memory.meta.dismissed, *dismissals)))
        change.put(evolve(memory, meta=evolve(memory.meta, dismissed=dismissed)))
    if rule.refresh:
        rule.refresh(library)
    return health(library, [entry.id])


def refresh(library: Library) -> None:
    """Update the stored results that the hook reads, such as stale paths. This can be slow."""
    for rule in RULES:
        if rule.refresh:
            rule.refresh(library)


def check_memories(
    library: Library, entries: Sequence[Entry], rules: Iterable[Rule]
) -> dict[str, list[Diagnostic]]:
    """The diagnostics of these memories, by id."""
    found: dict[str, list[Diagnostic]] = {}
    for rule in rules:
        if rule.check_memories:
            for entry, diagnostic in list(rule.check_memories(Memories(library, entries, found))):
                found.setdefault(entry.id, []).append(diagnostic)
    return found


def _dismissible_rules() -> dict[str, Rule]:
    return {rule.code: rule for rule in RULES if rule.dismissals}


def _issue(library: Library, entry: Entry, diagnostic: Diagnostic) -> Issue:
    code, severity, message, *_, related = diagnostic
    other = (related.memory_id, related.path) if related else (None, None)
    rule = _dismissible_rules().get(code)
    dismissible = bool(rule and rule.dismissals and any(rule.dismissals(library, entry)))
    return Issue(code, severity, message, *other, dismissible)
