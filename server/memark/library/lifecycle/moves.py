"""Accepting, rejecting, archiving, merging, trashing, restoring and purging."""

from collections.abc import Sequence

from attrs import asdict, evolve, frozen

from memark.index import filters, orders
from memark.index.entry import Entry
from memark.library.change import Change
from memark.library.destination import Destination, Scope, destination, no_home, rehomed
from memark.library.library import Library
from memark.library.lifecycle import inbox, merging, retention
from memark.library.lifecycle.shelf_state import earlier_shelf, shelve, unshelve
from memark.library.lookup import find
from memark.library.memories.editing import require_seen
from memark.library.preview import (
    Outcome,
    Placed,
    chosen,
    conflict_error,
    outcome,
    placed,
    require_ids,
    staged,
)
from memark.library.views import proposal_kind, version
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.text import dates
from memark.text.ids import new_id
from memark.text.memory import Memory, compose
from memark.text.types import Home, Shelf


@frozen
class Skipped:
    id: str
    title: str
    code: str
    message: str


@frozen
class Accepted(Outcome):
    archived: list[str]
    """The ids of the replaced memories and the summarised log entries, which go to the archive."""
    changes: list[inbox.Diff]
    """The changes that the accepted proposals make."""
    skipped: list[Skipped]
    """With `all`, the memories that stay in the inbox because they need a separate decision."""
    versions: list[str]
    """The versions of the accepted memories. Pass a preview's versions back with `apply`."""
    warnings: list[str]
    """One sentence for each guard, and for each replaced memory whose scope or triggers differ."""


def accept(
    library: Library,
    ids: Sequence[str] = (),
    all: bool = False,
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    replaces: Sequence[str] = (),
    separately: bool = False,
    versions: Sequence[str] | None = None,
    apply: bool = False,
) -> Accepted:
    """Accept memories from the inbox, into their own scope and folder or into the given ones.

    A proposal changes its target in place, unless `separately` turns a revision into a new memory.
    The live memories in `replaces` are archived, or muted if they are the team's. With `versions`, a
    memory that has changed since it was shown is refused.
    """
    _require_choice(ids, every=all)
    with staged(library, tr("accept"), apply=apply) as change:
        to = destination(library, change, folder, scope, project_key)
        entries = _on_shelf(change, "inbox", ids, every=all)
        if replaces and len(entries) != 1:
            raise MemarkError("bad-request", tr("Only one memory at a time can replace others."))
        seen = set(versions or ())
        accepted, archived, changes, skipped, warnings = [], [], [], [], []
        for entry in entries:
            try:
                memory = change.get(entry.id)
                if versions is not None:
                    require_seen(change, memory, seen)
                if all and entry.path in change.placement.conflicted:
                    raise conflict_error(change, entry.path)
                if memory.meta.plan and (all or len(entries) > 1 or replaces):
                    raise MemarkError(
                        "accept-alone",
                        tr('"{title}" rewrites a file. Accept it on its own.', title=memory.title),
                    )
                if separately:
                    memory = inbox.standalone(memory)
                retired, warned = stage_acceptance(library, change, memory, to, replaces)
                archived += retired
                warnings += warned
                accepted.append(memory)
                if proposal_kind(memory.meta):
                    changes.append(inbox.diff(library, memory.id))
            except MemarkError as error:
                if not all:
                    raise
                skipped.append(Skipped(entry.id, entry.title, error.code, error.message))
        current = _versions(change, accepted)
    return Accepted(
        **asdict(outcome(accepted, applied=apply)),
        archived=archived,
        changes=changes,
        skipped=skipped,
        versions=current,
        warnings=warnings,
    )


def reject(library: Library, ids: Sequence[str], apply: bool = False) -> Outcome:
    """Move memories from the inbox to the trash. A memory that is not in the inbox is refused."""
    require_ids(ids)
    with staged(library, tr("reject"), apply=apply) as change:
        rejected = [change.get(entry.id) for entry in _on_shelf(change, "inbox", ids)]
        for memory in rejected:
            change.put(shelve(change, memory, "trash"))
    return outcome(rejected, applied=apply)


def archive(library: Library, ids: Sequence[str], apply: bool = False) -> Outcome:
    """Archive memories, which removes them from lists, searches and sessions without deleting them."""
    return _shelve_all(library, tr("archive"), ids, "archive", apply=apply)


def trash(library: Library, ids: Sequence[str], apply: bool = False) -> Outcome:
    """Move memories to the trash, from where they can be restored until their purge date."""
    return _shelve_all(library, tr("move to the trash"), ids, "trash", apply=apply)


def restore(
    library: Library,
    ids: Sequence[str],
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    apply: bool = False,
) -> Placed:
    """Move memories from the archive or the trash back to where they were before.

    A memory that was never accepted returns to the inbox.
    """
    with staged(library, tr("restore"), apply=apply) as change:
        to = destination(library, change, folder, scope, project_key)
        restored = []
        for memory in chosen(change, ids):
            if memory.shelf not in ("archive", "trash"):
                raise MemarkError(
                    "wrong-shelf",
                    tr('"{title}" is in neither the archive nor the trash.', title=memory.title),
                )
            back = unshelve(change, memory, earlier_shelf(memory))
            restored.append(change.put(_at_home(change, back, to)))
    return placed(restored, applied=apply)


def purge(
    library: Library, ids: Sequence[str] = (), all: bool = False, apply: bool = False
) -> Outcome:
    """Permanently delete memories in the trash, or with `all` empty it. Each leaves a tombstone."""
    _require_choice(ids, every=all)
    with staged(library, tr("purge"), apply=apply) as change:
        entries = retention.trashed(change.index) if all else _on_shelf(change, "trash", ids)
        return retention.purge_entries(change, entries, apply=apply)


@frozen
class Merged:
    applied: bool
    id: str | None
    """The id of the new memory, or null in a preview."""
    title: str
    body: str
    tags: list[str]
    archived: list[str]
    enabled: bool
    versions: list[str]
    """The versions of the originals. Pass a preview's versions back with `apply`."""
    warnings: list[str]
    """One sentence for each original that is disabled, unreviewed or in a different scope."""
    diff: str
    """How the given title, body and tags differ from the defaults, which lose nothing."""


def merge(
    library: Library,
    ids: Sequence[str],
    title: str | None = None,
    body: str | None = None,
    tags: Sequence[str] | None = None,
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    apply: bool = False,
    enabled: bool | None = None,
    versions: Sequence[str] | None = None,
) -> Merged:
    """Merge several live memories into a new one, and archive them.

    By default the new memory has the first one's title and folder, and the text, tags and triggers of
    all. It is disabled if any of them is disabled, unless `enabled` is given. With `versions`, the merge
    is refused if a memory has changed since it was shown.
    """
    library.require_anchors()
    with staged(library, tr("merge"), apply=apply) as change:
        originals = _live(change, ids)
        if len(originals) < 2:
            raise MemarkError("bad-request", tr("A merge needs at least two memories."))
        if versions is not None:
            for memory in originals:
                require_seen(change, memory, versions)
        current = _versions(change, originals)
        to = destination(library, change, folder, scope, project_key)
        homes = [memory.home or Home() for memory in originals]
        if to.scope is None and len({home.project for home in homes}) > 1:
            raise MemarkError(
                "no-home",
                tr("These memories have different scopes. Choose the scope of the merged memory."),
            )
        title = originals[0].title if title is None else title
        text = compose(title, merging.joined_bodies(originals, title) if body is None else body)
        meta = merging.merged_meta(originals, tags, enabled)
        meta = evolve(meta, created=dates.timestamp(change.now))
        home = to.home_for(homes[0]._replace(journal=None, day=None))
        merged = change.put(Memory(new_id(), "", meta, home).with_text(text))
        archived = _archive_as_replaced(change, originals, merged.id)
    return Merged(
        applied=apply,
        id=merged.id if apply else None,
        title=merged.title,
        body=merged.body,
        tags=list(meta.tags),
        archived=archived,
        enabled=meta.enabled,
        versions=current,
        warnings=merging.merge_warnings(library.layout, originals, merged),
        diff=merging.diff_from_default(originals, merged),
    )


def stage_acceptance(
    library: Library, change: Change, memory: Memory, to: Destination, replaces: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Stage the acceptance of one memory. Return the ids that it archives, and any warnings."""
    if memory.meta.plan:
        inbox.accept_file(change, library, memory)
        return [], []
    logs = [
        change.get(entry.id)
        for entry in map(change.index.get, memory.meta.source_memory_ids)
        if entry and entry.journal == "log" and entry.shelf is None
    ]
    replaced = _live(change, replaces) if replaces else []
    if memory.meta.revises:
        live = inbox.accept_revision(change, memory, to)
    else:
        if not to.sets_folder:
            memory = _without_session_folder(change, memory)
        live = _at_home(change, unshelve(change, memory), to)
    replaced = [old for old in replaced if old.id != live.id]
    sources = dict.fromkeys([*live.meta.source_memory_ids, *(old.id for old in replaced)])
    change.put(evolve(live, meta=evolve(live.meta, source_memory_ids=tuple(sources))))
    retired = [*(log for log in logs if log.shelf is None), *replaced]
    warnings = merging.scope_warnings(library.layout, replaced, live)
    warnings += merging.guard_warnings(replaced, live)
    warnings += [_mute(change, old) for old in replaced if change.is_of_team(old)]
    own = [old for old in retired if not change.is_of_team(old)]
    return _archive_as_replaced(change, own, live.id), warnings


def _mute(change: Change, shared: Memory) -> str:
    change.put(evolve(shared, meta=evolve(shared.meta, enabled=False)))
    return tr(
        '"{title}" is a team memory, so it is muted for you. Your teammates still get it.',
        title=shared.title,
    )


def _versions(change: Change, memories: Sequence[Memory]) -> list[str]:
    return [version(find(change.index, memory.id)) for memory in memories]


def _without_session_folder(change: Change, memory: Memory) -> Memory:
    """Drop a session's folder, which only groups the inbox unless the user accepts into it."""
    if memory.home is None or not memory.meta.session or memory.meta.source != "auto":
        return memory
    folder = change.placement.folders.get(change.placement.resolve_folder(memory.home).folder or "")
    if folder and folder.paths:
        return memory
    return evolve(memory, home=memory.home._replace(folder=None, folder_name=None))


def _at_home(change: Change, memory: Memory, to: Destination) -> Memory:
    memory = rehomed(change, memory, to)
    if memory.home is None and memory.shelf is None:
        raise no_home(memory)
    if memory.home and memory.home.project:
        project = projects.follow_links(change.index.layout, memory.home.project)
        return evolve(memory, home=memory.home._replace(project=project))
    return memory


def _archive_as_replaced(change: Change, memories: Sequence[Memory], successor: str) -> list[str]:
    for memory in memories:
        marked = evolve(memory, meta=evolve(memory.meta, merged_into=successor))
        change.put(shelve(change, marked, "archive"))
    return list(dict.fromkeys(memory.id for memory in memories))


def _shelve_all(
    library: Library, label: str, ids: Sequence[str], shelf: Shelf, *, apply: bool
) -> Outcome:
    with staged(library, label, apply=apply) as change:
        moving = [memory for memory in _in_effect(change, ids) if memory.shelf != shelf]
        for memory in moving:
            change.put(shelve(change, memory, shelf))
    return outcome(moving, applied=apply)


def _require_choice(ids: Sequence[str], *, every: bool) -> None:
    if every and ids:
        raise MemarkError("bad-request", tr("Give either ids or all, but not both."))
    if not every:
        require_ids(ids)


def _on_shelf(
    change: Change, shelf: Shelf, ids: Sequence[str], *, every: bool = False
) -> list[Entry]:
    if every:
        return change.index.select(
            filters.having(shelf=shelf) & filters.UNSHADOWED, orders.IN_FILES
        )
    entries = {entry.id: entry for entry in (find(change.index, key) for key in ids)}
    for entry in entries.values():
        if entry.shelf != shelf:
            raise MemarkError(
                "wrong-shelf",
                tr('"{title}" is not in the inbox.', title=entry.title)
                if shelf == "inbox"
                else tr('"{title}" is not in the trash. Move it there first.', title=entry.title),
            )
    return list(entries.values())


def _in_effect(change: Change, ids: Sequence[str]) -> list[Memory]:
    """Shelving the author's hidden copy of a team memory would look like removing that memory."""
    return [own if own.shelf else change.get_in_effect(own.id) for own in chosen(change, ids)]


def _live(change: Change, ids: Sequence[str]) -> list[Memory]:
    memories = _in_effect(change, ids)
    for memory in memories:
        if memory.shelf:
            raise MemarkError(
                "wrong-shelf",
                tr('"{title}" is not live. Accept or restore it first.', title=memory.title),
            )
    return memories
