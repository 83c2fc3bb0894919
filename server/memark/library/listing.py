"""Pages of memories."""

from typing import Literal

from attrs import frozen

from memark.index.entry import LIVE
from memark.library import views
from memark.library.library import Library
from memark.messages import MemarkError, tr


@frozen
class Page:
    total: int
    items: list[views.Card]


def list_memories(
    library: Library,
    shelf: Literal["live", "inbox", "archive", "trash"] = "live",
    limit: int = 50,
    offset: int = 0,
) -> Page:
    """A page of memories with excerpts, pinned ones first and then the latest."""
    if limit < 0 or offset < 0:
        raise MemarkError("bad-request", tr("limit and offset cannot be negative."))
    where, values = (LIVE, []) if shelf == "live" else ("shelf = ? AND NOT hidden", [shelf])
    order = " ORDER BY pinned DESC, changed DESC, line DESC LIMIT ? OFFSET ?"
    entries = library.index.select(where + order, [*values, limit, offset])
    return Page(library.index.count(where, values), views.cards(library.index, entries))
