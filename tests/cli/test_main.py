import os
import pty
import subprocess

import pytest

from tests.support.world import MEMARK, anchor, mem, record


def test_add_list_and_show(world):
    memory_id = world.json(
        "add",
        "Use → ünï",
        "--body",
        "Привет\n\n## Part",
        "--tag",
        "a",
        "--folder",
        "F",
        "--project",
    )["id"]
    shown = world.json(
        "show", memory_id[:9], env={**os.environ, "LANG": "C", "PYTHONIOENCODING": "cp1252"}
    )
    assert (shown["title"], shown["body"], shown["tags"], shown["folder"]) == (
        "Use → ünï",
        "Привет\n\n## Part",
        ["a"],
        "F",
    )
    assert shown["project"].startswith("shop-")
    assert world.json("list")["items"][0]["id"] == memory_id
    assert world.json("check")["files"][0]["problems"] == []


def test_reading_creates_no_library(world):
    assert world.json("list")["items"] == []
    assert not world.root.exists()


def test_exit_codes(world):
    assert (
        world.json("check", world.write(world.project / "AGENTS.md", "# A\n# B\n"))["files"][0][
            "status"
        ]
        == "clean"
    )
    assert (
        "bad.md:1"
        in world.run(
            "check", world.write(world.project / "bad.md", anchor(1)), "--json", expect=1
        ).stderr
    )
    assert world.json("show", "mem_0", expect=1)["error"]["code"] == "unknown-id"
    assert "no file" in world.run("check", "absent.md", expect=1).stderr
    world.run("add", expect=2)
    world.run("op", "add", "{", expect=2)


def test_an_ambiguous_prefix_is_refused(world):
    world.write("MEMORY.md", record(1, "One"), record(2, "Two"))
    assert "Several ids" in world.run("show", mem(1)[:10], expect=1).stderr


def in_terminal(arguments, keys):
    leader, follower = pty.openpty()
    process = subprocess.Popen(
        [*MEMARK, *map(str, arguments)], stdin=follower, stdout=follower, stderr=follower
    )
    os.close(follower)
    os.write(leader, keys)
    shown = b""
    with open(leader, "rb", buffering=0) as screen, pytest.raises(OSError):
        while True:
            shown += screen.read(4096)
    assert process.wait() == 0
    return shown


@pytest.mark.parametrize(("keys", "migrated"), [(b"y\n", True), (b"n\n", False)])
def test_in_a_terminal_a_plan_is_shown_in_colour_and_asked_about(world, keys, migrated):
    path = world.write("MEMORY.md", "# A title\x1b[2J\n")
    shown = in_terminal(["migrate", path], keys)
    assert b"\x1b[32m+ <!-- memory:" in shown
    assert b"A title\\u001b[2J" in shown
    assert ("<!-- memory:" in path.read_text()) is migrated
