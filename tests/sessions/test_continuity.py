"""A running session keeps its project, its selection and its pause."""

import shutil

import pytest

from memark.api.table import call
from memark.library.library import Library
from memark.sessions.store import open_sessions
from tests.support.agent import Agent
from tests.support.world import FIXTURES, record


@pytest.fixture(autouse=True)
def _memories(world):
    world.write("MEMORY.md", record(1, "## Global note"))
    world.write("folders/Ops.md", record(2, "## Pager rota"))
    world.op("sessions.default", mode="all")


def snapshot(world, session="s"):
    return world.op("inject", session=session, deliver=True, fresh=True)["text"]


@pytest.fixture
def nested(world):
    """A repository inside the project. Both have a memory."""
    folder = world.project / "vendor/lib"
    for root, title in ((world.project, "Shop note"), (folder, "Vendor note")):
        world.git("init", "-q", root)
        call(Library(cwd=str(root)), "add", {"title": title, "project": True})
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("source", ["compact", "clear", "resume"])
def test_a_session_keeps_its_project_when_it_restarts_in_a_nested_repository(world, nested, source):
    agent = Agent(world)
    agent.start()
    agent.cwd = nested
    assert "Vendor note" not in agent.start(source) + agent.prompt()
    assert "Shop note" in agent.start("compact")


@pytest.mark.slow
def test_resuming_elsewhere_changes_the_project_and_a_compaction_does_not(world, nested):
    agent = Agent(world)
    agent.cwd = nested
    agent.start()
    agent.cwd = world.project
    assert "Shop note" not in agent.start("compact")
    assert "Shop note" in agent.start("resume")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"mode": "none"}, "all"),
        ({"mode": "custom", "folders": ["Ops"]}, "all"),
        ({"mode": "all"}, "none"),
    ],
)
def test_a_new_default_applies_only_to_new_sessions(world, before, after):
    world.op("sessions.default", **before)
    first = snapshot(world)
    world.op("config.set", key="sessionDefault", value=after)
    assert snapshot(world) == first != snapshot(world, "new")
    view = world.op("sessions.show", session="s")
    assert (view["mode"], view["inherited"]) == (before["mode"], True)
    assert world.op("sessions.set", session="s", mode="default")["mode"] == after
    world.op("sessions.default", mode="ask")
    assert snapshot(world) == snapshot(world, "new")


@pytest.mark.slow
def test_a_session_that_the_hook_started_keeps_its_default(world):
    world.op("sessions.default", mode="none")
    agent = Agent(world)
    agent.start()
    world.op("sessions.default", mode="all")
    assert agent.prompt() == ""


DAMAGE = {
    "overwritten": lambda file: file.write_bytes(b"not a database" * 100),
    "torn": lambda file: file.write_bytes(file.read_bytes()[:4096] + b"\xa5" * 40_000),
    "emptied": lambda file: file.write_bytes(b""),
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_pauses_and_narrow_choices_survive_the_loss_of_the_database(world, damage):
    for session in ("paused", "resumed", "off", "narrow"):
        snapshot(world, session)
    world.op("sessions.set", session="off", mode="none")
    world.op("sessions.set", session="narrow", mode="custom", folders=["Ops"])
    world.op("sessions.pause", sessions=["paused", "resumed"])
    world.op("sessions.resume", sessions=["resumed"])
    narrow = snapshot(world, "narrow")
    DAMAGE[damage](world.root / ".state/sessions.db")
    assert snapshot(world, "paused") == snapshot(world, "off") == ""
    assert snapshot(world, "narrow") == narrow != snapshot(world, "resumed") != ""


@pytest.mark.slow
def test_a_running_session_that_was_lost_is_told_once(world):
    agent = Agent(world)
    agent.start()
    DAMAGE["overwritten"](world.root / ".state/sessions.db")
    world.op("sessions.list")
    agent.prompt()
    assert "damaged" in agent.notice
    agent.prompt()
    assert agent.notice == ""


def test_a_pause_from_the_first_release_survives_damage_too(world):
    file = world.root / ".state/sessions.db"
    shutil.copy(FIXTURES / "state-0.1/used/state/sessions.db", file)
    with open_sessions(world.library.layout) as sessions:
        paused = [session.id for session in sessions.recent() if session.paused]
    DAMAGE["overwritten"](file)
    assert world.op("sessions.list")["pausedSessions"] == paused != []


@pytest.mark.slow
def test_the_hook_and_the_doctor_point_a_renamed_folder_to_its_project(world):
    folder = world.home / "notes"
    folder.mkdir()
    call(Library(cwd=str(folder)), "add", {"title": "Ours", "project": True})
    agent = Agent(world)
    agent.cwd = folder.rename(world.home / "journal")
    agent.start()
    assert "memark projects link journal-" in agent.notice
    findings = call(Library(cwd=str(agent.cwd)), "doctor", {})["findings"]
    assert "project-moved" in [finding["code"] for finding in findings]
