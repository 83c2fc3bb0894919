"""When the machine fails Memark, it says so clearly and loses nothing."""

import resource
import shutil
import subprocess
import sys

import pytest
from pygls.exceptions import JsonRpcException

from memark.messages import MemarkError
from memark.store.writing.lock import locked
from tests.support.editor import running_editor
from tests.support.mcp_agent import running_agent
from tests.support.world import mem, record

HOLDER = """
from memark.library.library import Library
with Library().change("test"):
    print("holding", flush=True)
    input()
"""


def markdown(world):
    return {path: path.read_bytes() for path in world.root.glob("*.md")}


@pytest.mark.slow
@pytest.mark.parametrize("room", [0, 4096, 60_000, 150_000])
def test_a_disk_with_no_room(world, room):
    world.write("MEMORY.md", *(record(n, f"## Note {n}\n{'word ' * 400}") for n in range(1, 100)))
    world.json("list")
    before = markdown(world)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert ".memark" in world.run("trash", mem(1), "--yes", expect=1, preexec_fn=limit).stderr
    assert markdown(world) == before
    assert world.json("list")["total"] == 99
    assert world.json("trash", mem(1), "--yes")["count"] == 1


@pytest.mark.slow
def test_a_read_only_library_can_be_read_and_refuses_writes(world):
    world.write("MEMORY.md", record(1, "## Deploys run at noon"))
    world.root.chmod(0o555)
    assert world.json("search", "deploy")["hits"][0]["id"] == mem(1)
    assert "noon" in world.json("inject", "--all")["text"]
    assert "is read-only" in world.run("add", "New", expect=1).stderr
    world.root.chmod(0o755)
    assert world.titles() == ["Deploys run at noon"]


@pytest.mark.slow
def test_a_process_killed_while_it_holds_the_lock_blocks_nobody(world):
    world.op("add", title="Before")
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        assert world.json("list")["total"] == 1
        holder.kill()
    world.op("add", title="After")
    assert world.titles() == ["After", "Before"]


@pytest.mark.slow
@pytest.mark.parametrize("offset", [0, 4096, 40_000, 200_000])
def test_an_index_that_is_damaged_anywhere_is_rebuilt(world, offset):
    world.write(
        "MEMORY.md", *(record(n, f"## Note {n}\nword{n} {'filler ' * 100}") for n in range(1, 300))
    )
    world.json("list")
    with open(world.library.index.path, "r+b") as index:
        index.seek(offset)
        index.write(b"\xa5" * 100_000)
    world.json("add", "New")
    assert len(world.json("list", "--limit", 1000)["items"]) == 300
    assert world.json("search", "word7")["hits"][0]["id"] == mem(7)
    assert "index was damaged" in world.library.layout.errors.recent()[-1].message


async def test_the_state_folder_vanishing_under_a_server(world):
    async with running_editor(world) as editor:
        await editor.op("add", title="Before")
        (world.root / ".state").rename(world.home / "old-state")
        world.json("add", "Elsewhere")
        await editor.op("add", title="After")
        assert (await editor.op("list"))["total"] == 3
    assert world.titles() == ["After", "Before", "Elsewhere"]


async def test_the_library_moving_away_under_a_server(world):
    async with running_editor(world) as editor:
        await editor.op("add", title="Before")
        await editor.op("list")
        moved = world.root.rename(world.home / "moved")
        with pytest.raises(JsonRpcException, match="is gone"):
            await editor.op("add", title="Into the void")
        await editor.until(lambda: any("is gone" in message for message in editor.messages))
        assert not world.root.exists()
        shutil.move(moved, world.root)
        await editor.op("add", title="After")
    assert world.titles() == ["After", "Before"]


async def test_an_agent_outlives_the_state_folder_and_waits_for_a_library_that_moved(world):
    world.op("add", title="Deploys run at noon")
    async with running_agent(world) as agent:
        await agent.propose("write", title="First", body="Ports are in the env file.")
        (world.root / ".state").rename(world.home / "old-state")
        assert "noon" in await agent.call("search", query="deploy")
        moved = world.root.rename(world.home / "moved")
        assert "is gone" in await agent.refusal("log", note="Into the void")
        assert not world.root.exists()
        moved.rename(world.root)
        await agent.propose("write", title="Second", body="The cache lives for an hour.")
    assert world.titles("inbox") == ["First", "Second"]


def test_the_state_folder_vanishing_during_a_write_is_named_as_the_cause(world):
    with pytest.raises(MemarkError, match="removed during a write"), locked(world.library.layout):
        (world.root / ".state").rename(world.home / "old-state")
        (world.root / ".state" / "journal.json").touch()


async def test_the_index_deleted_under_a_server_stops_no_other_process(world):
    async with running_agent(world) as agent:
        for turn in range(3):
            await agent.call("log", note=f"Server {turn}")
            for path in (world.root / ".state").glob("index-*.db"):
                path.unlink()
            world.json("add", f"Command {turn}")
        assert "Command 2" in await agent.call("search", query="command")
    assert world.titles() == ["Command 0", "Command 1", "Command 2"]
    assert world.library.layout.errors.recent() == []
