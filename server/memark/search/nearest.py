"""The live memories that a reviewer should compare with a new one, since it may contradict them."""

from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.search.bm25 import Ranking
from memark.search.query import parse

SHOWN = 3


def nearest(index: Index, entry: Entry, where: Filter, first: Entry | None = None) -> list[Entry]:
    """The memories that share the most words with `entry`, and then the latest ones.

    There is no threshold, because two sentences can contradict each other with few common words.
    """
    where &= filters.STANDING & filters.ACTIVE & filters.EDITABLE
    keys = [first.key] if first else []
    keys += [found.key for found in Ranking(index, parse(entry.text), where).best(SHOWN)]
    if len(set(keys)) < SHOWN:
        keys += index.column("key", where, orders.LATEST_FIRST, SHOWN)
    keys = list(dict.fromkeys(keys))[:SHOWN]
    return sorted(index.by_keys(keys), key=lambda other: keys.index(other.key))
