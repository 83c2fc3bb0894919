"""The databases that several threads and processes share."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memark.store.layout import Layout
from tests.support.world import record


@pytest.mark.slow
def test_readers_that_meet_a_damaged_index_together_all_get_their_answer(world):
    world.op("add", title="Kept")
    start = threading.Barrier(6)

    def read(_):
        start.wait()
        try:
            return world.titles()
        finally:
            world.library.index.close()

    with ThreadPoolExecutor(start.parties) as pool:
        for _ in range(25):
            world.library.index.close()
            world.write(world.library.index.path, "not a database" * 100)
            assert list(pool.map(read, range(start.parties))) == [["Kept"]] * start.parties
    reports = [
        error for error in world.library.layout.errors.recent() if "damaged" in error.message
    ]
    assert len(reports) >= 25


@pytest.mark.slow
@pytest.mark.parametrize("is_full", [False, True])
@pytest.mark.parametrize("offset", [0, 4096])
def test_damage_to_the_sessions_keeps_what_only_the_index_holds(
    world, monkeypatch, offset, is_full
):
    file = world.write("folders/a.md", record(1, "## The only copy"))
    world.json("session", "set", "all", "--session", "one")
    file.unlink()
    world.library.refresh()
    with open(world.root / ".state/sessions.db", "r+b") as sessions:
        sessions.seek(offset)
        sessions.write(b"\xa5" * 20_000)
    monkeypatch.setattr(Layout, "is_full", lambda _: is_full)
    assert world.op("sessions.list")["sessions"] == []
    assert [file["titles"] for file in world.json("missing")["files"]] == [["The only copy"]]
