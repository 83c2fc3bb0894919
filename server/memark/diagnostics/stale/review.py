"""Listing the memories that may no longer be true, and confirming that one still is."""

from importlib import import_module

from attrs import frozen

from memark.diagnostics.stale.kind import Kind, StaleReason
from memark.index.entry import Entry
from memark.library import views
from memark.library.library import Library
from memark.library.preview import Outcome, outcome
from memark.messages import MemarkError, tr
from memark.text.ids import digest

_MODULES = ("changed_code", "expired", "source_gone")
"""The modules of this package that have a `KIND`."""


@frozen
class StaleMemory:
    memory: views.Detail
    reasons: list[StaleReason]
    version: str
    """A token for the reasons as they are shown, which `stale.confirm` takes."""


@frozen
class StaleMemories:
    items: list[StaleMemory]


def stale(library: Library) -> StaleMemories:
    """List the live memories that may no longer be true, with the reasons. This project's come first."""
    found: dict[Entry, list[StaleReason]] = {}
    for kind in _kinds():
        for entry, reason in kind.find(library, None):
            found.setdefault(entry, []).append(reason)
    project = library.project()
    here = (None, project and project.key)
    return StaleMemories(
        [
            StaleMemory(views.detail(library.index, entry), found[entry], _version(found[entry]))
            for entry in sorted(found, key=lambda entry: entry.project not in here)
        ]
    )


def confirm(library: Library, id: str, version: str | None = None) -> Outcome:
    """Confirm that a memory is still true, which ends its warnings.

    With the `version` from the list, this is refused as `stale` if the reasons have changed since.
    """
    with library.change(tr("confirm a memory")) as change:
        memory = change.get_in_effect(id)
        found = {kind: list(kind.find(library, memory.id)) for kind in _kinds()}
        reasons = [reason for pairs in found.values() for _, reason in pairs]
        if reasons and version not in (None, _version(reasons)):
            raise MemarkError(
                "stale",
                tr(
                    'What "{title}" is about has changed again, so nothing was saved. Look at it again.',
                    title=memory.title,
                ),
            )
        for kind, pairs in found.items():
            if pairs:
                memory = kind.confirm(library, pairs[0][0], memory)
        changed = [change.put(memory)] if reasons else []
    return outcome(changed)


def _kinds() -> list[Kind]:
    """They are imported on use, since most operations need no parser."""
    return [import_module(f"{__package__}.{name}").KIND for name in _MODULES]


def _version(reasons: list[StaleReason]) -> str:
    return digest(ascii([(reason.kind, reason.token) for reason in reasons]))[:16]
