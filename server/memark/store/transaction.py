"""The one write path: back up, journal, replace, verify. The caller holds the lock."""

import contextlib
import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from memark.messages import MemarkError, tr
from memark.store import backups, files
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.write_plan import Draft, Steps, Write
from memark.text.ids import digest

_ATTEMPTS = 3


class Committed(NamedTuple):
    draft: Draft
    backup: str | None
    """The folder with the files as they were. None if nothing had to be written."""


def commit(
    layout: Layout,
    steps: Steps,
    guard: Callable[[], None],
    *,
    label: str,
    exact: Mapping[str, bytes | None] | None = None,
) -> Committed:
    """Carry out all of the steps or none.

    When another program edits a file meanwhile, the steps are planned again on the new text.
    `exact` gives the final bytes of files that an undo can put back just as they were.
    """
    for attempt in range(1, _ATTEMPTS + 1):
        draft = Draft(layout).plan(steps)
        if not draft.writes:
            break
        draft.end_with(exact or {})
        originals = {write.path: write.before for write in reversed(draft.writes)}
        results = {
            write.path: None if write.after is None else digest(write.after)
            for write in draft.writes
        }
        backup = backups.save(
            layout,
            "write",
            originals,
            {"label": label, "steps": steps.to_json(), "results": results},
        )
        try:
            _write_all(layout, steps, draft.writes, guard)
        except files.ChangedMeanwhileError:
            if attempt == _ATTEMPTS or interrupted(layout):
                raise
        else:
            return Committed(draft, backup)
    return Committed(draft, None)


def interrupted(layout: Layout) -> bool:
    """Whether a change to several files has begun and not ended."""
    return os.path.exists(_journal(layout))


def recover(layout: Layout, guard: Callable[[], None]) -> None:
    """Finish the change that a killed process left, on the files as they are now."""
    if not interrupted(layout):
        return
    try:
        steps = Steps.from_json(read_json(_journal(layout)))
    except (ValueError, KeyError, TypeError):
        folder = backups.set_aside(layout, _journal(layout))
        layout.errors.record(
            "journal",
            tr("An interrupted change could not be read, and was moved to {path}.", path=folder),
        )
        return
    for write in Draft(layout, replaying=True).plan(steps).writes:
        guard()
        files.replace(layout.absolute(write.path), write.before, write.after)
    os.unlink(_journal(layout))
    layout.errors.record("journal", tr("An interrupted change was completed."), "notice")


def _write_all(
    layout: Layout, steps: Steps, writes: list[Write], guard: Callable[[], None]
) -> None:
    if len(writes) > 1:
        write_json(_journal(layout), steps.to_json(), durable=True)
    done: list[Write] = []
    try:
        for write in writes:
            guard()
            files.replace(layout.absolute(write.path), write.before, write.after)
            done.append(write)
    except (OSError, MemarkError) as error:
        # Where going back is not safe or not possible, the journal stays, and leads forward.
        if not (isinstance(error, MemarkError) and error.code == "verify-mismatch"):
            with contextlib.suppress(OSError, MemarkError):
                for write in reversed(done):
                    files.replace(layout.absolute(write.path), write.after, write.before)
                _close_journal(layout)
        raise
    _close_journal(layout)


def _close_journal(layout: Layout) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(_journal(layout))


def _journal(layout: Layout) -> str:
    return os.path.join(layout.state, "journal.json")
