import re
from pathlib import Path

import pytest

from tests.support.world import mem, record, use_editor

pytestmark = pytest.mark.slow


def test_a_memory_is_accepted_archived_restored_and_trashed_only_with_yes(world):
    world.write("inbox.md", record(1, "# One", home={}))
    steps = [("accept", None), ("archive", "archive"), ("restore", None), ("trash", "trash")]
    shelf = "inbox"
    for command, after in steps:
        assert "dry run" in world.run(command, mem(1)).stdout
        assert world.op("show", id=mem(1))["shelf"] == shelf
        assert world.json(command, mem(1), "--yes")["count"] == 1
        assert (shelf := world.op("show", id=mem(1))["shelf"]) == after
    assert world.json("purge", mem(1))["applied"] is False
    assert world.json("purge", "--all", "--yes")["count"] == 1
    assert "No memory has the id" in world.run("show", mem(1), expect=1).stderr


def test_edit_move_and_set(world):
    key = world.op("add", title="One", body="old", tags=["a"])["id"]
    assert "-old\n+new" in world.run("edit", key[:10], "--body", "new").stdout
    edited = world.json("edit", key[:10], "--title", "Two", "--tag", "b", "--yes")
    assert (edited["id"], edited["title"], edited["body"], edited["tags"]) == (
        key,
        "Two",
        "old",
        ["b"],
    )
    assert world.json("move", key, "--folder", "a/b", "--project")["count"] == 1
    world.run("set", key, "--pin", "--tag", "c")
    assert "Two  (shop · a/b · pinned)" in world.run("list", "--tag", "c", "--project").stdout
    assert world.json("list", "--global")["total"] == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["move", mem(1)],
        ["move", mem(1), "--project", "--global"],
        ["purge"],
        ["accept", mem(1), "--all"],
    ],
)
def test_wrong_usage_exits_with_2(world, arguments):
    world.run(*arguments, expect=2)


def test_an_editor_may_save_with_a_bom_and_crlf(world, monkeypatch):
    world.write("MEMORY.md", record(1, "# One\nold"))
    use_editor(monkeypatch, world, r"file.write_bytes('\ufeff# 一\r\nnew\r\n'.encode())")
    assert world.json("edit", mem(1), "--yes")["text"] == "# 一\nnew"
    assert not list(world.home.glob("memark-*"))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("file.write_text('mine <!-- memory:x')", "reserved"),
        (r"file.write_bytes(b'mine \xe9')", "UTF-8"),
        ("file.write_text('mine'); sys.exit(1)", "editor failed"),
        (
            "file.write_text('mine'); f = pathlib.Path.home() / '.memark/MEMORY.md'; f.write_text(f.read_text() + 'x')",
            "has changed since",
        ),
    ],
)
def test_text_that_is_refused_is_kept(world, monkeypatch, code, said):
    world.write("MEMORY.md", record(1, "# One\nold"))
    use_editor(monkeypatch, world, code)
    error = world.run("edit", mem(1), "--yes", expect=1).stderr
    assert said in error and "mine" not in world.read("MEMORY.md")
    assert Path(re.search("kept in (.*)\\.", error)[1]).read_bytes().startswith(b"mine")


def test_groups_list_by_default_and_change_what_they_list(world):
    file = world.write("folders/work.md", record(1, "# One", tags=["a"]))
    world.run("folders", "rename", "work", "Play")
    world.run("tags", "rename", "a", "b", "--yes")
    world.run("projects", "set", "--local-only")
    assert world.run("folders").stdout.split() == ["1", "Play"]
    assert world.json("tags")["tags"] == [{"name": "b", "count": 1}]
    assert "shop · local only" in world.run("projects").stdout
    assert " undo " in world.run("backups").stdout
    assert "kept for 30 days" in world.run("retention").stdout
    file.unlink()
    assert "memark missing" in world.run("list").stderr
    assert "One" in world.run("missing").stdout
    assert world.json("missing", "restore", "--yes")["count"] == 1
