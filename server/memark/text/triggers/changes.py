"""A change to a memory's triggers and guard, as a user or a revision gives it."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from attrs import evolve

from memark.messages import MemarkError
from memark.text.meta import Meta
from memark.text.triggers.validation import clean_patterns, guard_problem
from memark.text.types import TRIGGER_KINDS, When

GuardChoice = Literal["ask", "deny", "none"]


class TriggerChanges(NamedTuple):
    """Each field that is not None replaces the memory's. An empty list removes those triggers."""

    paths: Sequence[str] | None = None
    commands: Sequence[str] | None = None
    errors: Sequence[str] | None = None
    guard: GuardChoice | None = None

    @classmethod
    def between(cls, old: Meta, new: Meta) -> "TriggerChanges":
        paths, commands, errors = (
            None if before == after else after
            for before, after in zip(old.when, new.when, strict=True)
        )
        return cls(paths, commands, errors, None if old.guard == new.guard else new.guard or "none")

    @property
    def given(self) -> list[str]:
        """The names of the fields that change."""
        return [name for name, value in self._asdict().items() if value is not None]

    def cleaned(self, convert: Callable[[str], str] = str) -> "TriggerChanges":
        """Convert and trim each pattern. Raises `bad-trigger` for one that is not valid."""
        paths, commands, errors = (
            None if patterns is None else clean_patterns(kind, map(convert, patterns))
            for kind, patterns in zip(TRIGGER_KINDS, self[:3], strict=True)
        )
        return TriggerChanges(paths, commands, errors, self.guard)

    def applied(self, meta: Meta) -> Meta:
        """The changed fields. A guard goes away with the last path or command that it could stop."""
        if not self.given:
            return meta
        pairs = zip(meta.when, self[:3], strict=True)
        when = When(*(old if new is None else tuple(new) for old, new in pairs))
        guard = None if self.guard == "none" else self.guard or meta.guard
        # A revision's guard may be meant for the triggers that its target already has.
        if not (self.guard or meta.revises) and guard_problem(when, guard):
            guard = None
        # A value of the wrong type under the same key would otherwise outlive its replacement.
        keys = {"guard" if name == "guard" else "when" for name in self.given}
        extra = {key: value for key, value in meta.extra.items() if key not in keys}
        return evolve(meta, when=when, guard=guard, extra=extra)

    def checked(self, meta: Meta) -> Meta:
        """Like `applied`, for new input. Raises `bad-trigger`."""
        changed = self.cleaned().applied(meta)
        if (
            self.guard
            and not meta.revises
            and (cause := guard_problem(changed.when, changed.guard))
        ):
            raise MemarkError("bad-trigger", cause)
        return changed


NO_CHANGES = TriggerChanges()
