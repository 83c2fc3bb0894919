import time

import pytest

from memark.sessions import store as stored
from tests.support.world import mem, record

LONG = "7c9e6679-7425-40de-944b-e07fc1f90ae7"


@pytest.fixture(autouse=True)
def _memories(world):
    world.write("MEMORY.md", record(1, "Unfiled one"), record(2, "Unfiled two"))
    world.write("folders/Ops.md", record(3, "Pager rota"))
    world.write("folders/Style.md", record(4, "Oxford commas"))


def turn(world, session="s"):
    return world.op("inject", session=session, deliver=True)


@pytest.mark.slow
def test_a_choice_is_folders_plus_single_memories_and_later_ones_are_included(world):
    view = world.json("session", "set", "--session", "s", "--folder", "Ops", "--memory", mem(1))
    assert (view["mode"], view["count"], view["folderCount"]) == ("custom", 2, 1)
    first = turn(world)
    assert first["stats"]["total"] == 2
    assert "Unfiled two" not in first["text"]
    assert first["text"] == world.op("inject", folders=["Ops"], memories=[mem(1)])["text"]
    world.op("add", title="Runbook wiki", folder="Ops")
    world.op("add", title="Not chosen")
    update = turn(world)["text"]
    assert "Runbook wiki" in update
    assert "Not chosen" not in update


@pytest.mark.slow
def test_a_folder_added_midway_arrives_with_the_next_prompt(world):
    world.op("sessions.set", mode="none", session="s")
    assert turn(world)["text"] == ""
    assert world.op("sessions.add", folders=["Ops"])["count"] == 1
    assert "Pager rota" in turn(world)["text"]
    assert world.json("session", "add", "--folder", "Style")["count"] == 2
    update = turn(world)
    assert (update["kind"], "Oxford commas" in update["text"]) == ("delta", True)
    world.op("sessions.set", mode="all")
    assert world.op("sessions.add", folders=["Ops"])["mode"] == "all"


@pytest.mark.slow
def test_a_sessions_own_choice_overrides_the_default_until_it_is_cleared(world):
    assert turn(world)["kind"] == "ask"
    assert not world.op("sessions.show")["decided"]
    world.run("session", "default", "--folder", "Ops")
    view = world.op("sessions.show")
    assert (view["decided"], view["inherited"], view["count"]) == (True, True, 1)
    assert "Pager rota" in turn(world)["text"]
    assert world.op("inject")["stats"]["total"] == 1
    assert not world.op("sessions.set", mode="all")["inherited"]
    world.op("sessions.default", mode="none")
    assert "Oxford" in turn(world)["text"]
    assert world.op("sessions.set", mode="default")["mode"] == "none"
    assert turn(world)["silence"] == turn(world, "new")["silence"] == "off"


@pytest.mark.slow
@pytest.mark.parametrize("which", [["--all"], ["--session", "s"]])
def test_a_pause_sends_nothing_keeps_the_choice_and_ends_in_a_snapshot(world, which):
    world.op("sessions.set", mode="all", session="other")
    world.op("sessions.set", mode="custom", session="s", folders=["Ops"])
    snapshot = turn(world)["text"]
    listed = world.json("session", "pause", *which)
    everyone = which == ["--all"]
    assert (listed["paused"], listed["pausedSessions"]) == (everyone, [] if everyone else ["s"])
    paused = turn(world)
    assert (paused["text"], paused["stats"]["paused"]) == ("", True)
    assert bool(turn(world, "other")["text"]) != everyone
    world.run("session", "resume", *which)
    assert turn(world)["text"] == snapshot


def test_an_undecided_session_is_undecided_again_after_a_pause(world):
    turn(world)
    world.op("sessions.pause")
    assert turn(world)["text"] == ""
    world.op("sessions.resume")
    assert turn(world)["kind"] == "ask"


def test_choices_outlive_the_index(world):
    world.op("sessions.set", mode="all", session="s")
    snapshot = turn(world)["text"]
    world.library.index.close()
    for file in (world.root / ".state").glob("index-*"):
        file.unlink()
    assert turn(world)["text"] == snapshot


@pytest.mark.slow
def test_idle_sessions_expire(world, monkeypatch):
    world.library.layout.create()
    with monkeypatch.context() as patch:
        long_ago = time.time() - 31 * 86_400
        patch.setattr(stored.time, "time", lambda: long_ago)
        with stored.open_sessions(world.library.layout) as sessions:
            sessions.record("old")
    turn(world)
    assert [session["id"] for session in world.json("session")["sessions"]] == ["s"]


@pytest.mark.slow
def test_the_latest_session_is_that_of_this_project_and_long_ids_can_be_shortened(world):
    turn(world, LONG)
    with stored.open_sessions(world.library.layout) as sessions:
        sessions.record("elsewhere", cwd="/", project="other", title="A host's own title")
    assert world.op("sessions.show")["id"] == LONG
    assert world.op("sessions.set", mode="all", session=LONG[:8])["id"] == LONG
    assert world.op("sessions.list", here=True)["total"] == 1
    listing = world.run("session", "list").stdout
    assert listing.index("A host's own title") < listing.index("all: 4 selected, 0 sent")


@pytest.mark.slow
def test_a_preview_records_nothing(world):
    assert world.json("inject", "--session", "unknown")["kind"] == "ask"
    assert world.op("sessions.list")["total"] == 0


@pytest.mark.parametrize(
    ("operation", "request_", "code"),
    [
        ("sessions.set", {"mode": "all"}, "no-session"),
        ("sessions.set", {"mode": "all", "session": " "}, "bad-request"),
        ("sessions.set", {"mode": "all", "session": "s", "folders": ["Ops"]}, "bad-request"),
        ("sessions.add", {"session": "s", "folders": ["Nowhere"]}, "unknown-folder"),
        ("sessions.add", {"session": "s", "memories": [mem(8)]}, "not-loadable"),
        ("sessions.add", {"session": "s", "memories": [mem(9)]}, "not-loadable"),
        ("sessions.pause", {"sessions": ["s"]}, "unknown-session"),
        ("sessions.default", {"mode": "custom"}, "bad-request"),
        ("inject", {"deliver": True}, "bad-request"),
    ],
)
def test_a_refused_choice_changes_nothing(world, operation, request_, code):
    world.write("inbox.md", record(8, "Pending", home={}))
    world.write("workspaces/other/MEMORY.md", record(9, "Elsewhere"))
    assert world.refusal(operation, **request_).code == code
    assert world.op("sessions.list")["total"] == 0


@pytest.mark.slow
def test_choosing_for_an_id_that_no_agent_has_used_says_so(world):
    assert "No agent has used" in world.run("session", "set", "all", "--session", "typo").stdout
    world.op("inject", session="typo", host="codex", deliver=True)
    assert "No agent has used" not in world.run("session", "show").stdout
