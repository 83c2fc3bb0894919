"""Showing long tasks in the editor."""

import asyncio
import uuid

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer


class ProgressReporter:
    """A `Progress` that any thread can call. A task ends when its steps are all done."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._loop: asyncio.AbstractEventLoop | None = None
        self._reports: asyncio.Queue[tuple[str, int, int]] = asyncio.Queue()

    def __call__(self, task: str, done: int, total: int) -> None:
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._reports.put_nowait, (task, done, total))

    async def run(self) -> None:
        if not get_capability(self._server.client_capabilities, "window.work_done_progress"):
            return
        self._loop = asyncio.get_running_loop()
        progress = self._server.work_done_progress
        tokens: dict[str, str] = {}
        while True:
            task, done, total = await self._reports.get()
            if done >= total:
                if task in tokens:
                    progress.end(tokens.pop(task), types.WorkDoneProgressEnd())
            elif task in tokens:
                progress.report(
                    tokens[task], types.WorkDoneProgressReport(percentage=100 * done // total)
                )
            else:
                token = uuid.uuid4().hex
                try:
                    await progress.create_async(token)
                except JsonRpcException:
                    continue
                tokens[task] = token
                progress.begin(
                    token, types.WorkDoneProgressBegin(task, percentage=100 * done // total)
                )
