import pytest

from memark.api.changes import RecordWatcher, StateWatcher
from tests.support.world import record


def test_a_hand_edit_is_reported_once(world):
    world.write("MEMORY.md", record(1, "## One"))
    watcher = RecordWatcher()
    assert [watcher.poll(world.library) for _ in range(2)] == [True, False]
    world.write("MEMORY.md", record(1, "## One, edited"))
    assert [watcher.poll(world.library) for _ in range(2)] == [True, False]


@pytest.mark.slow
def test_only_the_kind_of_state_that_changed_is_reported(world):
    world.op("add", title="One")
    watcher = StateWatcher()
    watcher.poll(world.library)
    world.op("config.set", key="maxChars", value=5000)
    assert [watcher.poll(world.library) for _ in range(2)] == [["settings"], []]
