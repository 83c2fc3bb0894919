"""An agent for protocol tests: the SDK's client on the real MCP server."""

import os
import re
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from tests.support.world import MEMARK


class McpAgent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, /, meta=None, **arguments):
        result = await self.client.call_tool(f"memory_{tool}", arguments, meta=meta)
        assert not result.is_error, result.content
        return result.content[0].text

    async def refusal(self, tool, /, meta=None, **arguments):
        result = await self.client.call_tool(f"memory_{tool}", arguments, meta=meta)
        assert result.is_error, result.content
        return result.content[0].text

    async def propose(self, tool, /, **arguments):
        """The id of what now waits in the inbox."""
        return re.search(r"(mem_\w{32}) waits", await self.call(tool, **arguments))[1]


@asynccontextmanager
async def running_agent(world, *arguments, cwd=None, env=None, **options):
    server = StdioServerParameters(
        command=MEMARK[0],
        args=[*MEMARK[1:], "mcp", *arguments],
        env={**os.environ, **(env or {})},
        cwd=cwd or world.project,
    )
    async with Client(server, **options) as client:
        yield McpAgent(client)
