"""All that a person needs to decide about one memory of the inbox."""

from attrs import frozen

from memark.index.redacted import has_secret
from memark.library import views
from memark.library.library import Library
from memark.library.lifecycle import proposals
from memark.library.lookup import find
from memark.messages import MemarkError, tr
from memark.search import topics


@frozen
class Review:
    memory: views.Detail
    changes: proposals.Diff | None
    """For a proposal, what accepting it would change."""
    resembles: views.Detail | None
    """The live memory that it may be meant to replace. `accept` takes its id in `replaces`."""
    logs: int
    """How many log entries accepting it archives."""
    secret: bool


def review(library: Library, id: str) -> Review:
    """A memory of the inbox, with what it would change and the live memory that it resembles."""
    index = library.index
    entry = find(index, id)
    if entry.shelf != "inbox":
        raise MemarkError("wrong-shelf", tr('"{title}" is not in the inbox.', title=entry.title))
    memory = views.detail(index, entry)
    is_proposal = memory.proposal is not None and not memory.damaged
    alike = [] if is_proposal else topics.resembling(index, entry)
    old = next((each for each in alike if each.anchor and each.shelf is None), None)
    sources = filter(None, map(index.get, memory.source_memory_ids))
    return Review(
        memory,
        proposals.diff(library, entry.id) if is_proposal else None,
        views.detail(index, old) if old else None,
        sum(each.journal == "log" and each.shelf is None for each in sources),
        has_secret(entry),
    )
