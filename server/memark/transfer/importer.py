"""The import operation: reading the source, applying the user's choices, and reporting the result."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal

from attrs import evolve, frozen

from memark.library.library import Library
from memark.library.placement import folder_name
from memark.library.views import EXCERPT_CHARS, proposal_kind
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.text.ids import digest
from memark.text.memory import outline
from memark.text.types import Guard, Home, Shelf, When
from memark.transfer import known_files, sources
from memark.transfer.incoming import Batch, Incoming, Kind, require_count
from memark.transfer.matching import Action, Decision, Reason
from memark.transfer.writing import write_batch


@frozen
class ImportItem:
    title: str
    excerpt: str
    action: Action
    reason: Reason | None
    """The reason why the memory is skipped."""
    match: str | None
    """The id of the existing memory that this one revises or duplicates."""
    project: str | None
    folder: str | None
    shelf: Shelf | None
    origin: str | None
    when: When
    guard: Guard | None


@frozen
class Destination:
    project: str | None
    project_name: str | None
    shelf: Shelf | None
    count: int


@frozen
class Imported:
    applied: bool
    kind: Kind
    plan: str
    """A token for this preview. Pass it with `apply` to refuse a source that has changed since."""
    added: int
    revised: int
    """The number of changes to existing memories. These wait in the inbox."""
    skipped: int
    reasons: dict[str, int]
    """The number of skipped memories for each reason."""
    destinations: list[Destination]
    """Where the added memories go."""
    items: list[ImportItem]
    """The first `limit` memories: revisions, then additions, then skipped ones."""
    warnings: list[str]


def import_memories(
    library: Library,
    path: str | None = None,
    text: str | None = None,
    into: Literal["inbox", "live"] | None = None,
    scope: Literal["global", "project"] | None = None,
    folder: str | None = None,
    limit: int = 200,
    apply: bool = False,
    plan: str | None = None,
    trust: bool = False,
    paths: Sequence[str] | None = None,
) -> Imported:
    """Import a file or folder at `path`, several at `paths`, or `text`.

    An export arrives as it was. Other tools' files, and any file in a repository, go to the inbox
    and to their own project. `into`, `scope` and `folder` override that, and `trust` restores an
    export as it was even from a repository, with all of its project links.
    """
    library.require_anchors()
    read = partial(_read, library, scoped=scope is None, trust=trust)
    if paths is None:
        batches = [read(path, text)]
    elif path is None and text is None:
        found = [read(name, None) for name in dict.fromkeys(paths)]
        # An export is matched by stricter rules than other files, so it is written on its own.
        batches = [batch for batch in found if batch.exact]
        if others := [batch for batch in found if not batch.exact]:
            batches.append(_joined(others))
    else:
        raise MemarkError("bad-request", tr("Give either a path or a text to import."))
    for batch in batches:
        _redirect(library, batch, into, scope, folder)
        _limit_links(library, batch, trust=trust, as_it_was=into != "inbox" and scope is None)
    whole = _joined(batches)
    placed = [
        (
            record.text,
            record.home,
            record.shelf,
            record.meta.when,
            record.meta.guard,
            record.meta.enabled,
        )
        for record in whole.records
    ]
    token = digest(repr([placed, whole.projects]))[:32]
    if plan not in (None, token):
        raise MemarkError(
            "stale-plan", tr("The source has changed since the preview. Preview it again.")
        )
    decisions = [decision for batch in batches for decision in write_batch(library, batch, apply)]
    return _report(library, whole, decisions, token, limit, apply)


def _joined(batches: Sequence[Batch]) -> Batch:
    """Make one batch of several. A file that two of them hold counts once."""
    if len(batches) == 1:
        return batches[0]
    kinds = {batch.kind for batch in batches}
    whole = Batch(kinds.pop() if len(kinds) == 1 else "markdown")
    seen: set[str] = set()
    real = cache(os.path.realpath)
    for batch in batches:
        files = [None if batch.exact else record.meta.origin for record in batch.records]
        whole.records += [
            record
            for record, file in zip(batch.records, files, strict=True)
            if not (file and real(file) in seen)
        ]
        seen.update(real(file) for file in files if file)
        whole.folders += batch.folders
        whole.projects = list(dict.fromkeys([*whole.projects, *batch.projects]))
        whole.warnings = list(dict.fromkeys([*whole.warnings, *batch.warnings]))
        whole.untrusted |= batch.untrusted
    require_count(len(whole.records))
    return whole


def _read(
    library: Library, path: str | None, text: str | None, *, scoped: bool, trust: bool
) -> Batch:
    if text is not None and path is None:
        return sources.read_text(library, text)
    if not path or text is not None or "\0" in path:
        raise MemarkError("bad-request", tr("Give either a path or a text to import."))
    path = library.resolve(path)
    layout = library.layout
    if known_files.is_same(layout.root, path) or not os.path.isabs(layout.name(path)):
        raise MemarkError("own-library", tr("{path} is already part of the library.", path=path))
    return sources.read(library, path, scoped=scoped, trust=trust)


def _redirect(
    library: Library, batch: Batch, into: str | None, scope: str | None, folder: str | None
) -> None:
    """Apply the user's choices, and this library's links between projects."""
    key = library.require_project().key if scope == "project" else None
    name = None if folder is None else folder_name(folder)

    @cache
    def redirected(home: Home | None) -> Home | None:
        if home is None:
            return home
        if scope and (key or not home.journal):
            home = home._replace(project=key)
        if name and not home.journal:
            home = home._replace(folder=None, folder_name=name)
        return home._replace(
            project=home.project and projects.follow_links(library.layout, home.project)
        )

    def placed(record: Incoming) -> Incoming:
        home, shelf = redirected(record.home), record.shelf
        if into == "inbox" and shelf is None and not (home and home.journal):
            shelf = "inbox"
        elif into == "live" and shelf == "inbox" and home and not proposal_kind(record.meta):
            shelf = None
        unmoved = (home, shelf) == (record.home, record.shelf)
        return record if unmoved else evolve(record, home=home, shelf=shelf)

    batch.records = list(map(placed, batch.records))
    if name:
        batch.folders = []
    elif scope:
        batch.folders = [facts._replace(scopes=(key,)) for facts in batch.folders]


def _limit_links(library: Library, batch: Batch, *, trust: bool, as_it_was: bool) -> None:
    """Decide which of an export's project links are made, and name each link in the warnings.

    A link gives one checkout another project's memory, and it cannot wait in the inbox. So it is
    made only when an export is restored as it was, and to an existing project only with `trust`.
    """
    existing = set(library.layout.project_keys())
    for position, facts in enumerate(batch.projects):
        if not facts.linked_to or facts.key in existing:
            continue
        names = {"key": facts.key, "target": facts.linked_to}
        if as_it_was and (trust or facts.linked_to not in existing):
            batch.warnings.append(tr("This import links the project {key} to {target}.", **names))
        else:
            batch.projects[position] = facts._replace(linked_to=None)
            batch.warnings.append(
                tr("The source links the project {key} to {target}. That link is ignored.", **names)
            )


def _report(
    library: Library,
    batch: Batch,
    decisions: Sequence[Decision],
    plan: str,
    limit: int,
    applied: bool,
) -> Imported:
    actions = Counter(decision.action for decision in decisions)
    places = Counter(
        (decision.record.home and decision.record.home.project, decision.record.shelf)
        for decision in decisions
        if decision.action == "add"
    )
    names = {facts.key: facts.name for facts in batch.projects}
    if here := library.project():
        names[here.key] = here.name
    order = sorted(decisions, key=lambda decision: ("revise", "add", "skip").index(decision.action))
    return Imported(
        applied=applied,
        kind=batch.kind,
        plan=plan,
        added=actions["add"],
        revised=actions["revise"],
        skipped=actions["skip"],
        reasons=dict(Counter(decision.reason for decision in decisions if decision.reason)),
        destinations=[
            Destination(key, key and names.get(key, key), shelf, count)
            for (key, shelf), count in places.items()
        ],
        items=list(map(_item, order[: max(0, limit)])),
        warnings=batch.warnings[:100]
        or ([] if decisions else [tr("The source contains no memories.")]),
    )


def _item(decision: Decision) -> ImportItem:
    record, match = decision.record, decision.match
    shape = outline(record.text)
    home = (match.home if match and decision.action == "revise" else record.home) or Home()
    return ImportItem(
        title=shape.title,
        excerpt=record.text[shape.body_at :][:EXCERPT_CHARS],
        action=decision.action,
        reason=decision.reason,
        match=match.id if match else None,
        project=home.project,
        folder=home.folder_name,
        shelf="inbox" if decision.action == "revise" else record.shelf,
        origin=record.meta.origin,
        when=record.meta.when,
        guard=record.meta.guard,
    )
