"""Finding the folder that a tool call is about.

An editor may start the server in any folder, and names its open folders as roots. Before MCP
revision 2026-07-28, the server asks for them with a request of its own. Since that revision it
answers the call with `input_required`, and the client repeats the call with its roots.
"""

import asyncio
import os
import re
import time
from urllib.parse import unquote, urlsplit

from mcp import MCPError, types
from mcp.server.mcpserver import Context

from memark.hosts.base import Host
from memark.library.library import Library

ANSWER_SECONDS = 5
"""A client that has not named its roots within this time is no longer asked."""

_INPUT_REQUIRED_SINCE = "2026-07-28"
_KEY = "roots"


class Roots:
    def __init__(self, library: Library, host: Host | None) -> None:
        self._host, self._start_folder = host, library.cwd
        self._needed = library.cwd is not None and (
            (host is not None and not host.starts_server_in_project) or library.project() is None
        )
        self._unanswered_since: float | None = None

    def input_required(self, context: Context) -> types.InputRequiredResult | None:
        """Return the answer that asks the client to repeat this call with its roots, if it must."""
        if context.request_state or context.input_responses:
            self._unanswered_since = None
        elif _repeats_calls(context) and self._should_ask(context):
            self._unanswered_since = self._unanswered_since or time.monotonic()
            return types.InputRequiredResult(
                input_requests={_KEY: types.ListRootsRequest()}, request_state=_KEY
            )
        return None

    async def working_folder(self, context: Context) -> str | None:
        answer = (context.input_responses or {}).get(_KEY)
        if not _repeats_calls(context) and self._should_ask(context):
            answer = await self._request(context)
        roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
        folders = [path_of(str(root.uri)) for root in roots]
        if not folders and self._start_folder and self._host:
            folders = self._host.workspace_folders()
        folders = list(filter(os.path.isdir, folders))
        return self._start_folder if self._start_folder in folders or not folders else folders[0]

    def _should_ask(self, context: Context) -> bool:
        capabilities, since = context.session.client_capabilities, self._unanswered_since
        has_failed = since is not None and time.monotonic() - since > ANSWER_SECONDS
        has_roots = capabilities is not None and capabilities.roots is not None
        return self._needed and has_roots and not has_failed

    async def _request(self, context: Context) -> types.ListRootsResult | None:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await context.request_context.session.send_request(
                    types.ListRootsRequest(), types.ListRootsResult
                )
        except (MCPError, TimeoutError, ValueError):
            self._needed = False
            return None


def path_of(uri: str, *, windows: bool = os.name == "nt") -> str:
    """Convert a file URI, also one with an escaped drive colon or a network share."""
    parts = urlsplit(uri)
    path = unquote(parts.path, errors="surrogateescape").rstrip("/") or "/"
    if not windows:
        return path
    if parts.netloc not in ("", "localhost"):
        path = f"//{parts.netloc}{path}"
    return re.sub(r"^/([A-Za-z]:)/?", r"\1/", path).replace("/", "\\")


def _repeats_calls(context: Context) -> bool:
    return (context.protocol_version or "") >= _INPUT_REQUIRED_SINCE
