import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.terminal import at_terminal
from tests.support.world import MEMARK, anchor, mem, record

pytestmark = pytest.mark.slow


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


@pytest.mark.parametrize(("keys", "migrated"), [("y\n", True), ("n\n", False)])
def test_in_a_terminal_a_plan_is_shown_in_colour_and_asked_about(world, keys, migrated):
    path = world.write("MEMORY.md", "# A title\x1b[2J\n")
    shown = at_terminal("migrate", path, typed=keys)
    assert "\x1b[32m+ <!-- memory:" in shown
    assert "A title\\u001b[2J" in shown
    assert ("<!-- memory:" in path.read_text()) is migrated


def in_shell(script):
    """Run a script in which "$@" is the command."""
    done = subprocess.run(["sh", "-c", script, "sh", *MEMARK], capture_output=True, text=True)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
    return done


@pytest.mark.parametrize("command", ["undo <&-", "review <&-", "export >&-", "inject 2>&-"])
def test_a_closed_stream_is_no_terminal(world, command):
    world.op("add", title="Kept")
    assert in_shell(f'"$@" {command}').returncode == 0
    assert world.titles() == ["Kept"]


@pytest.mark.parametrize("command", ["export", "list --json"])
def test_output_that_cannot_be_written_is_an_error(world, command):
    done = in_shell(f'"$@" {command} 1</dev/null')
    assert (done.returncode, done.stderr.count("Bad file descriptor")) == (1, 1)


@pytest.mark.parametrize("command", ["list", "mcp"])
def test_a_deleted_working_folder_is_named_as_the_cause(world, command):
    done = in_shell(f'mkdir gone && cd gone && rmdir ../gone && "$@" {command} </dev/null')
    assert done.returncode == 1
    assert "working folder no longer exists" in done.stderr


@pytest.mark.parametrize("make", [Path.touch, lambda path: path.symlink_to("unmounted")])
def test_a_library_that_is_no_folder_is_named_as_the_cause(world, make):
    make(world.root)
    assert "library must be a folder" in world.run("add", "Title", expect=1).stderr


@pytest.mark.parametrize("command", ["list", "search 密钥", "inject --all", "list --json"])
def test_a_file_that_cannot_be_read_is_not_passed_over_in_silence(world, command):
    text = record(1, "## 不要提交密钥")
    path = world.write("MEMORY.md", text.encode("gbk"))
    assert f"{path} has a problem" in world.run(*command.split()).stderr
    world.write("MEMORY.md", text)
    fixed = world.run(*command.split())
    assert "不要提交" in fixed.stdout and "problem" not in fixed.stderr
    path.unlink()
    assert "MEMORY.md is gone or empty" in world.run(*command.split()).stderr


@pytest.mark.parametrize("command", ["check", "inject"])
def test_a_stale_path_reaches_the_injection_with_no_server_running(world, command):
    world.write(world.project / "src/old.py", "print(1)\n")
    for step in ("init", "add .", "commit -m first", "mv src/old.py src/new.py"):
        world.git(*step.split())
    world.op("add", title="Entry point", body="See `src/old.py`.", project=True)
    assert "src/new.py" in world.run(command).stdout
    assert "[Stale path: src/old.py is now src/new.py]" in world.op("inject")["text"]


def test_migrating_a_folder_with_no_memory_file_does_not_claim_success(world):
    world.write(world.project / "notes.md", "# No anchor\n")
    assert "No memory file was found" in world.run("migrate", ".", "--yes").stdout


# Click expands arguments only where `os.name` is "nt", so Windows is simulated for click alone.
AS_ON_WINDOWS = """
import os, types, click.core
click.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
from memark.cli.main import run
run()
"""


@pytest.mark.parametrize("text", ["Export $TOKEN first", "~/notes", "*.md"])
def test_on_windows_arguments_are_saved_as_typed(world, monkeypatch, text):
    monkeypatch.setenv("TOKEN", "a-secret")
    (world.project / "README.md").touch()
    subprocess.run([sys.executable, "-c", AS_ON_WINDOWS, "add", text], check=True)
    assert world.titles() == [text]
