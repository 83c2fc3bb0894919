import asyncio

import pytest
from mcp import MCPError, types

from memark.mcp.roots import ANSWER_SECONDS, path_of
from tests.support.mcp_agent import running_agent

pytestmark = pytest.mark.filterwarnings("ignore::mcp.MCPDeprecationWarning")


def projects(world):
    return {item["title"]: item["project"] for item in world.op("list", shelf="inbox")["items"]}


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_an_editors_roots_name_the_project_in_every_revision(world, mode):
    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in opened])

    (project := world.home / "my 项目").mkdir()
    opened = [project]
    async with running_agent(world, mode=mode, cwd=world.home, list_roots_callback=roots) as agent:
        assert (agent.client.protocol_version >= "2026-07-28") is (mode == "auto")
        replies = await asyncio.gather(
            agent.call("write", title="Here", body="a"), agent.call("write", title="Too", body="b")
        )
        assert all("this project" in reply for reply in replies)
        opened.clear()
        assert "all projects" in await agent.call("write", title="Anywhere", body="c")
        assert "no project" in await agent.refusal("write", title="A", body="d", scope="project")
    filed = projects(world)
    assert filed["Here"].startswith("my-项目") and filed["Too"] == filed["Here"]
    assert filed["Anywhere"] is None


@pytest.mark.slow
async def test_a_client_that_fails_to_name_its_roots_can_still_use_the_tools(world):
    async def roots(_context):
        return types.ErrorData(code=types.INTERNAL_ERROR, message="No roots today")

    async with running_agent(world, cwd=world.home, list_roots_callback=roots) as agent:
        with pytest.raises(MCPError):
            await agent.call("write", title="Given up by the client", body="a")
        await asyncio.sleep(ANSWER_SECONDS)
        assert "all projects" in await agent.call("write", title="Again", body="b")
    assert projects(world) == {"Again": None}


@pytest.mark.parametrize(
    ("uri", "windows", "path"),
    [
        ("file:///home/a%20b/%E5%BA%97/", False, "/home/a b/店"),
        ("file:///", False, "/"),
        ("file:///c%3A/a%20b", True, "c:\\a b"),
        ("file:///C:/work/", True, "C:\\work"),
        ("file:///C:/", True, "C:\\"),
        ("file://server/share/shop", True, "\\\\server\\share\\shop"),
    ],
)
def test_a_root_is_read_as_editors_write_it(uri, windows, path):
    assert path_of(uri, windows=windows) == path
