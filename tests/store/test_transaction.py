import errno
import itertools
import os
import shutil
import stat
import subprocess
import sys

import pytest

from memark.messages import MemarkError
from memark.store import files
from memark.text.memory import Memory
from memark.text.types import Home
from tests.support.world import mem, record

# Runs a change to three files, and dies just before its nth call that changes the disk.
KILLED_WRITER = """
import os, sys
from attrs import evolve
from memark.library.library import Library
from memark.text.types import Home

library = Library()
library.refresh()
left = int(sys.argv[1])
def dying(function):
    def call(*arguments, **options):
        global left
        if (left := left - 1) < 0:
            os._exit(9)
        return function(*arguments, **options)
    return call
for name in ("fsync", "replace", "rename", "unlink"):
    setattr(os, name, dying(getattr(os, name)))
with library.change("test") as change:
    change.put(change.shelved(change.get(sys.argv[2]), "archive"))
    change.put(evolve(change.get(sys.argv[3]), home=Home(folder_name="Filed")))
"""

ADDER = """
import sys
from memark.api.table import call
from memark.library.library import Library

library = Library()
for number in range(25):
    print(call(library, "add", {"title": f"{sys.argv[1]} {number}"})["id"])
"""


def kill_at(world, step):
    world.library.index.close()
    shutil.rmtree(world.root, ignore_errors=True)
    world.write("MEMORY.md", record(1, "## One\nold"), record(2, "## Two"), record(3, "## Three"))
    return subprocess.run(
        [sys.executable, "-c", KILLED_WRITER, str(step), mem(1), mem(2)]
    ).returncode


def places(world):
    return [
        (memory["shelf"], memory["folder"])
        for memory in (world.op("show", id=mem(n)) for n in (1, 2, 3))
    ]


@pytest.mark.slow
@pytest.mark.parametrize("hand_edit", [False, True])
def test_a_writer_killed_at_any_step_leaves_all_or_nothing(world, hand_edit):
    outcomes = set()
    for step in itertools.count():
        code = kill_at(world, step)
        edited = hand_edit and "old" in world.read("MEMORY.md")
        if edited:
            world.write("MEMORY.md", world.read("MEMORY.md").replace("old", "by hand"))
        outcomes.add(tuple(places(world)))
        assert world.op("show", id=mem(1))["body"] == ("by hand" if edited else "old")
        assert world.library.index.count() == 3
        assert not [problem for file in world.op("check")["files"] for problem in file["problems"]]
        if code == 0:
            break
    assert step > 10
    assert outcomes == {((None, None),) * 3, (("archive", None), (None, "Filed"), (None, None))}


@pytest.mark.slow
def test_eight_processes_lose_nothing(world):
    writers = [
        subprocess.Popen([sys.executable, "-c", ADDER, str(n)], stdout=subprocess.PIPE, text=True)
        for n in range(8)
    ]
    acknowledged = [key for writer in writers for key in writer.communicate()[0].split()]
    (file,) = world.op("check")["files"]
    assert len(acknowledged) == 200
    assert sorted(found["memoryId"] for found in file["records"]) == sorted(acknowledged)
    assert world.op("list")["total"] == 200


def on_write(monkeypatch, action, name):
    """Run `action` once, just as the new text of the file `name` has been written beside it."""
    original, pending = files._write, [action]

    def write(path, *arguments, **options):
        original(path, *arguments, **options)
        if path.endswith(f".{name}.memark-tmp") and pending:
            pending.pop()()

    monkeypatch.setattr(files, "_write", write)


def archive(library, number):
    with library.change("test") as change:
        change.put(change.shelved(change.get(mem(number)), "archive"))


def test_an_edit_to_another_record_during_a_write_survives_it(world, monkeypatch):
    world.write("MEMORY.md", record(1, "One"), record(2, "Two"))
    on_write(
        monkeypatch,
        lambda: world.write("MEMORY.md", record(1, "One"), record(2, "Edited")),
        "MEMORY.md",
    )
    archive(world.library, 1)
    assert (world.titles(), world.titles("archive")) == (["Edited"], ["One"])


def test_an_edit_to_the_same_record_during_a_write_refuses_it(world, monkeypatch):
    world.write("MEMORY.md", record(1, "One"))
    on_write(monkeypatch, lambda: world.write("MEMORY.md", record(1, "Edited")), "MEMORY.md")
    with pytest.raises(MemarkError, match="changed by something else"):
        archive(world.library, 1)
    assert world.titles() == ["Edited"]
    assert not (world.root / "archive.md").exists()


def test_a_failure_half_way_is_rolled_back(world, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    world.write("MEMORY.md", record(1, "One"))
    on_write(monkeypatch, full, "MEMORY.md")
    with pytest.raises(OSError, match="No space"):
        archive(world.library, 1)
    assert sorted(path.name for path in world.root.iterdir()) == [".state", "MEMORY.md"]
    assert world.titles() == ["One"]


def test_a_replace_is_retried_while_another_program_holds_the_file(world, monkeypatch):
    original, refusals = os.replace, [PermissionError()] * 3

    def replace(source, target):
        if target.endswith("MEMORY.md") and refusals:
            raise refusals.pop()
        original(source, target)

    monkeypatch.setattr(os, "replace", replace)
    world.op("add", title="Through")
    assert (world.titles(), refusals) == (["Through"], [])


def test_a_deleted_lock_stops_the_write(world):
    with (
        pytest.raises(MemarkError, match="removed during a write"),
        world.library.change("test") as change,
    ):
        change.put(Memory(mem(1), "One", home=Home()))
        (world.root / ".state/lock").unlink()
    assert world.titles() == []


def test_symlinks_permissions_and_line_ends_stay_and_a_bom_goes(world):
    real = world.write(world.home / "dotfiles/memory.md", "\ufeff# Mine\r\n")
    real.chmod(0o640)
    world.root.mkdir()
    (world.root / "MEMORY.md").symlink_to(real)
    world.op("add", title="New", body="a\nb")
    assert (world.root / "MEMORY.md").is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert real.read_bytes().startswith(b"# Mine\r\n\r\n<!-- memory:")
    assert real.read_bytes().endswith(b"## New\r\n\r\na\r\nb\r\n")
