"""Listing the memories that share a topic, and marking memories as unrelated."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve, frozen

from memark.index import filters, orders
from memark.index.entry import Entry
from memark.index.similarity import COMPARED
from memark.library import views
from memark.library.library import Library
from memark.library.lookup import find
from memark.messages import MemarkError, tr
from memark.search import topics
from memark.text import dates

_PAGE = 500


@frozen
class TopicNote:
    is_latest: bool
    latest_id: str
    latest_title: str
    latest_at: str
    total: int
    """The number of memories on the topic."""


@frozen
class OlderMemory:
    id: str
    title: str
    updated: str


@frozen
class TopicGroup:
    latest_id: str
    latest_title: str
    latest_at: str
    superseded: list[OlderMemory]


@frozen
class TopicGroups:
    groups: list[TopicGroup]
    superseded: int
    """The total number of memories that a later memory supersedes."""


@frozen
class Resembling:
    items: list[views.Card]


@frozen
class Separated:
    id: str
    others: list[str]


def list_topics(library: Library) -> TopicGroups:
    """List the topics on which a later memory supersedes others, most recently changed first."""
    index = library.index
    older: dict[tuple[float, str, str], list[OlderMemory]] = defaultdict(list)
    after = 0
    while page := index.select(filters.indexed_after(after) & COMPARED, orders.AS_INDEXED, _PAGE):
        after = page[-1].key
        found = topics.superseded(index, page)
        for entry in page:
            if topic := found.get(entry.id):
                older[topic.latest_at, topic.latest_id, topic.latest_title].append(_older(entry))
    groups = [
        TopicGroup(key, title, dates.timestamp(at), older[at, key, title])
        for at, key, title in sorted(older, reverse=True)
    ]
    return TopicGroups(groups, sum(map(len, older.values())))


def resembling(library: Library, id: str) -> Resembling:
    """List the live memories that a memory resembles, and so may replace, latest first."""
    index = library.index
    return Resembling(views.cards(index, topics.resembling(index, find(index, id))))


def separate(library: Library, id: str, others: Sequence[str] = ()) -> Separated:
    """Mark a memory as unrelated to `others`, by default to all memories on its topic."""
    with library.change(tr("keep memories apart")) as change:
        index = library.index
        entry = find(index, id)
        apart = [find(index, key) for key in others]
        apart = apart or topics.group_of(index, entry) or topics.resembling(index, entry)
        apart = list({other.id: other for other in apart if other.id != entry.id}.values())
        if not apart:
            raise MemarkError(
                "no-topic",
                tr('"{title}" shares its topic with no other memory.', title=entry.title),
            )
        for other in apart:
            # A legacy block has no `meta` line, so the mark is stored on the other memory.
            keeper, named = (entry, other) if entry.anchor else (other, entry)
            memory = change.get(keeper.id)
            ids = tuple(dict.fromkeys((*memory.meta.not_same_topic, named.id)))
            change.put(evolve(memory, meta=evolve(memory.meta, not_same_topic=ids)))
    return Separated(entry.id, [other.id for other in apart])


def note(memory_id: str, topic: topics.Topic) -> TopicNote:
    at = dates.timestamp(topic.latest_at)
    return TopicNote(
        topic.latest_id == memory_id, topic.latest_id, topic.latest_title, at, topic.total
    )


def _older(entry: Entry) -> OlderMemory:
    return OlderMemory(entry.id, entry.title, dates.timestamp(entry.changed))
