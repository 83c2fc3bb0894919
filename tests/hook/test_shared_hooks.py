"""Hosts that run each other's hooks, or that do not say which agent an event is about."""

import pytest

from tests.support.agent import Agent

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def memory(world):
    world.op("add", title="Always install with pnpm")
    world.op("sessions.default", mode="all")


def test_copilot_cli_gets_memory_from_the_hook_that_was_installed_for_vscode(world, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    agent = Agent(world, "copilot", hook="vscode")
    assert "pnpm" in agent.prompt()
    assert agent.start("new") == agent.prompt("Go on") == ""
    assert world.op("sessions.show")["host"] == "copilot"


def test_vscode_is_answered_once_by_three_hooks_in_any_order(world):
    agents = [Agent(world, "vscode", hook=hook) for hook in ("copilot", "vscode", "claude-code")]
    replies = [reply for agent in agents for reply in (agent.start(), agent.prompt())]
    assert "".join(replies).count("pnpm") == 1
    assert world.op("sessions.show")["host"] == "vscode"


@pytest.mark.parametrize("hooks", [["vscode"], ["vscode", "copilot"]], ids=" and ".join)
def test_the_prompts_of_vscodes_subagents_leave_the_update_to_their_parent(world, hooks):
    def send(event, **fields):
        return "".join(Agent(world, "vscode", hook=hook).send(event, **fields) for hook in hooks)

    send("SessionStart", source="new")
    world.op("add", title="Deploys run on Tuesdays")
    for subagent in ("a", "b"):
        assert send("SubagentStart", agent_id=subagent).count("pnpm") == 1
    for _ in ("a", "b"):
        assert send("UserPromptSubmit", prompt="Look around") == ""
    assert send("UserPromptSubmit", prompt="Carry on").count("Tuesdays") == 1


def test_copilot_cli_gets_a_notice_on_a_line_of_its_own_before_the_reply(world, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    world.op("sessions.default", mode="ask")
    agent = Agent(world, "copilot")
    assert "No memory is loaded" in agent.prompt()
    assert agent.notice == "Memark: no memory is loaded (memark session set all)"
