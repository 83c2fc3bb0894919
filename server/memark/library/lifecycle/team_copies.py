"""Archiving the user's own copy of a shared memory, once the team has removed the memory."""

from memark.library.change import Change
from memark.library.lifecycle.shelf_state import shelve
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.text.team.team_writing import TEAM_REMOVED


def to_archive(change: Change, ids: list[str]) -> list[str]:
    """Stage the copies for the archive, and return a notice for each."""
    live = [
        entry
        for entry in map(change.index.get, ids)
        if entry and entry.shelf is None and TEAM_REMOVED not in meta_of(entry).dismissed
    ]
    for entry in live:
        change.put(shelve(change, change.get(entry.id), "archive"))
    return [
        tr(
            'Your team removed "{title}", so your own copy is now in the archive.',
            title=entry.title,
        )
        for entry in live
    ]
