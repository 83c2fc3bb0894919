"""The one write path: back up, write the write-ahead log, replace, verify.

The caller holds the lock.
"""

import contextlib
import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.writing import backups
from memark.store.writing.write_plan import Draft, Steps, Write
from memark.text.ids import digest

_ATTEMPTS = 3


class Committed(NamedTuple):
    draft: Draft
    backup: str | None
    """The folder with the previous versions of the files, or None if nothing was written."""


def commit(
    layout: Layout,
    steps: Steps,
    guard: Callable[[], None],
    *,
    label: str,
    exact: Mapping[str, bytes | None] | None = None,
    repeatable: bool = False,
) -> Committed:
    """Carry out all of the steps or none.

    When another program edits a file meanwhile, the steps are planned again on the new text.
    `exact` gives the final bytes of files that an undo can restore byte for byte.
    `label` and `repeatable` are stored in the backup, for undo.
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
            {
                "label": label,
                "steps": steps.to_json(),
                "results": results,
                "repeatable": repeatable,
            },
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
    """Whether a change to several files was started and not finished."""
    return os.path.exists(_log_path(layout))


def recover(layout: Layout, guard: Callable[[], None]) -> None:
    """Replay the write-ahead log of a killed process on the files as they are now."""
    if not interrupted(layout):
        return
    try:
        steps = Steps.from_json(read_json(_log_path(layout)))
    except (ValueError, KeyError, TypeError):
        folder = backups.set_aside(layout, _log_path(layout))
        layout.errors.record(
            "journal",
            tr("An interrupted change could not be read, and was moved to {path}.", path=folder),
        )
        return
    for write in Draft(layout, replaying=True).plan(steps).writes:
        guard()
        files.replace(layout.absolute(write.path), write.before, write.after)
    os.unlink(_log_path(layout))
    layout.errors.record("journal", tr("An interrupted change was completed."), "notice")


def _write_all(
    layout: Layout, steps: Steps, writes: list[Write], guard: Callable[[], None]
) -> None:
    if len(writes) > 1:
        write_json(_log_path(layout), steps.to_json(), durable=True)
    done: list[Write] = []
    try:
        for write in writes:
            guard()
            files.replace(layout.absolute(write.path), write.before, write.after)
            done.append(write)
    except (OSError, MemarkError) as error:
        # If a rollback is unsafe or fails, the log stays, and the next writer finishes the change.
        if not (isinstance(error, MemarkError) and error.code == "verify-mismatch"):
            with contextlib.suppress(OSError, MemarkError):
                for write in reversed(done):
                    files.replace(layout.absolute(write.path), write.after, write.before)
                _remove_log(layout)
        raise
    _remove_log(layout)


def _remove_log(layout: Layout) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(_log_path(layout))


def _log_path(layout: Layout) -> str:
    return os.path.join(layout.state, "journal.json")
