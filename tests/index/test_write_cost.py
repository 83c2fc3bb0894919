"""A write reads the rows of the files that it changes, and not the whole library."""

import pytest

from tests.support.world import mem, record

OTHERS = 1000


def sqlite_steps(world, operation, **request):
    """The instructions that SQLite runs, which unlike a time are the same on every machine."""
    steps = []
    db = world.library.index.db
    db.set_progress_handler(lambda: steps.append(1), 1)
    world.op(operation, **request)
    db.set_progress_handler(None, 1)
    return len(steps)


@pytest.mark.parametrize(
    ("operation", "request_for"),
    [
        ("add", lambda number: {"title": f"New {number}"}),
        ("edit", lambda number: {"id": mem(number), "body": "Changed"}),
        ("trash", lambda number: {"ids": [mem(number)], "apply": True}),
    ],
    ids=["add", "edit", "trash"],
)
def test_memories_in_another_file_add_no_work_for_each_row(world, operation, request_for):
    world.write("MEMORY.md", *(record(number, f"## Own {number}") for number in (1, 2, 3)))
    world.op(operation, **request_for(1))
    alone = sqlite_steps(world, operation, **request_for(2))
    world.write("folders/other.md", *(record(10 + n, f"## Other {n}") for n in range(OTHERS)))
    world.library.refresh()
    assert 0 < sqlite_steps(world, operation, **request_for(3)) < alone + OTHERS
