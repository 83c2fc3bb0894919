"""Dispatching a tool call: finding its host, session and folder, and running it on a thread."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from memark.api import maintenance
from memark.api.agent.caller import Caller, Connection
from memark.api.agent.session_lookup import host_of, named_session
from memark.api.table import run
from memark.hosts import registry
from memark.library.library import Library
from memark.mcp.roots import Roots
from memark.messages import MemarkError, tr, use_language
from memark.text.safety.escaping import escape
from memark.text.safety.redaction import masked

_SYSTEM_CODES = ("io-error", "read-only", "not-a-file", "damaged-config", "verify-mismatch")


class Dispatcher:
    """Calls run one at a time on one thread, which keeps one connection to the index."""

    def __init__(self, library: Library, host_id: str | None) -> None:
        self._library = library
        self._host = registry.find(host_id)
        self.roots = Roots(library, self._host)
        self._connection = Connection()
        self._worker = ThreadPoolExecutor(1, "tools")
        self.called_at = 0.0
        """When the last call began, by `time.monotonic`."""

    async def serve(self, context: Context, tool: str, work: Callable[[Caller], str]) -> str:
        self.called_at = time.monotonic()
        params = context.session.client_params
        client = params.client_info.name if params else ""
        host = self._host or host_of(client)
        named = named_session(host, context.request_context.meta or {})
        caller = Caller(self._library, self._connection, client, host, named)
        folder = await self.roots.working_folder(context)

        def answer() -> str:
            maintenance.follow_sources(self._library, refresh=False)
            return work(caller)

        def job() -> str:
            self._library.cwd = folder
            try:
                use_language(self._library.settings().language)
                return run(self._library, answer)
            except (MemarkError, OSError) as error:
                raise ToolError(self._for_model(error)) from error
            except Exception as error:
                self._library.layout.errors.record("mcp", f"{tool}: {masked(repr(error))}")
                raise
            finally:
                caller.note_call(tool)

        return await asyncio.wrap_future(self._worker.submit(job))

    def close(self) -> None:
        """Wait for the call that is running."""
        self._worker.shutdown(cancel_futures=True)

    def _for_model(self, error: Exception) -> str:
        """System errors name paths outside the library, so they go to the user's log only."""
        layout = self._library.layout
        if isinstance(error, MemarkError) and error.code not in _SYSTEM_CODES:
            message = str(error)
            for root in (layout.root, os.path.realpath(layout.root)):
                message = message.replace(root + os.sep, "").replace(root, tr("the library"))
            message = masked(message)[:2000]
            if error.command:
                message += " " + tr("Ask the user to run: {command}", command=error.command)
            return escape(message)
        layout.errors.record_once("mcp", str(error), getattr(error, "command", None))
        return tr("The library cannot be read or written. Ask the user to run: memark doctor")
