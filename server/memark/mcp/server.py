"""Starting and stopping the MCP server and its background jobs."""

from importlib import metadata

from memark.api.background import BackgroundJobs
from memark.hosts.registry import HostId
from memark.library.library import Library
from memark.mcp import prompts, tools
from memark.mcp.dispatch import Dispatcher
from memark.mcp.stdio import StdioServer

_HANDSHAKE_SECONDS = 1
"""The background jobs wait this long, so that they do not slow the handshake."""


def serve(library: Library, host: HostId | None) -> None:
    """Answer on stdio until the host closes it."""
    server = StdioServer(
        "memark",
        title="Memark",
        instructions=prompts.INSTRUCTIONS,
        version=metadata.version("memark"),
        log_level="WARNING",
    )
    dispatcher = Dispatcher(library, host)
    server.input_required = dispatcher.roots.input_required
    tools.register(server, dispatcher)
    for prompt in (prompts.consolidate, prompts.reflect, prompts.maintain):
        server.prompt()(prompt)
    jobs = BackgroundJobs(
        library,
        last_request=lambda: dispatcher.called_at,
        on_error=lambda error: library.layout.errors.record_once("mcp", str(error)),
    )
    jobs.start(after=_HANDSHAKE_SECONDS)
    try:
        server.run()
    finally:
        dispatcher.close()
        jobs.stop()
