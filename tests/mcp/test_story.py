"""The agent, the hook and the user's editor, each a real process."""

import pytest

from tests.support.agent import Agent
from tests.support.editor import running_editor
from tests.support.listener import listening
from tests.support.mcp_agent import running_agent

pytestmark = pytest.mark.slow


def folders(world):
    return {item["title"]: item["folder"] for item in world.op("list", shelf="inbox")["items"]}


async def test_what_an_agent_learns_reaches_the_next_session_once_the_user_accepts_it(world):
    world.run("connect", "claude-code", "--yes")
    world.op("add", title="Always install with pnpm")
    async with running_editor(world) as editor:

        async def delivered(event, **fields):
            lost = {"fresh": True} if fields.get("source") == "compact" else {}
            preview = await editor.op("inject", session="next", host="claude-code", **lost)
            text = Agent(world, session="next").send(event, **fields)
            assert text == preview["text"]
            return preview["kind"], text

        async with running_agent(world, "--host", "claude-code") as agent:
            learned = await agent.propose("write", title="Staging port", body="It is 8443.")

        kind, text = await delivered("SessionStart", source="startup")
        assert kind == "full" and "pnpm" in text and "8443" not in text
        assert await delivered("UserPromptSubmit", prompt="Staging port?") == ("none", "")

        (waiting,) = (await editor.op("list", shelf="inbox"))["items"]
        assert waiting["id"] == learned
        await editor.op("accept", ids=[learned], apply=True)

        kind, text = await delivered("UserPromptSubmit", prompt="Go on")
        assert kind == "delta" and "8443" in text and "pnpm" not in text
        assert await delivered("UserPromptSubmit", prompt="And on") == ("none", "")

        kind, text = await delivered("SessionStart", source="compact")
        assert kind == "full" and "8443" in text and "pnpm" in text


async def test_an_open_editor_hears_of_a_proposal_without_asking(world):
    async with listening(world) as listener, running_agent(world) as agent:
        while not listener.heard.empty():
            listener.heard.get_nowait()
        await agent.call("write", title="Proposed", body="b")
        await listener.until("library")
        (waiting,) = (await listener.editor.op("list", shelf="inbox"))["items"]
        assert waiting["title"] == "Proposed"


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini"])
async def test_a_sessions_second_memory_gathers_both_in_a_folder_named_after_it(world, host):
    world.op("connect", host=host, apply=True)
    env = {"CLAUDE_CODE_SESSION_ID": "s1" if host == "claude-code" else "inherited"}
    meta = {"x-codex-turn-metadata": {"session_id": "s1"}} if host == "codex" else None
    async with running_agent(world, "--host", host, env=env) as agent:
        Agent(world, host, "s1").prompt("Fix   the checkout flow for Safari")
        first = await agent.propose("write", title="First", body="a", meta=meta)
        assert folders(world) == {"First": None}
        await agent.call("write", title="Second", body="b", scope="global", meta=meta)
        lone = {"x-codex-turn-metadata": {"session_id": "s2"}}
        await agent.call("write", title="Lone", body="c", meta=lone)
    name = "Fix the checkout flow fo…"
    assert folders(world) == {"First": name, "Second": name, "Lone": None}
    assert world.titles() == []
    world.op("accept", ids=[first], folder=name, apply=True)
    accepted = world.op("show", id=first)
    assert (accepted["folder"], accepted["project"]) == (name, world.library.project().key)
