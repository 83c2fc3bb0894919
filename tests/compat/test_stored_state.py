"""Files in .state/ that Memark 0.1 wrote. They store tuples by position, so order matters."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.agent import Agent
from tests.support.world import FIXTURES, mem

SAMPLES = FIXTURES / "state-0.1"


def install(world, sample):
    shutil.copytree(sample, world.root)
    (world.root / "state").rename(world.root / ".state")


def markdown(root):
    files = (path.relative_to(root) for path in root.rglob("*.md"))
    return {path: (root / path).read_bytes() for path in files if "state" not in path.parts[0]}


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("interrupted/*")), ids=lambda path: path.name
)
def test_an_interrupted_change_ends_as_that_release_would_have_ended_it(world, sample):
    install(world, sample / "killed")
    assert markdown(world.root) != markdown(sample / "recovered")
    world.library.refresh()
    assert markdown(world.root) == markdown(sample / "recovered")
    assert not (world.root / ".state/journal.json").exists()
    assert [entry["level"] for entry in world.op("errors.list")["items"]] == ["notice"]


@pytest.fixture
def used(world):
    """A library with three sessions, made recent so that they do not expire."""
    install(world, SAMPLES / "used")
    with closing(sqlite3.connect(world.root / ".state/sessions.db")) as db, db:
        db.execute("UPDATE sessions SET active = ?", [time.time()])


def test_sessions_keep_their_choices_and_what_was_last_sent(world, used):
    sessions = {session["id"]: session for session in world.op("sessions.list")["sessions"]}
    default, custom = sessions["follows-default"], sessions["custom-choice"]
    (folder,) = (row["id"] for row in world.op("folders.list")["folders"] if row["name"] == "Ops")
    assert (default["title"], default["mode"]) == ("Fix the build", "all")
    assert (custom["mode"], custom["folders"], custom["memories"]) == ("custom", [folder], [mem(3)])
    assert (custom["host"], custom["last"]["kind"]) == ("claude-code", "full")
    assert (custom["last"]["chars"], custom["last"]["dry"]) == (424, False)
    assert [key for key, session in sessions.items() if session["paused"]] == ["paused-session"]


@pytest.mark.slow
def test_running_sessions_go_on(world, used):
    world.op("edit", id=mem(2), body="Only on Tuesdays.")
    assert "Only on Tuesdays." in Agent(world, session="custom-choice").prompt()
    assert "Only on Tuesdays." not in Agent(world, session="paused-session").prompt()


def test_the_last_operations_can_be_undone(world, used):
    world.op("undo", apply=True)
    assert world.op("show", id=mem(1))["shelf"] is None
    world.op("undo", apply=True)
    assert world.op("show", id=mem(2))["folder"] is None
