import pytest

from memark.api.agent import replies
from memark.library.agent import reads
from memark.search import topics
from tests.support.world import mem, record


@pytest.mark.parametrize("threshold", [0, 2000], ids=["large library", "small library"])
@pytest.mark.parametrize("query", ["staging port", "8080"])
def test_an_older_version_names_the_memory_that_replaced_it(world, monkeypatch, threshold, query):
    monkeypatch.setattr(topics, "SMALL_LIBRARY", threshold)
    world.write(
        "MEMORY.md",
        record(1, "## Staging server port\n\nIt is 8080.", created="2025-01-01T00:00:00Z"),
        record(2, "## Staging server port\n\nIt is 9090.", created="2025-06-01T00:00:00Z"),
        record(3, "## Lunch\n\nNear the port."),
    )
    world.library.refresh()
    found = reads.find(world.library, query, 5)
    note = '[Older version, updated 2025-06-01: where they disagree, "Staging server port" holds]'
    assert [hit.entry.id for hit in found if hit.superseded] == [mem(1)]
    assert f"It is 8080.\n{note} {mem(2)}" in replies.hits(found)
    assert mem(2) in replies.reading(reads.read(world.library, mem(1)))
