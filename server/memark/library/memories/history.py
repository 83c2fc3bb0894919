"""Showing a memory's versions, and restoring one."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from attrs import evolve, frozen

from memark.index import history, rows
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.team import tables
from memark.library import views
from memark.library.library import Library
from memark.library.lookup import find_in_effect, meta_of
from memark.library.memories import editing, usage
from memark.messages import MemarkError, tr
from memark.text import dates
from memark.text.diff import unified
from memark.text.memory import Memory
from memark.text.meta import Meta

By = Literal["user", "agent", "import", "device", "commit"]


@frozen
class MemoryVersion:
    number: int
    time: str
    """For a version from another device, when it arrived."""
    by: By
    by_hand: bool
    """Whether it was written in the file, and not through Memark."""
    name: str | None
    """The agent's host, or the commit's author."""
    commit: str | None
    title: str
    body: str
    diff: str
    """A unified diff from the version before. For the oldest, it adds every line."""


@frozen
class History:
    id: str
    versions: list[MemoryVersion]
    """The newest first, which is the current one."""
    use: usage.LastUse


class _Past(NamedTuple):
    memory: Memory
    time: float
    by: By
    by_hand: bool = False
    name: str | None = None
    commit: str | None = None


def list_versions(library: Library, id: str) -> History:
    """List a memory's versions, with who wrote each, and when it was last used.

    A team memory's versions come from its commits.
    """
    entry = find_in_effect(library.index, id)
    versions, before = [], ""
    for number, past in _numbered(library.index, entry).items():
        # An expiry and citations are not part of a version, so a diff must not credit them to one.
        meta = evolve(past.memory.meta, expires=None, cites=())
        shown = views.with_fields(evolve(past.memory, meta=meta))
        versions.append(
            MemoryVersion(
                number=number,
                time=dates.timestamp(past.time),
                by=past.by,
                by_hand=past.by_hand,
                name=past.name,
                commit=past.commit,
                title=past.memory.title,
                body=past.memory.body,
                diff=_diff(before, shown, past.memory.title),
            )
        )
        before = shown
    return History(entry.id, versions[::-1], usage.last_use(library, entry.id))


def restore_version(
    library: Library, id: str, number: int, apply: bool = False, version: str | None = None
) -> editing.Edited:
    """Give a memory the text, tags, strength, triggers and guard of the version with this `number`.

    That makes a new version. `version` is as in `edit`.
    """
    entry = find_in_effect(library.index, id)
    if (past := _numbered(library.index, entry).get(number)) is None:
        raise MemarkError(
            "unknown-version",
            tr('"{title}" has no version {number}.', title=entry.title, number=number),
            command=f"memark history {entry.id[:12]}",
        )
    old, now = past.memory.meta, meta_of(entry)
    has_other_triggers = (old.when, old.guard) != (now.when, now.guard)
    return editing.edit(
        library,
        entry.id,
        text=past.memory.text,
        tags=old.tags,
        strength=old.strength or "auto",
        version=version,
        preview=not apply,
        paths=old.when.paths if has_other_triggers else None,
        commands=old.when.commands if has_other_triggers else None,
        errors=old.when.errors if has_other_triggers else None,
        guard=(old.guard or "none") if has_other_triggers else None,
    )


def _diff(before: str, after: str, title: str) -> str:
    if before:
        return unified(before, after, title)
    added = [f"+{line}" for line in after.split("\n")]
    return "\n".join([f"--- {title}", f"+++ {title}", f"@@ -0,0 +1,{len(added)} @@", *added])


def _numbered(index: Index, entry: Entry) -> dict[int, _Past]:
    """The versions by number, the oldest first."""
    if not entry.team:
        return _own(index, entry)
    distinct: list[_Past] = []
    for past in _of_team(index, entry):
        if not distinct or _state(past) != _state(distinct[-1]):
            distinct.append(past)
    return dict(enumerate(distinct, 1))


def _own(index: Index, entry: Entry) -> dict[int, _Past]:
    return {
        stored.number: _Past(
            Memory(entry.id, stored.text, rows.read_meta(stored.meta_line)[0] or Meta()),
            stored.time,
            "user" if stored.writer == "hand" else stored.writer,
            stored.writer == "hand",
            stored.name,
        )
        for stored in history.versions(index, entry)
    }


def _of_team(index: Index, entry: Entry) -> Iterator[_Past]:
    """The author's own versions, then the merged ones, and then the one that counts for this user."""
    from memark.index.team import objects  # dulwich is slow to import

    if own := index.get(entry.id):
        yield from _own(index, own).values()
    if (team := tables.team(index, entry.team or "")) and team.tip:
        for last, memory in reversed(objects.history(team.git, team.tip, entry.path, entry.id)):
            yield _Past(memory, last.time, "commit", name=last.author, commit=last.commit)
    yield _Past(Memory(entry.id, entry.text, meta_of(entry)), entry.changed, "user")


def _state(past: _Past) -> tuple[object, ...]:
    return history.versioned(past.memory.text, past.memory.meta)
