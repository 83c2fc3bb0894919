"""A small MCP client, with which doctor and the benchmarks start a server and call it.

The SDK's client takes over a second to import, which doubles the time of `memark doctor`. It also
hides the server's process, whose memory and CPU time the benchmarks measure.
"""

import contextlib
import json
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from memark.messages import MemarkError, tr
from memark.store import programs

PROTOCOL = "2025-11-25"


class McpProcess:
    def __init__(self, process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self.pid = process.pid
        self._input, self._output, self._errors = process.stdin, process.stdout, errors
        self._count = 0

    def initialize(self, client: str) -> dict[str, Any]:
        result = self.request(
            "initialize",
            protocolVersion=PROTOCOL,
            capabilities={},
            clientInfo={"name": client, "version": "1"},
        )
        self._send({"method": "notifications/initialized"})
        return result

    def call(self, tool: str, **arguments: object) -> str:
        result = self.request("tools/call", name=tool, arguments=arguments)
        text = "\n".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise MemarkError("tool-failed", text)
        return text

    def request(self, method: str, **params: object) -> dict[str, Any]:
        """Raises `MemarkError`, or ValueError if the server prints something other than JSON."""
        self._count += 1
        self._send({"id": self._count, "method": method, "params": params})
        for line in self._output:
            match json.loads(line):
                case {"id": self._count, "result": dict(result)}:
                    return result
                case {"id": self._count, "error": {"message": str(message)}}:
                    raise MemarkError("tool-failed", message)
        self._errors.seek(0)
        raise MemarkError("no-answer", last_line(self._errors.read()) or tr("no answer"))

    def _send(self, message: Mapping[str, object]) -> None:
        with contextlib.suppress(BrokenPipeError):  # the next read reports the cause
            self._input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._input.flush()


@contextmanager
def running(
    command: Sequence[str], environment: Mapping[str, str], cwd: str | None, seconds: float
) -> Iterator[McpProcess]:
    """Start a server, and end it on leaving the block or after `seconds`."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            programs.resolve(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment,
            cwd=cwd,
        )
        deadline = threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            yield McpProcess(process, errors)
        finally:
            process.communicate()
            deadline.cancel()


def last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2][:500]
