"""What the user is shown before a memory becomes live."""

import pytest

from memark.library.agent import writes
from memark.library.agent.writes import Conversation
from tests.support.mcp_agent import running_agent
from tests.support.world import KEY, mem, record


def nearest(world, key):
    return [memory["id"] for memory in world.op("review", id=key)["nearest"]]


def test_the_three_nearest_live_memories_are_shown_however_little_they_share(world):
    world.write(
        "MEMORY.md",
        record(1, "## Release days\nWe ship on Tuesday and Thursday.", created="2020-01-01"),
        record(2, "## Tabs", created="2021-01-01"),
        record(3, "## Lunch", created="2022-01-01"),
        record(4, "## Parking", created="2023-01-01"),
    )
    world.write("archive.md", record(5, "## Releases go out on Friday", home={}))
    world.write("workspaces/other/MEMORY.md", record(6, "## Releases go out on Sunday"))
    world.write("inbox.md", record(7, "## Releases go out on Monday and Wednesday", home={}))
    assert nearest(world, mem(7)) == [mem(1), mem(4), mem(3)]


def test_a_revision_is_not_compared_with_its_own_target(world):
    world.write("MEMORY.md", record(1, "## Editor\nvim"), record(2, "## Pager\nless"))
    world.library.refresh()
    proposal = writes.revise(world.library, Conversation("0123456789abcdef"), mem(1), "helix")
    assert nearest(world, proposal.id) == [mem(2)]


@pytest.mark.slow
async def test_a_proposal_keeps_its_reason_host_and_expiry_for_the_user(world):
    async with running_agent(world) as agent:
        await agent.call(
            "write", title="Freeze", body="No releases.", expires="30d", reason="You said\nso."
        )
    [card] = world.op("list", shelf="inbox")["items"]
    assert card["proposedBy"] and card["expires"]
    assert f"Proposed by {card['proposedBy']}: You said so." in world.run("show", card["id"]).stdout
    world.op("accept", ids=[card["id"]], apply=True)
    assert "You said" not in world.op("inject")["text"]


@pytest.mark.slow
def test_add_says_when_it_made_a_duplicate_or_stored_a_secret(world):
    first = world.op("add", title="Indent with tabs")
    assert first["warnings"] == []
    again = world.run("add", "indent with *tabs*")
    assert first["id"] in again.stderr and again.stdout.split() == [again.stdout.strip()]
    [warning] = world.op("add", title="Deploy", body=f"with {KEY}")["warnings"]
    assert "secret" in warning and KEY not in warning


@pytest.mark.slow
def test_only_what_is_in_the_inbox_can_be_rejected(world):
    world.write("MEMORY.md", record(1, "## Live"))
    world.write("inbox.md", record(2, "## Pending", home={}))
    assert world.refusal("reject", ids=[mem(2), mem(1)], apply=True).code == "wrong-shelf"
    assert world.json("reject", mem(2), "--yes")["count"] == 1
    assert (world.titles(), world.titles("trash")) == (["Live"], ["Pending"])


@pytest.mark.slow
def test_a_whole_source_is_accepted_or_rejected(world):
    for name in ("docs/a.md", "docs/b.md", "docs-old/c.md"):
        world.write(world.project / name, f"## {name[-4]} one\nx\n\n## {name[-4]} two\ny\n")
        world.op("import", path=name, apply=True)
    assert world.json("reject", "--from", "docs/a.md", "--yes", cwd=world.project)["count"] == 2
    assert world.json("accept", "--from", world.project / "docs", "--yes")["count"] == 2
    assert (world.titles(), world.titles("inbox")) == (["b one", "b two"], ["c one", "c two"])
