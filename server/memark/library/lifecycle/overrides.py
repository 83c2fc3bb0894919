"""What the user sets on a revision while it waits in the inbox.

A revision starts with its target's home and with default flags. Only the fields that the user then
sets replace the target's, so that accepting does not revert a later move or pin of the target.
"""

from attrs import evolve

from memark.text.memory import Memory

_KEY = "overrides"
_FLAGS = ("pinned", "enabled")


def marked(memory: Memory, **was_set: bool) -> Memory:
    """Record on a revision that the user has set its `home`, `pinned` or `enabled`."""
    names = {name for name, is_set in was_set.items() if is_set}
    if not (memory.meta.revises and names):
        return memory
    extra = {**memory.meta.extra, _KEY: sorted(names.union(_names(memory)))}
    return evolve(memory, meta=evolve(memory.meta, extra=extra))


def cleared(memory: Memory) -> Memory:
    extra = {key: value for key, value in memory.meta.extra.items() if key != _KEY}
    return evolve(memory, meta=evolve(memory.meta, extra=extra))


def applied(target: Memory, revision: Memory) -> Memory:
    """Return the target with the home and the flags that the user set on the revision."""
    names = _names(revision)
    flags = {name: getattr(revision.meta, name) for name in _FLAGS if name in names}
    if revision.meta.pinned and not revision.meta.conflict:  # also a pin that was added by hand
        flags["pinned"] = True
    home = revision.home if "home" in names and revision.home else target.home
    return evolve(target, meta=evolve(target.meta, **flags), home=home)


def _names(memory: Memory) -> list[str]:
    stored = memory.meta.extra.get(_KEY)
    return [name for name in ("home", *_FLAGS) if isinstance(stored, list) and name in stored]
