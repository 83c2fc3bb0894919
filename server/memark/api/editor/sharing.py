"""Which memories an editor offers to share."""

from typing import Literal

from memark.index.team.clones import clone_at
from memark.library.files.served import Source
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.library.views import proposal_kind
from memark.text.parser import Record


def offer(
    library: Library, source: Source, record: Record
) -> Literal["share", "accept", "take-back"] | None:
    """What can be done with a record in this project. `accept` is accepting and sharing at once."""
    project = library.project() if record.id and (source.place or source.team) else None
    if not (project and (clone := clone_at(library.layout, project.root))):
        return None
    if source.team:
        return "take-back" if source.team.root == clone.root else None
    entry = library.index.get(str(record.id))
    if not (entry and entry.has_home and entry.project in (None, project.key)) or entry.journal:
        return None
    if entry.shelf == "inbox" and not proposal_kind(meta_of(entry)):
        return "accept"
    return None if entry.shelf else "share"
