"""Serving MCP on stdio, with faster streams than the SDK's.

The SDK's streams pass each line to a thread pool and back, three times for one call, which takes
half as long as a search. `MCPServer.run` accepts no other streams, so the SDK's low-level `Server`
speaks the protocol, and an `MCPServer` holds the tools and prompts and checks their arguments.
"""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from typing import Any, TextIO

from mcp import MCPError, types
from mcp.server import MCPServer, Server, ServerRequestContext
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server

from memark.api.streams import reserve
from memark.text.safety.escaping import escape_line
from memark.text.safety.redaction import masked


class StdioServer(MCPServer):
    input_required: Callable[[Context], types.InputRequiredResult | None]
    """Says what the client must supply before a tool call can run."""
    _parameters: Mapping[str, list[str]] = {}

    async def run_stdio_async(self) -> None:
        server = Server(
            self.name,
            title=self.title,
            instructions=self.instructions,
            version=self.version,
            on_list_tools=self._on_list_tools,
            on_call_tool=self._on_call_tool,
            on_list_prompts=self._on_list_prompts,
            on_get_prompt=self._on_get_prompt,
        )
        server.middleware.clear()  # tracing, which Memark does not use
        lines, output = _lines(_take(0, "r")), _Writer(_take(1, "w"))
        async for connection in _connections(lines):
            streams: tuple[Any, Any] = connection, output
            async with stdio_server(*streams) as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())

    async def _on_list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await self.list_tools())

    async def _on_call_tool(
        self, request: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        context = Context(request_context=request, mcp_server=self, input_params=params)
        if question := self.input_required(context):
            return question
        arguments = params.arguments or {}
        try:
            result = await self.call_tool(params.name, arguments, context)
        except ToolError as error:
            text = types.TextContent(type="text", text=str(error))
            result = types.CallToolResult(content=[text], is_error=True)
        notice = await self._ignored_notice(params.name, arguments)
        if notice and isinstance(result, types.CallToolResult):
            for block in result.content[-1:]:
                if isinstance(block, types.TextContent):
                    block.text += f"\n{notice}"
        return result

    async def _ignored_notice(self, tool: str, arguments: Iterable[str]) -> str | None:
        """The SDK drops an unknown argument, so a model would believe that it had taken effect."""
        if not self._parameters:
            self._parameters = {
                listed.name: list(listed.input_schema.get("properties", ()))
                for listed in await self.list_tools()
            }
        known = self._parameters.get(tool)
        if known is None or not (ignored := [name for name in arguments if name not in known]):
            return None
        names = escape_line(masked(", ".join(ignored))[:300])
        return (
            f"Ignored, because {tool} has no such argument: {names}. It takes: {', '.join(known)}."
        )

    async def _on_list_prompts(self, *_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=await self.list_prompts())

    async def _on_get_prompt(
        self, _: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        try:
            return await self.get_prompt(params.name, params.arguments)
        except ValueError as error:
            raise MCPError(code=types.INVALID_PARAMS, message=str(error)) from error


class _Writer:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    async def write(self, text: str) -> None:
        self._file.write(text)

    async def flush(self) -> None:
        self._file.flush()


async def _connections(lines: AsyncIterator[str]) -> AsyncIterator[AsyncIterator[str]]:
    """Split the input where a client falls back from `server/discover` to `initialize`.

    A client does that when the server starts slowly. The SDK keeps to the protocol revision of a
    connection's first request, and would refuse the handshake.
    """
    opening = await anext(lines, "")

    async def connection(first: str) -> AsyncIterator[str]:
        nonlocal opening
        opening, is_probe = "", _calls(first, "server/discover")
        yield first
        async for line in lines:
            if is_probe and _calls(line, "initialize"):
                opening = line
                return
            yield line

    while opening:
        yield connection(opening)


def _calls(line: str, method: str) -> bool:
    try:
        return f'"{method}"' in line and json.loads(line)["method"] == method
    except (ValueError, LookupError, TypeError, RecursionError):
        return False  # The SDK answers a malformed request.


async def _lines(file: TextIO) -> AsyncIterator[str]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        try:
            for line in file:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        finally:
            loop.call_soon_threadsafe(lines.put_nowait, "")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield line


def _take(descriptor: int, mode: Any) -> Any:
    return open(reserve(descriptor), mode, encoding="utf-8", errors="replace", newline="\n")
