"""Undoing what left a tombstone, after other devices have heard of it."""

from memark.text.ids import digest
from tests.support.world import mem, record
from tests.sync.machine import settle


def test_undoing_a_purge_that_has_synced_brings_the_memory_back_everywhere(a, b):
    shared = a.add("Deploys")
    settle(a, b)
    a.do("trash", shared)
    a.do("purge", shared)
    settle(a, b)
    a.op("undo", apply=True)
    settle(a, b)
    assert a.titles("trash") == b.titles("trash") == ["Deploys"]


def test_undoing_an_accepted_revision_that_has_synced_returns_it_to_the_inbox(a, b):
    a.write("MEMORY.md", record(1, "## Old"))
    a.write(
        "inbox.md", record(2, "## New", home={}, revises=mem(1), revisesDigest=digest("## Old"))
    )
    settle(a, b)
    a.do("accept", mem(2))
    settle(a, b)
    a.op("undo", apply=True)
    settle(a, b)
    for each in (a, b):
        assert (each.titles(), each.titles("inbox")) == (["Old"], ["New"])
