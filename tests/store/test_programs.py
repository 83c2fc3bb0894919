"""Windows is simulated: by its rules for file names, and by "." at the front of PATH."""

import os

import pytest

from memark.store import programs


def plant(folder, name):
    """A program that leaves the file `ran` behind."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n: > '{folder}/ran'\n")
    (folder / name).chmod(0o755)
    return str(folder / name)


@pytest.mark.parametrize("entry", [".", "", "../shop"])
def test_a_program_in_the_working_folder_is_never_chosen(world, monkeypatch, entry):
    plant(world.project, "git")
    plant(world.project, "ssh")
    installed = plant(world.home / "bin", "git")
    monkeypatch.setenv("PATH", os.pathsep.join([entry, str(world.home / "bin")]))
    assert programs.resolve(["git", "status"]) == [installed, "status"]
    assert programs.find("ssh") is None
    with pytest.raises(FileNotFoundError, match="ssh"):
        programs.resolve(["ssh"])


def test_a_path_is_used_as_it_is_given():
    assert programs.resolve(["tools/ssh", "-G"]) == ["tools/ssh", "-G"]


def test_on_windows_a_batch_file_is_found_but_not_started_by_a_bare_name(world, monkeypatch):
    monkeypatch.setattr(programs, "_WINDOWS", True)
    monkeypatch.setenv("PATH", os.pathsep.join([str(world.home / "a"), f'"{world.home / "b"}"']))
    batch, binary = plant(world.home / "a", "git.cmd"), plant(world.home / "b", "git.exe")
    assert programs.find("git") == batch
    assert programs.resolve(["git"]) == programs.resolve(["git.exe"]) == [binary]


def test_checking_a_clone_does_not_run_its_git(world, monkeypatch):
    world.git("init")
    world.op("add", title="Entry point", body="See `src/old.py`.", project=True)
    plant(world.project, "git")
    monkeypatch.setenv("PATH", os.pathsep.join([".", os.environ["PATH"]]))
    world.op("check")
    assert not (world.project / "ran").exists()
