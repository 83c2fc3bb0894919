"""What a sync's commit says, and what a sync does to the history."""

import pytest

from tests.support.world import KEY
from tests.sync.machine import converge


def last_message(world, bare):
    return world.git("log", "-1", "--format=%B", "main", cwd=bare).strip()


@pytest.mark.slow
def test_a_commit_says_what_changed(world, bare, a):
    key = a.add("Use pnpm")
    a.sync()
    assert last_message(world, bare) == 'Add "Use pnpm"'
    a.edit(key, body="Never npm.")
    a.add("Deploy on Monday"), a.add("部署前跑测试")
    a.sync()
    assert last_message(world, bare).split("\n") == [
        "Add 2 memories, edit 1 memory",
        "",
        '- Add "Deploy on Monday"',
        '- Add "部署前跑测试"',
        '- Edit "Use pnpm"',
    ]
    for operation, said in (("trash", 'Trash "Use pnpm"'), ("purge", "Purge a memory")):
        a.do(operation, key)
        a.sync()
        assert last_message(world, bare) == said


def test_a_commit_neither_names_nor_counts_what_is_excluded(world, bare, a):
    a.add("Client work", project=True)
    a.op("projects.set", localOnly=True)
    a.add("The deploy token", KEY)
    a.add("Use pnpm")
    a.sync()
    assert world.git("log", "--format=%B", "main", cwd=bare).strip() == 'Add "Use pnpm"'


def test_the_history_names_another_device_and_is_not_synced(a, b):
    key = a.add("Port", "It is 80.")
    a.edit(key, body="It is 81.")
    converge(a, b)
    b.edit(key, body="It is 82.")
    converge(a, b)
    on_a, on_b = (
        [(version["by"], version["body"]) for version in device.op("history", id=key)["versions"]]
        for device in (a, b)
    )
    assert on_a == [("device", "It is 82."), ("user", "It is 81."), ("user", "It is 80.")]
    assert on_b == [("user", "It is 82."), ("device", "It is 81.")]


@pytest.mark.slow
def test_a_purge_on_another_device_erases_the_history(a, b):
    key = a.add("Port", "It is 80.")
    a.edit(key, body="It is 81.")
    converge(a, b)
    b.do("trash", key), b.do("purge", key)
    converge(a, b)
    assert a.library.index.db.execute("SELECT * FROM history").fetchall() == []
