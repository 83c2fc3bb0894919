"""Looking at the memories that share a topic, and saying that they do not."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve, frozen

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
    """How many memories are on the topic."""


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
    """How many memories in all have a later one on their topic."""


@frozen
class Resembling:
    items: list[views.Card]


@frozen
class Separated:
    id: str
    others: list[str]


def list_topics(library: Library) -> TopicGroups:
    """Every topic on which a later memory supersedes others, the most recently changed first."""
    index = library.index
    older: dict[tuple[float, str, str], list[OlderMemory]] = defaultdict(list)
    after = 0
    while page := index.select(f"key > ? AND {COMPARED} ORDER BY key LIMIT {_PAGE}", [after]):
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
    """The live memories that a memory on any shelf resembles, and so may replace. Latest first."""
    index = library.index
    return Resembling(views.cards(index, topics.resembling(index, find(index, id))))


def separate(library: Library, id: str, others: Sequence[str] = ()) -> Separated:
    """Say that a memory is not on the same topic as `others`, by default all that it is grouped with."""
    with library.change(tr("keep memories apart")) as change:
        index = library.index
        entry = find(index, id)
        apart = [find(index, each) for each in others]
        apart = apart or topics.group_of(index, entry) or topics.resembling(index, entry)
        apart = list({each.id: each for each in apart if each.id != entry.id}.values())
        if not apart:
            raise MemarkError(
                "no-topic",
                tr('"{title}" shares its topic with no other memory.', title=entry.title),
            )
        for other in apart:
            # A legacy block has no `meta` line, so the other one of the pair remembers.
            keeper, named = (entry, other) if entry.anchor else (other, entry)
            memory = change.get(keeper.id)
            ids = tuple(dict.fromkeys((*memory.meta.not_same_topic, named.id)))
            change.put(evolve(memory, meta=evolve(memory.meta, not_same_topic=ids)))
    return Separated(entry.id, [each.id for each in apart])


def note(memory_id: str, topic: topics.Topic) -> TopicNote:
    at = dates.timestamp(topic.latest_at)
    return TopicNote(
        topic.latest_id == memory_id, topic.latest_id, topic.latest_title, at, topic.total
    )


def _older(entry: Entry) -> OlderMemory:
    return OlderMemory(entry.id, entry.title, dates.timestamp(entry.changed))
