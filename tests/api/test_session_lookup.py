import pytest

from tests.support.agent import Agent
from tests.support.mcp_agent import running_agent


@pytest.mark.slow
async def test_claude_codes_server_follows_it_through_a_clear(world):
    """This process stands for the host, since it starts both the hooks and the server."""
    world.op("add", title="Use pnpm")
    world.op("sessions.default", mode="all")
    first, second, other = (Agent(world, session=name) for name in ("first", "second", "other"))
    first.start()
    first.prompt("Fix the login page")
    named = {"CLAUDE_CODE_SESSION_ID": "first"}
    async with running_agent(world, "--host", "claude-code", env=named) as agent:
        await agent.propose("write", title="Redis is on 6380", body="")
        second.start("clear")
        second.prompt("Speed up the build")
        other.start()
        world.op("sessions.set", session="second", mode="none")
        assert "pnpm" not in await agent.call("context")
        await agent.propose("write", title="Cache the wheels", body="")
        await agent.propose("write", title="Lint runs last", body="")
        first.start("resume")
        assert "pnpm" in await agent.call("context")
    folders = {item["title"]: item["folder"] for item in world.op("list", shelf="inbox")["items"]}
    assert folders == {
        "Redis is on 6380": None,
        "Cache the wheels": "Speed up the build",
        "Lint runs last": "Speed up the build",
    }
