"""How healthy each memory is, for the panel and for the checks of a file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from memark.diagnostics import stale_paths
from memark.diagnostics.issue import Issue
from memark.diagnostics.rules import duplicate, over_budget, secret, stale_path, superseded
from memark.index import redacted
from memark.index.entry import LIVE, Entry
from memark.index.similarity import is_compared
from memark.injection import stale_paths as stored
from memark.library.library import Library
from memark.library.lookup import find
from memark.messages import tr
from memark.text.safety.invisible import find_invisible, spell_out, strip_invisible
from memark.text.safety.secrets import find_secrets

MAX_COMPARED = 2000
"""Comparing a memory with the others takes about a millisecond, so one request does this many."""

FIXES = {
    "superseded": superseded.fixes,
    "duplicate": duplicate.fixes,
    "over-budget": over_budget.fixes,
}


@frozen
class MemoryHealth:
    id: str
    issues: list[Issue]


@frozen
class Health:
    memories: list[MemoryHealth]
    """Only those that have an issue."""


def health(library: Library, ids: Sequence[str] | None = None) -> Health:
    """The issues of these memories, or else of the 2,000 latest live ones and of any with a secret."""
    index = library.index
    if ids is None:
        stale_paths.refresh(library)
        latest = f"SELECT key FROM records WHERE {LIVE} ORDER BY changed DESC LIMIT {MAX_COMPARED}"
        entries = index.select(f"key IN ({latest}) OR (risks != '' AND NOT hidden)")
    else:
        entries = list(filter(None, map(index.get, ids)))
    compared, stale = standing(library, entries), stored.stale_paths(library.layout, entries)
    found = (
        MemoryHealth(entry.id, [*_own(entry, stale.get(entry.id, [])), *compared.get(entry.id, [])])
        for entry in entries
    )
    return Health([each for each in found if each.issues])


def dismiss(
    library: Library, id: str, code: Literal["secret", "hidden-text", "stale-path", "duplicate"]
) -> Health:
    """Call a memory's warning a false alarm. Another secret or path in it would be reported anew."""
    entry = find(library.index, id)
    dismissals: list[str] = [code]
    if code == "secret":
        dismissals = [
            each.dismissal
            for text in (entry.text, *entry.tags)
            for each in find_secrets(strip_invisible(text))
        ]
    elif code == "stale-path":
        dismissals = [
            stale_path.dismissal(each.path)
            for each in stored.stale_paths(library.layout, [entry]).get(entry.id, [])
        ]
    with library.change(tr("Mark as a false alarm")) as change:
        memory = change.get(entry.id)
        dismissed = tuple(dict.fromkeys((*memory.meta.dismissed, *dismissals)))
        change.put(evolve(memory, meta=evolve(memory.meta, dismissed=dismissed)))
    if code == "stale-path":
        stale_paths.refresh(library)
    return health(library, [entry.id])


def standing(library: Library, entries: Sequence[Entry]) -> dict[str, list[Issue]]:
    """By id, how those of the entries that models get stand among the other memories."""
    sent = list(filter(is_compared, entries))
    found: dict[str, list[Issue]] = defaultdict(list)
    for key, issue in duplicate.issues(library, sent[:MAX_COMPARED]):
        found[key].append(issue)
    copies = {*found, *(issues[0].related for issues in found.values())}
    for key, issue in superseded.issues(library, sent[:MAX_COMPARED]):
        if not (key in copies and issue.related in copies):
            found[key].append(issue)
    for key, issue in over_budget.issues(library, sent):
        found[key].append(issue)
    return dict(found)


def _own(entry: Entry, stale: list[stored.StalePath]) -> Iterator[Issue]:
    if redacted.has_secret(entry):
        yield Issue(
            "secret",
            "warning",
            tr("This memory seems to hold a secret.") + " " + secret.consequence(),
        )
    if redacted.has_hidden_text(entry):
        text = "\n".join((entry.text, *entry.tags))
        spelled = " ".join(spell_out(text[start:end]) for start, end in find_invisible(text))
        yield Issue(
            "hidden-text", "warning", tr("There is invisible text here: {text}", text=spelled[:200])
        )
    for each in stale:
        yield Issue("stale-path", "warning", stale_path.describe(each))
