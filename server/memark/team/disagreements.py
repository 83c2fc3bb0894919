"""Finding the user's own memories that are on the same topic as one of the team's.

Neither of such a pair supersedes the other, so models get both until the user decides.
"""

import time

from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.similarity import MAX_SIMILAR, Similarity

MAX_PAIRS = 50


def disagreements(index: Index) -> list[tuple[Entry, Entry]]:
    """Pairs of a personal and a team memory, with the team's latest first."""
    shared = index.select(filters.OF_TEAM & filters.ACTIVE, orders.LATEST_FIRST)
    sendable = filters.visible(shared[0].project if shared else None, time.time())
    if not shared or not index.count(sendable & filters.STANDING & filters.having(team=None)):
        return []
    similarity = Similarity(index)
    pairs = []
    for entry in shared:
        if 0 < len(keys := similarity.of(entry)) < MAX_SIMILAR:
            pairs += [
                (own, entry)
                for own in index.select(filters.with_keys(keys) & sendable)
                if own.text_digest != entry.text_digest
                and entry.id not in (own.meta_value("notSameTopic") or ())
            ]
        if len(pairs) >= MAX_PAIRS:
            break
    similarity.save()
    return pairs
