"""The log of what sessions were sent, and the use of each memory, through the real hook."""

import json
import sqlite3
import time

import pytest

from memark.sessions import log
from memark.sessions.log import Part
from memark.sessions.store import open_sessions
from tests.support.agent import Agent
from tests.support.world import KEY, mem, record

pytestmark = pytest.mark.slow

PNPM, PUSH, DOCKER = mem(1), mem(2), mem(3)


@pytest.fixture
def agent(world):
    world.write(
        "MEMORY.md",
        record(1, "## Install with pnpm\n\nThe lock file is pnpm's."),
        record(2, "## Never force a push", when={"commands": ["git push --force"]}, guard="deny"),
        record(3, "## Compose needs the VPN", when={"commands": ["docker compose"]}),
    )
    world.op("sessions.default", mode="all")
    return Agent(world)


def run(agent, command):
    payload = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
    agent.world.run("hook", agent.hook, input=json.dumps(payload))


def events(world):
    return [
        (event["event"], {memory["id"]: memory["why"] for memory in event["memories"]})
        for event in world.op("sessions.log")["events"]
    ]


def unused(world, days):
    return set(world.op("list", unused=days, allIds=True)["ids"])


def test_the_log_has_each_delivery_and_stopped_call_but_no_command(world, agent):
    snapshot = agent.start()
    agent.prompt("Carry on")
    run(agent, "ls")
    run(agent, f"TOKEN={KEY} docker compose up")
    run(agent, f"git push --force https://{KEY}@example.invalid")
    world.op("edit", id=PNPM, body="Never npm.")
    world.op("archive", ids=[DOCKER], apply=True)
    agent.prompt("Carry on")
    assert events(world) == [
        ("snapshot", {PNPM: "loaded", PUSH: "loaded", DOCKER: "loaded"}),
        ("tool", {DOCKER: "command"}),
        ("deny", {PUSH: "command"}),
        ("update", {PNPM: "changed", DOCKER: "removed"}),
    ]
    first, _, stopped, _ = world.json("session", "log")["events"]
    assert first["chars"] == len(snapshot)
    assert stopped["memories"][0]["reason"] == "A command matched git push --force"
    assert "A call was refused" in world.run("session", "log").stdout
    assert KEY.encode() not in (world.root / ".state/sessions.db").read_bytes()
    use = world.op("history", id=PUSH)["use"]
    assert use["enforced"] and not use["read"]


def test_a_prompt_leaves_only_what_matched(world, agent):
    agent.start()
    agent.prompt("Carry on")
    agent.prompt("Zanzibar wants us to run `docker compose up` again")
    (memory,) = world.op("sessions.log")["events"][-1]["memories"]
    assert (memory["id"], memory["pattern"]) == (DOCKER, "docker compose")
    assert b"Zanzibar" not in (world.root / ".state/sessions.db").read_bytes()


def test_a_preview_and_a_dry_run_are_not_logged(world, agent):
    world.op("config.set", key="recallDry", value=True)
    agent.start()
    run(agent, "docker compose up")
    world.op("inject", session=agent.session)
    assert events(world) == []
    assert unused(world, 0) == {PNPM, PUSH, DOCKER}


def test_a_title_alone_is_no_use_and_a_use_grows_old(world, agent):
    agent.start()
    assert unused(world, 0) == unused(world, 30) == {PUSH, DOCKER}
    with sqlite3.connect(world.root / ".state/sessions.db") as db:
        db.execute("UPDATE uses SET sent = ?", [time.time() - 40 * 86_400])
    db.close()
    assert unused(world, 30) == {PNPM, PUSH, DOCKER}
    assert world.json("list", "--unused", 0)["total"] == 2
    assert world.refusal("list", unused=-1).code == "bad-request"


def test_the_figures_say_what_cost_fired_and_never_did(world, agent):
    agent.start()
    run(agent, "git push --force")
    usage = world.op("usage")
    assert {spent["event"] for spent in usage["byEvent"]} == {"snapshot", "deny"}
    assert sum(day["chars"] for day in usage["byDay"]) == usage["chars"] > 0
    assert [(item["id"], item["fired"], item["stopped"]) for item in usage["firing"]] == [
        (PUSH, 1, 1)
    ]
    assert [(item["id"], item["triggered"]) for item in usage["unused"]] == [(DOCKER, True)]


def test_a_purged_memory_has_no_title_in_the_log(world, agent):
    agent.start()
    world.op("trash", ids=[PNPM], apply=True)
    world.op("purge", ids=[PNPM], apply=True)
    (event,) = world.op("sessions.log")["events"]
    assert {memory["id"]: memory["title"] for memory in event["memories"]}[PNPM] is None


def test_a_purge_erases_the_patterns_and_the_use_of_a_memory(world):
    gone, kept = (world.op("add", title=title)["id"] for title in ("Gone", "Kept"))
    with open_sessions(world.library.layout) as sessions:
        sessions.record("one")
        parts = [Part(gone, "command", "ssh vault", "whole"), Part(kept, "path", "*.py", "whole")]
        sessions.log.add("one", "deny", 10, parts)
    world.op("trash", ids=[gone], apply=True)
    world.op("purge", ids=[gone])
    assert "ssh vault" in str(world.op("sessions.log"))
    world.op("purge", ids=[gone], apply=True)
    (event,) = world.op("sessions.log")["events"]
    assert [memory["pattern"] for memory in event["memories"]] == ["…", "*.py"]
    assert b"ssh vault" not in (world.root / ".state/sessions.db").read_bytes()
    with open_sessions(world.library.layout) as sessions:
        assert list(sessions.log.uses()) == [kept]


def test_the_log_is_bounded_and_ends_with_its_session(world, monkeypatch):
    monkeypatch.setattr(log, "MAX_EVENTS", 3)
    world.library.layout.create()
    with open_sessions(world.library.layout) as sessions:
        sessions.record("one")
        for chars in range(5):
            sessions.log.add("one", "tool", chars, [Part(PNPM, "path", "*.py", "whole")])
        assert [event.chars for event in sessions.log.of_session("one")] == [2, 3, 4]
        sessions.expire(world.library.settings()._replace(session_days=-1))
        assert sessions.log.of_session("one") == []
        assert sessions.log.uses()[PNPM].sent
