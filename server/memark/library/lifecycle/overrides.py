"""What the user sets on a revision while it waits in the inbox.

A revision starts with its target's home and with default flags. Only the fields that the user then
sets replace the target's, so that accepting does not revert a later move or pin of the target.
A revision changes triggers in the same way, whoever made it.
"""

from attrs import evolve

from memark.text.memory import Memory
from memark.text.triggers.changes import TriggerChanges
from memark.text.types import When

_KEY = "overrides"
_FLAGS = ("pinned", "enabled", "expires", "cites")


def marked(memory: Memory, **was_set: bool) -> Memory:
    """Record on a revision that its `home`, one of `_FLAGS`, its guard or a trigger was set."""
    names = {name for name, is_set in was_set.items() if is_set}
    if not (memory.meta.revises and names):
        return memory
    extra = {**memory.meta.extra, _KEY: sorted(names.union(_names(memory)))}
    return evolve(memory, meta=evolve(memory.meta, extra=extra))


def cleared(memory: Memory) -> Memory:
    extra = {key: value for key, value in memory.meta.extra.items() if key != _KEY}
    return evolve(memory, meta=evolve(memory.meta, extra=extra))


def applied(target: Memory, revision: Memory) -> Memory:
    """Return the target with the home, the other fields and the triggers that were set on the revision."""
    names = _names(revision)
    flags = {name: getattr(revision.meta, name) for name in _FLAGS if name in names}
    if revision.meta.pinned and not revision.meta.conflict:  # also a pin that was added by hand
        flags["pinned"] = True
    if revision.meta.expires and not revision.meta.conflict:
        flags["expires"] = revision.meta.expires
    if revision.meta.cites and not revision.meta.conflict:
        flags["cites"] = revision.meta.cites
    home = revision.home if "home" in names and revision.home else target.home
    meta = proposed_triggers(revision).applied(evolve(target.meta, **flags))
    return evolve(target, meta=meta, home=home)


def proposing(revision: Memory, triggers: TriggerChanges) -> Memory:
    """Return the revision with these changes to its target's triggers, and no others."""
    flags = [name for name in _names(revision) if name not in TriggerChanges._fields]
    meta = evolve(cleared(revision).meta, when=When(), guard=None)
    changed = evolve(revision, meta=triggers.applied(meta))
    return marked(changed, **dict.fromkeys([*flags, *triggers.given], True))


def proposed_triggers(revision: Memory) -> TriggerChanges:
    """A trigger or a guard that a revision has is proposed. One that it lacks, only if it was set."""
    meta, names = revision.meta, _names(revision)
    paths, commands, errors = (
        patterns if patterns or kind in names else None
        for kind, patterns in meta.when._asdict().items()
    )
    guard = meta.guard or ("none" if "guard" in names else None)
    return TriggerChanges(paths, commands, errors, guard)


def _names(memory: Memory) -> list[str]:
    stored = memory.meta.extra.get(_KEY)
    known = ("home", *_FLAGS, *TriggerChanges._fields)
    return [name for name in known if isinstance(stored, list) and name in stored]
