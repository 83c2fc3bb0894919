"""Giving path triggers to the memories that release 0.1.0 imported with an "Applies to" line."""

from collections.abc import Sequence

from attrs import asdict, evolve, frozen

from memark.index import filters, orders
from memark.library.library import Library
from memark.library.lookup import find, meta_of
from memark.library.preview import Outcome, outcome, staged
from memark.library.views import with_fields
from memark.messages import tr
from memark.text import dates
from memark.text.diff import unified
from memark.text.triggers.conversion import converted, offered_paths


@frozen
class Conversion:
    id: str
    diff: str


@frozen
class Converted(Outcome):
    changes: list[Conversion]


def convert(library: Library, ids: Sequence[str] | None = None, apply: bool = False) -> Converted:
    """Turn the "Applies to" line of imported memories into path triggers. The default is all of them."""
    with staged(library, tr("add path triggers"), apply=apply) as change:
        in_use = filters.STANDING | filters.having(shelf="inbox")
        where = in_use & filters.having(source="import") & filters.FIRST_OF_ITS_ID & filters.INTACT
        if ids is not None:
            where &= filters.with_ids(find(change.index, given).id for given in ids)
        memories, changes = [], []
        for entry in change.index.select(where & filters.UNSHADOWED, orders.IN_FILES):
            if offered_paths(entry.text, meta_of(entry)):
                before = change.get(entry.id)
                text, meta = converted(before.text, before.meta)
                meta = evolve(meta, updated=dates.timestamp(change.now))
                after = change.put(evolve(before, text=text, meta=meta))
                memories.append(after)
                diff = unified(with_fields(before), with_fields(after), before.title)
                changes.append(Conversion(after.id, diff))
    return Converted(**asdict(outcome(memories, applied=apply)), changes=changes)
