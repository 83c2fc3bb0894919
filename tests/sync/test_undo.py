"""Undoing what left a tombstone, after other devices have heard of it."""

import pytest

from memark.text.ids import digest
from tests.support.world import mem, record
from tests.sync.machine import converge


@pytest.mark.slow
def test_undoing_a_purge_that_has_synced_brings_the_memory_back_everywhere(a, b):
    shared = a.add("Deploys")
    converge(a, b)
    a.do("trash", shared)
    a.do("purge", shared)
    converge(a, b)
    a.op("undo", apply=True)
    converge(a, b)
    assert a.titles("trash") == b.titles("trash") == ["Deploys"]


@pytest.mark.slow
def test_undoing_an_accepted_revision_that_has_synced_returns_it_to_the_inbox(a, b):
    a.write("MEMORY.md", record(1, "## Old"))
    a.write(
        "inbox.md", record(2, "## New", home={}, revises=mem(1), revisesDigest=digest("## Old"))
    )
    converge(a, b)
    a.do("accept", mem(2))
    converge(a, b)
    a.op("undo", apply=True)
    converge(a, b)
    for device in (a, b):
        assert (device.titles(), device.titles("inbox")) == (["Old"], ["New"])
