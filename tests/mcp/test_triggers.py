"""A model proposes triggers and guards, and the user reviews them."""

import pytest

from tests.support.mcp_agent import running_agent
from tests.support.world import KEY, mem, record

pytestmark = pytest.mark.slow


async def test_a_proposed_memory_has_its_triggers_and_bad_ones_are_refused(world):
    async with running_agent(world) as agent:
        fields = {"title": "Use pnpm", "body": "CI rejects npm's lock file."}
        assert "one command" in await agent.refusal("write", **fields, commands=["a && b"])
        assert "needs a path" in await agent.refusal("write", **fields, guard="deny")
        refusal = await agent.refusal("write", **fields, errors=[f"bad token {KEY}"])
        assert "secret" in refusal
        assert KEY not in refusal
        added = await agent.propose("write", **fields, commands=["npm\u200b install"], guard="deny")
        memory = world.op("review", id=added)["memory"]
        assert (memory["when"]["commands"], memory["guard"]) == (["npm install"], "deny")
        world.op("accept", ids=[added], apply=True)
        assert "Command trigger: npm install\nGuard: deny" in await agent.call("read", id=added)


async def test_a_revision_changes_only_the_triggers_that_it_names(world):
    when = {"paths": ["gen/**"], "errors": ["EPERM"]}
    world.write("MEMORY.md", record(1, "## Generated\n\nRun make.", when=when, guard="ask"))
    async with running_agent(world) as agent:
        assert "already says" in await agent.refusal("revise", id=mem(1), paths=["gen/**"])
        assert "one memory" in await agent.refusal("revise", id="global", body="a", paths=["a"])
        reworded = await agent.propose("revise", id=mem(1), body="Run make gen.")
        assert "trigger" not in "".join(_changes(world, reworded))
        lifted = await agent.propose("revise", id=mem(1), errors=[], guard="none")
        assert "already waiting" in await agent.refusal(
            "revise", id=mem(1), errors=[], guard="none"
        )
        await agent.propose("revise", id=mem(1), guard="deny")
    assert [line[:11] for line in _changes(world, lifted)] == ["-Error trig", "-Guard: ask"]
    assert world.op("show", id=mem(1))["guard"] == "ask"
    world.op("edit", id=mem(1), paths=["out/**"])
    world.op("accept", ids=[lifted], apply=True)
    world.op("accept", ids=[reworded], apply=True)
    memory = world.op("show", id=mem(1))
    assert memory["when"] == {"paths": ["out/**"], "commands": [], "errors": []}
    assert (memory["guard"], memory["body"]) == (None, "Run make gen.")


async def test_a_reply_names_an_argument_that_was_ignored(world):
    async with running_agent(world) as agent:
        reply = await agent.call("write", title="A", body="B", globs=["*.py"])
        assert "waits in the inbox" in reply
        assert "memory_write has no such argument: globs. It takes: title, body" in reply
        assert "no such argument: q." in await agent.refusal("search", q="a")
        assert "Ignored" not in await agent.call("search", query="a")


def _changes(world, proposal):
    lines = world.op("proposals.diff", id=proposal)["diff"].split("\n")[2:]
    return [line for line in lines if line.startswith(("+", "-"))]


async def test_an_empty_body_empties_the_text_unless_it_comes_with_triggers(world):
    world.write("MEMORY.md", record(1, "## Generated\n\nRun make."))
    async with running_agent(world) as agent:
        emptied = await agent.propose("revise", id=mem(1), body="")
        kept = await agent.propose("revise", id=mem(1), body="", paths=["gen/**"])
        cleared = await agent.propose("revise", id="global", body="")
    after = [world.op("proposals.diff", id=id)["after"] for id in (emptied, kept, cleared)]
    assert ["Run make." in text for text in after] == [False, True, False]


async def test_an_absolute_path_in_the_project_is_stored_from_its_root(world):
    world.write("MEMORY.md", record(1, "## Generated\n\nRun make."))
    paths = [f"{world.project}/gen/api.ts"]
    async with running_agent(world) as agent:
        added = await agent.propose("write", title="The API", body="It is frozen.", paths=paths)
        revised = await agent.propose("revise", id=mem(1), paths=paths)
    for proposal in (added, revised):
        assert world.op("show", id=proposal)["when"]["paths"] == ["gen/api.ts"]
