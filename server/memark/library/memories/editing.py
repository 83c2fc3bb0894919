"""Creating, reading and changing memories."""

from collections.abc import Container, Iterator, Sequence
from typing import Literal

from attrs import asdict, evolve, frozen

from memark.index import filters
from memark.index.connection import Index
from memark.library import views
from memark.library.change import Change
from memark.library.destination import Scope, destination, rehomed
from memark.library.library import Library
from memark.library.lifecycle import overrides
from memark.library.lookup import find, find_in_effect
from memark.library.memories.citing import with_citations
from memark.library.memories.path_triggers import from_root
from memark.library.preview import Placed, placed, require_ids, staged
from memark.messages import MemarkError, tr
from memark.search.duplicates import duplicate_of
from memark.text import dates
from memark.text.diff import unified
from memark.text.expiry import has_expired, with_expiry
from memark.text.ids import new_id
from memark.text.language.strength import infer
from memark.text.memory import (
    MAX_TITLE_CHARS,
    Memory,
    checked,
    clean_tags,
    compose,
    outline,
    tag_name,
    tidy,
)
from memark.text.meta import Meta
from memark.text.safety.redaction import texts_of
from memark.text.safety.secrets import find_secrets
from memark.text.triggers.changes import GuardChoice, TriggerChanges
from memark.text.types import Home, Strength

StrengthChoice = Literal["rule", "preference", "fact", "auto"]


@frozen
class Added:
    id: str


@frozen
class AddedWithWarnings(Added):
    warnings: list[str]
    """One sentence if it repeats another memory, holds a secret, or has already expired."""


def add(
    library: Library,
    title: str,
    body: str = "",
    tags: Sequence[str] = (),
    folder: str | None = None,
    project: bool = False,
    project_key: str | None = None,
    pinned: bool = False,
    enabled: bool = True,
    strength: StrengthChoice | None = None,
    paths: Sequence[str] | None = None,
    commands: Sequence[str] | None = None,
    errors: Sequence[str] | None = None,
    guard: GuardChoice | None = None,
    expires: str | None = None,
    cites: Sequence[str] | None = None,
) -> AddedWithWarnings:
    """Add a memory. It is global unless `project` is true or `projectKey` names a project.

    `folder` is an id or a name. A new name creates a folder. `paths`, `commands` and `errors` are
    the patterns of its triggers. `expires` is a date, a time, or a span such as `30d`.
    `cites` ties it to code, as `path`, `path#symbol`, or `path#L10-L20` for the symbol around those lines.
    """
    library.require_anchors()
    text = compose(title, body)
    meta = _with_fields(Meta(), tags, pinned, enabled, strength)
    triggers = TriggerChanges(paths, commands, errors, guard)
    with library.change(tr("add a memory")) as change:
        to = destination(library, change, folder, "project" if project else None, project_key)
        meta = evolve(with_expiry(meta, expires, change.now), created=dates.timestamp(change.now))
        home = to.home_for(Home())
        meta = from_root(library, triggers, home).checked(meta)
        memory = Memory(new_id(), "", meta, home).with_text(text)
        memory = change.put(with_citations(library, memory, cites))
        warnings = list(_warnings(change.index, memory, change.now))
    return AddedWithWarnings(memory.id, warnings)


def show(library: Library, id: str) -> views.Detail:
    """Show one memory with its full text."""
    return views.detail(library.index, find_in_effect(library.index, id))


@frozen
class Edited(views.Detail):
    applied: bool
    changed: bool
    diff: str
    """A unified diff of the text and the fields."""


def edit(
    library: Library,
    id: str,
    title: str | None = None,
    body: str | None = None,
    text: str | None = None,
    tags: Sequence[str] | None = None,
    pinned: bool | None = None,
    enabled: bool | None = None,
    strength: StrengthChoice | None = None,
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    version: str | None = None,
    preview: bool = False,
    paths: Sequence[str] | None = None,
    commands: Sequence[str] | None = None,
    errors: Sequence[str] | None = None,
    guard: GuardChoice | None = None,
    expires: str | None = None,
    cites: Sequence[str] | None = None,
) -> Edited:
    """Change the given fields of a memory. `text` is its title and body together, as Markdown.

    If `version` is given and the memory has changed since that version, the edit is refused as
    `stale`. With `preview`, nothing is written. `paths`, `commands` and `errors` each replace the
    triggers of that kind. `expires` is as in `add`, or `never`. `cites` replaces the citations.
    One that the memory already has keeps its digest, and so any warning.
    """
    if text is not None and (title is not None or body is not None):
        raise MemarkError("bad-request", tr("Give either text, or a title and a body."))
    with staged(library, tr("edit a memory"), apply=not preview) as change:
        before = change.get_in_effect(id)
        if version is not None:
            require_seen(change, before, [version])
        after = _edited(before, tags, pinned, enabled, strength)
        after = _with_triggers(library, after, TriggerChanges(paths, commands, errors, guard))
        after = _with_expiry(after, expires, change.now)
        written = _rewritten(before, title, body) if text is None else _checked_text(before, text)
        if written != before.text:
            meta = evolve(after.meta, updated=dates.timestamp(change.now))
            after = evolve(after, meta=meta).with_text(written)
        after = rehomed(change, after, destination(library, change, folder, scope, project_key))
        after = with_citations(library, after, cites, renew=False)
        if changed := _differs(before, after):
            change.put(after)
    return Edited(
        **asdict(show(library, before.id), recurse=False),
        applied=not preview,
        changed=changed,
        diff=unified(views.with_fields(before), views.with_fields(after), before.title),
    )


def duplicate(library: Library, id: str) -> Added:
    """Copy a memory under a new id, into the same scope, folder and shelf."""
    library.require_anchors()
    with library.change(tr("duplicate a memory")) as change:
        original = change.get(id)
        if views.proposal_kind(original.meta):
            raise MemarkError("is-a-proposal", tr("A proposal cannot be copied."))
        max_chars = MAX_TITLE_CHARS - len(tr("{title} (copy)", title=""))
        text = _rewritten(original, tr("{title} (copy)", title=original.title[:max_chars]), None)
        meta = evolve(
            original.meta,
            source="manual",
            created=dates.timestamp(change.now),
            updated=None,
            session=None,
            proposed_by=None,
            proposed_because=None,
            origin=None,
            origin_key=None,
            origin_digest=None,
            origin_paths=None,
            merged_into=None,
            source_memory_ids=(),
        )
        copy = change.put(evolve(original, id=new_id(), meta=meta).with_text(text))
    return Added(copy.id)


def batch(
    library: Library,
    ids: Sequence[str],
    enabled: bool | None = None,
    pinned: bool | None = None,
    strength: StrengthChoice | None = None,
    tags: Sequence[str] | None = None,
    add_tags: Sequence[str] = (),
    remove_tags: Sequence[str] = (),
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
    paths: Sequence[str] | None = None,
    commands: Sequence[str] | None = None,
    errors: Sequence[str] | None = None,
    guard: GuardChoice | None = None,
    expires: str | None = None,
    cites: Sequence[str] | None = None,
) -> Placed:
    """Set the flags, tags, triggers, expiry, citations, folder or scope of many memories at once.

    With the strength `auto`, the strength is inferred from the text again. `cites` cites the code
    as it is now.
    """
    unwanted = set(map(tag_name, remove_tags))
    with library.change(tr("change memories")) as change:
        to = destination(library, change, folder, scope, project_key)
        changed = []
        require_ids(ids)
        for before in {memory.id: memory for memory in map(change.get_in_effect, ids)}.values():
            wanted = tags
            if add_tags or remove_tags:
                both = [*(before.meta.tags if tags is None else tags), *add_tags]
                wanted = [tag for tag in both if tag_name(tag) not in unwanted]
            after = rehomed(change, _edited(before, wanted, pinned, enabled, strength), to)
            after = _with_triggers(library, after, TriggerChanges(paths, commands, errors, guard))
            after = _with_expiry(after, expires, change.now)
            after = with_citations(library, after, cites)
            if _differs(before, after):
                changed.append(change.put(after))
    return placed(changed)


def move(
    library: Library,
    ids: Sequence[str],
    folder: str | None = None,
    scope: Scope | None = None,
    project_key: str | None = None,
) -> Placed:
    """Move memories to a folder, to another scope, or both. An empty `folder` is no folder.

    A memory on a shelf stays there, and goes to its new home when it is accepted or restored.
    """
    if folder is None and scope is None and project_key is None:
        raise MemarkError("bad-request", tr("Give a folder or a scope to move to."))
    return batch(library, ids, folder=folder, scope=scope, project_key=project_key)


@frozen
class Inferred:
    strength: Strength
    reason: str | None
    """The words that the strength was inferred from."""


def infer_strength(
    library: Library, title: str = "", body: str = "", tags: Sequence[str] = ()
) -> Inferred:
    """Infer the strength of a draft without saving it."""
    return Inferred(*infer(f"## {' '.join(title.split())}\n\n{tidy(body)}", clean_tags(tags)))


def require_seen(change: Change, memory: Memory, versions: Container[str]) -> None:
    """Refuse to act on a memory that differs from the versions that the user was shown."""
    copies = (find(change.index, memory.id), find_in_effect(change.index, memory.id))
    if not any(views.version(entry) in versions for entry in copies):
        raise MemarkError(
            "stale",
            tr(
                '"{title}" has changed since it was shown, so nothing was saved. Look at it again.',
                title=memory.title,
            ),
        )


def _warnings(index: Index, new: Memory, now: float) -> Iterator[str]:
    project = new.home.project if new.home else None
    if same := duplicate_of(index, new.title, new.body, project, filters.STANDING):
        yield tr('This memory says the same as {id}, "{title}".', id=same.id, title=same.title)
    if secrets := find_secrets("\n".join(texts_of(new.text, new.meta))):
        yield tr(
            "This memory holds what looks like a secret ({kind}). It is stored as plain text, and masked for models.",
            kind=secrets[0].kind,
        )
    if has_expired(new.meta, now):
        yield tr("This memory has already expired, so models do not get it.")


def _edited(
    memory: Memory,
    tags: Sequence[str] | None,
    pinned: bool | None,
    enabled: bool | None,
    strength: StrengthChoice | None,
) -> Memory:
    old, new = memory.meta, _with_fields(memory.meta, tags, pinned, enabled, strength)
    return overrides.marked(
        evolve(memory, meta=new),
        pinned=new.pinned != old.pinned,
        enabled=new.enabled != old.enabled,
    )


def _with_triggers(library: Library, memory: Memory, changes: TriggerChanges) -> Memory:
    changes = from_root(library, changes, memory.home, memory.meta.when.paths)
    changed = evolve(memory, meta=changes.checked(memory.meta))
    return overrides.marked(changed, **dict.fromkeys(changes.given, True))


def _with_expiry(memory: Memory, given: str | None, now: float) -> Memory:
    changed = evolve(memory, meta=with_expiry(memory.meta, given, now))
    return overrides.marked(changed, expires=given is not None)


def _with_fields(
    meta: Meta,
    tags: Sequence[str] | None,
    pinned: bool | None,
    enabled: bool | None,
    strength: StrengthChoice | None,
) -> Meta:
    return evolve(
        meta,
        tags=meta.tags if tags is None else clean_tags(tags),
        pinned=meta.pinned if pinned is None else pinned,
        enabled=meta.enabled if enabled is None else enabled,
        strength=None if strength == "auto" else strength or meta.strength,
    )


def _differs(before: Memory, after: Memory) -> bool:
    old, new = (
        home._replace(folder_name=None) if home and home.folder else home
        for home in (before.home, after.home)
    )
    return (before.text, before.meta, old) != (after.text, after.meta, new)


def _rewritten(memory: Memory, title: str | None, body: str | None) -> str:
    """Return the text with a new title or body. The unchanged part keeps its exact formatting."""
    old_title, level, body_at = outline(memory.text)
    heading, old_body = memory.text[:body_at].rstrip(), memory.text[body_at:]
    retitled = title is not None and title.split() != old_title.split()
    reworded = body is not None and tidy(body) != tidy(old_body)
    if not retitled and not reworded:
        return memory.text
    rest = old_body
    if body is not None and reworded:
        rest = tidy(body) and checked(body)
    if title is not None and retitled:
        heading = compose(title, "", level or 2)
    elif not level and outline(rest)[:2] != (old_title, 0):  # the first line was the title
        heading = compose(old_title, "")
    return "\n\n".join(filter(None, (heading, rest)))


def _checked_text(memory: Memory, text: str) -> str:
    text = tidy(text)
    if text == tidy(memory.text):
        return memory.text
    title, level, body_at = outline(text)
    if not level:
        return checked(text)
    # This only checks the limits. The user's own formatting is kept.
    compose(title, text[body_at:])
    checked(text[:body_at])
    return text
