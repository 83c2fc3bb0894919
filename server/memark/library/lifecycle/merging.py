"""Combining several memories into one, and warning about what that changes for models."""

from collections.abc import Iterator, Sequence
from typing import get_args

from attrs import evolve

from memark.library.views import with_fields
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.store.layout import Layout
from memark.text import dates
from memark.text.diff import unified
from memark.text.memory import Memory, clean_tags
from memark.text.meta import Meta
from memark.text.triggers.validation import list_problem
from memark.text.triggers.wording import condition
from memark.text.types import TRIGGER_KINDS, Guard, Strength, When


def joined_bodies(originals: Sequence[Memory], title: str) -> str:
    """Join the memories' bodies. A title that would otherwise be lost becomes a subheading."""
    parts = (
        memory.body
        if title == memory.title or memory.body == memory.text
        else f"### {memory.title}\n\n{memory.body}".rstrip()
        for memory in originals
    )
    return "\n\n".join(dict.fromkeys(filter(None, parts)))


def merged_meta(
    originals: Sequence[Memory], tags: Sequence[str] | None, enabled: bool | None
) -> Meta:
    """Combine the memories' fields. One disabled memory disables the result by default."""
    metas = [memory.meta for memory in originals]
    strengths = {meta.strength for meta in metas}
    guards: set[Guard] = {meta.guard for meta in metas if meta.guard}
    expiries = [meta.expires for meta in metas if meta.expires]
    return Meta(
        tags=clean_tags([tag for meta in metas for tag in meta.tags] if tags is None else tags),
        pinned=any(meta.pinned for meta in metas),
        enabled=all(meta.enabled for meta in metas) if enabled is None else enabled,
        strength=next((strength for strength in get_args(Strength) if strength in strengths), None),
        when=_all_triggers(metas),
        guard="deny" if "deny" in guards else "ask" if guards else None,
        cites=tuple(dict.fromkeys(citation for meta in metas for citation in meta.cites)),
        expires=max(expiries, key=dates.seconds) if len(expiries) == len(metas) else None,
        source_memory_ids=tuple(memory.id for memory in originals),
    )


def diff_from_default(originals: Sequence[Memory], merged: Memory) -> str:
    """Show what the merged memory's text and tags add to the originals', and what they leave out."""
    title = originals[0].title
    tags = dict.fromkeys(tag for memory in originals for tag in memory.meta.tags)
    # The default is built without the limits on size, which only the merged memory has to meet.
    default = evolve(
        merged,
        text=f"## {title}\n\n{joined_bodies(originals, title)}".rstrip(),
        meta=evolve(merged.meta, tags=tuple(tags)),
    )
    return unified(with_fields(default), with_fields(merged), title)


def merge_warnings(layout: Layout, originals: Sequence[Memory], merged: Memory) -> list[str]:
    """Name each original whose text would reach other sessions or devices than it does now."""
    return [
        *(warning for memory in originals for warning in _text_warnings(memory, merged)),
        *scope_warnings(layout, originals, merged),
    ]


def scope_warnings(layout: Layout, replaced: Sequence[Memory], successor: Memory) -> list[str]:
    """Name each replaced memory whose scope differs from that of the memory that replaces it."""
    new = _project(layout, successor)
    return [
        warning
        for memory in replaced
        for warning in _scope_warnings(memory.title, _project(layout, memory), new)
    ]


def guard_warnings(replaced: Sequence[Memory], accepted: Memory) -> Iterator[str]:
    """Name the guard that an acceptance turns on, and the triggers that end with replaced memories."""
    meta = accepted.meta
    if meta.guard:
        yield tr(
            '"{title}" has the guard {guard}, which stops agents that are {condition}.',
            title=accepted.title,
            guard=meta.guard,
            condition=condition(meta.when._replace(errors=())),
        )
    for memory in replaced:
        kept = all(
            set(old) <= set(new) for old, new in zip(memory.meta.when, meta.when, strict=True)
        )
        if not kept or memory.meta.guard not in (None, meta.guard):
            yield tr(
                '"{title}" has triggers or a guard that the memory that replaces it lacks.',
                title=memory.title,
            )


def _all_triggers(metas: Sequence[Meta]) -> When:
    # Paths with exceptions go first, so that an exception cannot cancel another memory's path.
    ordered = sorted(metas, key=lambda meta: all(path[:1] != "!" for path in meta.when.paths))
    lists = []
    for kind in TRIGGER_KINDS:
        patterns = [pattern for meta in ordered for pattern in getattr(meta.when, kind)]
        # The last matching pattern decides, so the last copy of a repeated one stays.
        lists.append(tuple(dict.fromkeys(reversed(patterns)))[::-1])
        if cause := list_problem(kind, lists[-1]):
            raise MemarkError("bad-trigger", cause)
    return When(*lists)


def _text_warnings(memory: Memory, merged: Memory) -> Iterator[str]:
    when = memory.meta.when
    if merged.meta.when and not when:
        yield tr(
            '"{title}" has no triggers, but the merged memory is sent only when a trigger matches.',
            title=memory.title,
        )
    if (when.paths or when.commands) and memory.meta.guard != merged.meta.guard:
        yield tr(
            'The triggers of "{title}" get the guard {guard} from another of these memories.',
            title=memory.title,
            guard=merged.meta.guard,
        )
    if memory.meta.expires not in (None, merged.meta.expires):
        yield tr(
            '"{title}" has the expiry {date}, but the merged memory is sent for longer.',
            title=memory.title,
            date=memory.meta.expires,
        )
    if not memory.meta.enabled and merged.meta.enabled:
        yield tr(
            '"{title}" is disabled, but models will get its text as part of the merged memory.',
            title=memory.title,
        )
    elif not memory.meta.enabled:
        yield tr(
            '"{title}" is disabled, so the merged memory is disabled too. '
            "Models get none of the merged text until you enable it.",
            title=memory.title,
        )
    if memory.home and memory.home.journal:
        yield tr(
            '"{title}" is from a daily log or a reflection, and has not been reviewed. '
            "Its text becomes part of an ordinary memory.",
            title=memory.title,
        )


def _scope_warnings(
    title: str, old: projects.Project | None, new: projects.Project | None
) -> Iterator[str]:
    if new and not old:
        yield tr(
            '"{title}" is global, but the memory that replaces it applies only to {new}.',
            title=title,
            new=new.name,
        )
    elif old and not new:
        yield tr(
            '"{title}" belongs to {old}, but the memory that replaces it applies to all projects.',
            title=title,
            old=old.name,
        )
    elif old and new and old.key != new.key:
        yield tr(
            '"{title}" belongs to {old}, but the memory that replaces it applies only to {new}.',
            title=title,
            old=old.name,
            new=new.name,
        )
    if old and old.local_only and not (new and new.local_only):
        yield tr(
            '"{title}" is local only, but the memory that replaces it can be synced.', title=title
        )


def _project(layout: Layout, memory: Memory) -> projects.Project | None:
    key = memory.home and memory.home.project
    return projects.describe(layout, key) if key else None
