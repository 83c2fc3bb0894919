"""What only the index of Memark 0.1 knew survives the change to a new index."""

import shutil

import pytest

from tests.support.world import FIXTURES, mem, record

WRITTEN = "2023-11-14T22:13:20Z"


@pytest.fixture(autouse=True)
def indexed(world):
    shutil.copytree(FIXTURES / "state-0.1/indexed", world.root, copy_function=shutil.copy)
    (world.root / "state").rename(world.root / ".state")


def missing_titles(world):
    world.library.refresh()
    return sorted(entry.title for entry in world.library.index.vanished(missing=True))


def test_a_memory_written_by_hand_keeps_its_dates_and_is_found(world):
    shown = world.op("show", id=mem(1))
    assert (shown["created"], shown["updated"]) == (WRITTEN, WRITTEN)
    assert [hit["id"] for hit in world.op("search", query="hand")["hits"]] == [mem(1)]
    assert world.titles("trash") == []


def test_memories_of_a_file_that_went_missing_before_or_since_can_be_restored(world):
    (world.root / "folders/db.md").unlink()
    assert missing_titles(world) == ["In a file that goes later", "In a file that is gone"]


def test_a_memory_deleted_by_hand_since_is_put_in_the_trash(world):
    world.write("MEMORY.md", record(1, "## Written by hand\n\nIt has no meta line."))
    assert world.titles("trash") == ["Deleted later"]


def test_the_old_index_is_removed_so_that_it_keeps_no_purged_text(world):
    world.library.refresh()
    assert not list(world.root.glob(".state/index-1*"))


def test_a_damaged_old_index_is_ignored(world):
    world.write(".state/index-1.db", "not a database" * 100)
    assert len(world.titles()) == 3
    assert missing_titles(world) == []
