"""What a model and the user are told, with no server running."""

import json
import subprocess
import sys

import pytest

from memark.api.table import call
from memark.library.library import Library
from tests.support.agent import Agent
from tests.support.cited_shop import CART, change_total, shop
from tests.support.mcp_agent import running_agent

WARNING = "[Stale citation: src/cart.py#total has changed"


@pytest.fixture(autouse=True)
def load_everything(world):
    world.op("config.set", key="sessionDefault", value="all")


@pytest.mark.slow
def test_the_hook_warns_counts_and_clears_the_warning(world):
    shop(world)
    change_total(world.project)
    agent = Agent(world)
    assert WARNING in agent.start()
    assert "1 memory may be out of date (memark review --stale)" in agent.notice
    assert [agent.prompt("ok") for _ in range(3)] == [""] * 3
    (world.project / "src/cart.py").write_text(CART)
    assert "its warning no longer applies" in agent.prompt("ok")


@pytest.mark.slow
def test_the_hook_loads_no_parser(world):
    shop(world)
    change_total(world.project)
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "memark", "hook", "claude-code"],
        input=json.dumps(Agent(world).payload("SessionStart", source="startup")),
        capture_output=True,
        text=True,
    )
    assert WARNING in done.stdout
    assert "tree_sitter" not in done.stderr


@pytest.mark.slow
async def test_the_tools_warn(world):
    memory = shop(world)
    async with running_agent(world) as agent:
        assert WARNING not in await agent.call("read", id=memory)
        change_total(world.project)
        assert WARNING in await agent.call("search", query="discount")
        assert WARNING in await agent.call("context")


def test_only_the_worktree_with_the_change_is_warned(world):
    shop(world)
    other = world.project.parent / "feature"
    world.git("worktree", "add", "-q", other)
    change_total(other)
    assert WARNING in call(Library(cwd=str(other)), "inject")["text"]
    assert "Stale" not in world.op("inject")["text"]


@pytest.mark.slow
@pytest.mark.parametrize("renamed_in_main", [True, False])
def test_a_path_renamed_on_one_branch_is_not_stale_where_it_still_exists(world, renamed_in_main):
    world.op("batch", ids=[shop(world)], cites=[])
    world.op("add", title="Prices", body="They are added up in `src/cart.py`.", project=True)
    other = world.project.parent / "feature"
    world.git("worktree", "add", "-q", other)
    renamed, kept = (world.project, other) if renamed_in_main else (other, world.project)
    world.git("mv", "src/cart.py", "src/basket.py", cwd=renamed)
    world.git("commit", "-qm", "Rename the cart", cwd=renamed)

    def reports(root):
        library = Library(cwd=str(root))
        files = call(library, "check")["files"]
        return [
            bool(call(library, "health")["memories"]),
            any(file["problems"] for file in files),
            "[Stale path: src/cart.py is now src/basket.py]" in call(library, "inject")["text"],
        ]

    assert reports(renamed) == [True] * 3
    assert reports(kept) == [False] * 3
