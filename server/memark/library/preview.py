"""Previews that meet the same refusals as the real thing, because they stage the same change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from attrs import frozen

from memark.library.change import Change
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store.write_plan import Draft
from memark.text.memory import Memory

SHOWN_TITLES = 20


@frozen
class Outcome:
    applied: bool
    count: int
    """How many memories change. Those that already are as asked do not count."""
    ids: list[str]
    titles: list[str]
    """Of the first twenty."""


class _PreviewedError(Exception):
    """Leaves a change before anything is written."""


@contextmanager
def staged(library: Library, label: str, *, apply: bool) -> Iterator[Change]:
    """A change that is written only with `apply`."""
    with suppress(_PreviewedError), library.change(label) as change:
        yield change
        if not apply:
            Draft(library.layout).plan(change.steps())
            raise _PreviewedError


def chosen(change: Change, ids: Sequence[str]) -> list[Memory]:
    """The memories with these ids, each once."""
    require_ids(ids)
    return list({memory.id: memory for memory in map(change.get, ids)}.values())


def require_ids(ids: Sequence[str]) -> None:
    if not ids:
        raise MemarkError("bad-request", tr("Give the id of at least one memory."))


def needs_mending(change: Change, path: str) -> MemarkError:
    return MemarkError(
        "conflict",
        tr(
            "{path} has a problem to mend first. Run memark check to see it.",
            path=change.index.layout.absolute(path),
        ),
    )


def outcome(memories: Sequence[Memory], *, applied: bool = True) -> Outcome:
    titles = [memory.title for memory in memories[:SHOWN_TITLES]]
    return Outcome(applied, len(memories), [memory.id for memory in memories], titles)
