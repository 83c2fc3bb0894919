"""The MCP server's life: start, the slow work that it does on the side, and the end."""

import threading
import time
from importlib import metadata

from memark.api.table import run
from memark.diagnostics import stale_paths
from memark.hosts.registry import HostId
from memark.library.admin import semantic
from memark.library.library import Library
from memark.library.lifecycle import retention
from memark.mcp import prompts, tools
from memark.mcp.dispatch import Dispatcher
from memark.mcp.stdio import StdioServer
from memark.messages import MemarkError, use_language
from memark.search import topics
from memark.sync.scheduler import Scheduler

SETTLE_SECONDS = 1
"""How long the upkeep leaves to the handshake, and how long it is waited for at the end."""
UPKEEP_SECONDS = 60


def serve(library: Library, host: HostId | None) -> None:
    """Answer on stdio until the host closes it."""
    server = StdioServer(
        "memark",
        title="Memark",
        instructions=prompts.INSTRUCTIONS,
        version=metadata.version("memark"),
        log_level="WARNING",
    )
    dispatcher, scheduler, ended = Dispatcher(library, host), Scheduler(library), threading.Event()
    tools.register(server, dispatcher)
    for prompt in (prompts.consolidate, prompts.reflect, prompts.maintain):
        server.prompt()(prompt)
    upkeep = threading.Thread(target=_keep_up, args=(library, dispatcher, ended), daemon=True)
    upkeep.start()
    scheduler.start()
    try:
        server.run()
    finally:
        ended.set()
        dispatcher.close()
        scheduler.stop()
        upkeep.join(SETTLE_SECONDS)


def _keep_up(library: Library, dispatcher: Dispatcher, ended: threading.Event) -> None:
    """What the hook has no time for: indexing, expiry, stale paths, vectors and topics."""

    def chores() -> None:
        retention.expire(library)
        stale_paths.refresh(library)
        for _ in semantic.batches(library):
            if ended.is_set():
                break
        while not ended.is_set():
            if time.monotonic() - dispatcher.called_at < topics.QUIET_SECONDS:
                ended.wait(topics.QUIET_SECONDS)
            elif not topics.sweep(library.index):
                break

    pause = SETTLE_SECONDS
    while not ended.wait(pause):
        pause = UPKEEP_SECONDS
        try:
            use_language(library.settings().language)
            run(library, chores)
        except (MemarkError, OSError) as error:
            library.layout.errors.record_once("mcp", str(error))
        finally:
            library.index.close()
