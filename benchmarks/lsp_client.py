"""A blocking language client that adds next to nothing to the times it takes."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

MEMARK = [sys.executable, "-m", "memark"]


class LspClient:
    def __init__(
        self, root: Path, command: Sequence[str] = (*MEMARK, "lsp"), patience: float = 3600
    ) -> None:
        """After `patience` seconds the server is ended, and waiting for it raises TimeoutError."""
        self.process = subprocess.Popen(
            command,
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._deadline = threading.Timer(patience, self.process.kill)
        self._deadline.daemon = True
        self._deadline.start()
        self._requests = 0
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.request(
            "initialize",
            {
                "processId": None,
                "rootUri": root.as_uri(),
                "workspaceFolders": folders,
                "capabilities": {},
            },
        )
        self.notify("initialized", {})

    def __enter__(self) -> "LspClient":
        return self

    def __exit__(self, *_: object) -> None:
        self._deadline.cancel()
        self.process.kill()
        self.process.communicate()

    def op(self, name: str, /, **arguments: object) -> Any:
        return self.request(
            "workspace/executeCommand", {"command": f"memark.{name}", "arguments": [arguments]}
        )

    def request(self, method: str, params: object) -> Any:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        reply = self.wait(
            lambda message: message.get("id") == self._requests and "method" not in message
        )
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def wait(self, wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        while True:
            headers = dict(line.lower().split(b":", 1) for line in iter(self._line, b""))
            message = json.loads(self.process.stdout.read(int(headers[b"content-length"])))
            if wanted(message):
                return message

    def _line(self) -> bytes:
        if not (line := self.process.stdout.readline()):
            raise TimeoutError("the server has ended")
        return line.strip()

    def _send(self, message: dict[str, object]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
