"""A prompt with nothing to send skips the handler, but only while nothing has changed."""

import json
import os
import time

import pytest

from memark.hook import idle_prompt
from tests.support.agent import Agent
from tests.support.world import record

pytestmark = pytest.mark.slow

PORTS = record(1, "## Ports\n\nStaging is on 8443.")
KAFKA = record(2, "## Kafka retention\n\nSeven days.", when={"commands": ["make clean"]})


def settled(world, *records):
    """A session whose last prompt brought nothing."""
    world.write("MEMORY.md", *records)
    world.op("sessions.default", mode="all")
    agent = Agent(world)
    agent.start()
    assert agent.prompt() == ""
    return agent


def is_idle(agent, prompt="Rename the parser", **fields):
    payload = agent.payload("UserPromptSubmit", prompt=prompt, **fields)
    return idle_prompt.is_idle(["claude-code"], json.dumps(payload).encode())


def test_the_second_idle_prompt_opens_no_database(world, monkeypatch):
    agent = settled(world, PORTS)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    assert agent.prompt("Rename the parser") == ""
    imported = {line.rpartition("|")[2].strip() for line in agent.stderr.splitlines()}
    assert "memark.hook.idle_prompt" in imported
    assert not imported & {"sqlite3", "json", "typing", "memark.hook.handler"}


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.write("MEMORY.md", PORTS.replace("8443", "9443")),
        lambda world: world.write("folders/ops.md", KAFKA),
        lambda world: world.op("add", title="Tuesdays"),
        lambda world: world.op("config.set", key="maxChars", value=5000),
        lambda world: world.op("sessions.set", mode="none"),
        lambda world: (
            Agent(world).send("PreCompact", trigger="auto") + Agent(world).start("compact")
        ),
    ],
    ids=["hand edit", "new file", "add", "setting", "selection", "compaction"],
)
def test_any_change_brings_the_handler_back(world, change):
    agent = settled(world, PORTS)
    assert is_idle(agent)
    change(world)
    assert not is_idle(agent)


def test_another_session_a_lesson_or_a_variable_needs_the_handler(world, monkeypatch):
    agent = settled(world, PORTS)
    assert is_idle(agent)
    assert not is_idle(agent, session_id="other")
    assert not is_idle(agent, "remember: Tuesdays")
    assert not is_idle(agent, "No, use pnpm")
    monkeypatch.setitem(os.environ, "MEMARK_MAX_CHARS", "5000")
    assert not is_idle(agent)


def test_while_a_memory_is_unsent_only_small_talk_is_idle(world):
    agent = settled(world, PORTS, KAFKA)
    assert is_idle(agent, "Thanks, that looks right to me. Go ahead.")
    assert not is_idle(agent, "ok, make clean")
    assert "Seven days" in agent.prompt("And the Kafka retention?")


def test_a_memory_that_is_about_to_expire_keeps_the_handler_running(world):
    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 200))
    assert not is_idle(settled(world, record(1, "## Freeze\n\nNo releases.", expires=soon)))
