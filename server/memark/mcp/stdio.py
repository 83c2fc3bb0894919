"""The SDK's server on quicker streams.

The SDK's own pass each line to a pool of threads and back, three times for one call, which takes
half as long as a search.
"""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from typing import Any, TextIO

from mcp.server import MCPServer
from mcp.server.stdio import stdio_server


class StdioServer(MCPServer):
    async def run_stdio_async(self) -> None:
        self.middleware.clear()  # tracing, and sealing a state that no tool has
        streams: tuple[Any, Any] = _lines(_take(0, "r")), _Writer(_take(1, "w"))
        async with stdio_server(*streams) as (incoming, outgoing):
            server = self._lowlevel_server
            await server.run(incoming, outgoing, server.create_initialization_options())


class _Writer:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    async def write(self, text: str) -> None:
        self._file.write(text)

    async def flush(self) -> None:
        self._file.flush()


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
    """A standard stream for the protocol alone, so that no program we run can read or spoil it."""
    private = os.dup(descriptor)
    with open(os.devnull, mode) as nothing:
        os.dup2(nothing.fileno(), descriptor)
    return open(private, mode, encoding="utf-8", errors="replace", newline="\n")
