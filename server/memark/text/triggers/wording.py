"""A memory's triggers in words, for users and for models."""

from collections.abc import Iterable

from memark.messages import tr
from memark.text.types import Guard, When


def condition(when: When) -> str:
    """A phrase such as "working on `src/**` or running `npm install`". Empty without triggers.

    For a model, take `when` from `redacted.for_model(entry)` and escape the result like any stored text.
    """
    paths = _listed(path for path in when.paths if not path.startswith("!"))
    if exceptions := _listed(path[1:] for path in when.paths if path.startswith("!")):
        paths = tr("{paths} (except {exceptions})", paths=paths, exceptions=exceptions)
    parts = (
        paths and tr("working on {paths}", paths=paths),
        when.commands and tr("running {commands}", commands=_listed(when.commands)),
        when.errors and tr("seeing the error {errors}", errors=_listed(when.errors)),
    )
    return tr(" or ").join(part for part in parts if part)


def field_lines(when: When, guard: Guard | None) -> list[str]:
    """One line for each pattern and for the guard, so that a diff shows exactly what changes."""
    return [
        *(tr("Path trigger: {pattern}", pattern=pattern) for pattern in when.paths),
        *(tr("Command trigger: {pattern}", pattern=pattern) for pattern in when.commands),
        *(tr("Error trigger: {pattern}", pattern=pattern) for pattern in when.errors),
        *([guard_line(guard)] if guard else []),
    ]


def guard_line(guard: Guard) -> str:
    if guard == "deny":
        return tr("Guard: deny (a matching command or file change is refused)")
    return tr("Guard: ask (a matching command or file change needs the user's approval)")


def _listed(patterns: Iterable[str]) -> str:
    return ", ".join(f"`{pattern}`" for pattern in patterns)
