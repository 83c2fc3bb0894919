"""Previewing a change. A preview stages the same change as the real run, so it fails the same way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from attrs import asdict, frozen

from memark.library.change import Change
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store.writing.write_plan import Draft
from memark.text.memory import Memory

SHOWN_TITLES = 20


@frozen
class Outcome:
    applied: bool
    count: int
    """The number of memories that change. Those already in the requested state are not counted."""
    ids: list[str]
    titles: list[str]
    """The titles of the first twenty memories."""


@frozen
class Placed(Outcome):
    """The outcome of a move or a restore, which need not leave every memory live."""

    in_inbox: int
    """How many of the memories are in the inbox afterwards."""
    in_archive: int
    in_trash: int


class _PreviewedError(Exception):
    """Raised to leave a change before anything is written."""


@contextmanager
def staged(library: Library, label: str, *, apply: bool, undoable: bool = True) -> Iterator[Change]:
    """Open a change that is validated, but written only if `apply` is true."""
    with suppress(_PreviewedError), library.change(label, undoable=undoable) as change:
        yield change
        if not apply:
            Draft(library.layout).plan(change.steps())
            raise _PreviewedError


def chosen(change: Change, ids: Sequence[str]) -> list[Memory]:
    """Return the memories with these ids, without repeats."""
    require_ids(ids)
    return list({memory.id: memory for memory in map(change.get, ids)}.values())


def require_ids(ids: Sequence[str]) -> None:
    if not ids:
        raise MemarkError("bad-request", tr("Give the id of at least one memory."))


def conflict_error(change: Change, path: str) -> MemarkError:
    return MemarkError(
        "conflict",
        tr(
            "{path} has a problem that must be fixed first.",
            path=change.index.layout.absolute(path),
        ),
        command="memark check",
    )


def outcome(memories: Sequence[Memory], *, applied: bool = True) -> Outcome:
    titles = [memory.title for memory in memories[:SHOWN_TITLES]]
    return Outcome(applied, len(memories), [memory.id for memory in memories], titles)


def placed(memories: Sequence[Memory], *, applied: bool = True) -> Placed:
    shelves = Counter(memory.shelf for memory in memories)
    return Placed(
        **asdict(outcome(memories, applied=applied)),
        in_inbox=shelves["inbox"],
        in_archive=shelves["archive"],
        in_trash=shelves["trash"],
    )
