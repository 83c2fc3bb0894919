"""The language server and the MCP server each sync by themselves."""

import asyncio
import os

import pytest
from lsprotocol import types
from mcp import Client, StdioServerParameters

from tests.support.editor import running_editor
from tests.support.world import MEMARK


async def eventually(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.05)


@pytest.mark.slow
async def test_an_editor_pulls_on_opening_shows_progress_and_pushes_on_closing(world, bare, b):
    b.add("From b")
    b.sync()
    world.op("sync.set", backend="git", url=str(bare), apply=True)
    async with running_editor(world) as editor:
        await eventually(lambda: world.titles() == ["From b"])
        assert (await editor.op("sync"))["status"] == "ok"
        await eventually(
            lambda: any(
                isinstance(report, types.WorkDoneProgressBegin) and report.title == "Syncing"
                for reports in editor.client.progress_reports.values()
                for report in reports
            )
        )
        await editor.op("add", title="Last words")
    b.sync()
    assert b.titles() == ["From b", "Last words"]


@pytest.mark.slow
async def test_the_mcp_server_pulls_on_starting_and_pushes_on_ending(world, bare, b):
    b.add("From b")
    b.sync()
    world.op("sync.set", backend="git", url=str(bare), apply=True)
    server = StdioServerParameters(
        command=MEMARK[0], args=[*MEMARK[1:], "mcp"], env=dict(os.environ)
    )
    async with Client(server) as client:
        await eventually(lambda: world.titles() == ["From b"])
        await client.call_tool("memory_write", {"title": "Proposed", "body": "By a model."})
    b.sync()
    assert b.titles("inbox") == ["Proposed"]
