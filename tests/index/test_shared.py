"""The databases that several threads and processes share."""

import threading
from concurrent.futures import ThreadPoolExecutor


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
    told = [each for each in world.library.layout.errors.recent() if "damaged" in each.message]
    assert len(told) >= 25
