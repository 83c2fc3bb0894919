"""Memory servers, each set up on the same notes and driven through MCP in the same way."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from memark.connect.mcp_process import McpProcess, running

SERVER_MEMORY = "@modelcontextprotocol/server-memory"

Notes = list[tuple[str, str]]


class Server(NamedTuple):
    name: str
    command: list[str]
    environment: dict[str, str]
    search: Callable[[McpProcess, str], str]
    write: Callable[[McpProcess, str, str], object]


class Started(NamedTuple):
    process: McpProcess
    handshake_seconds: float

    def cpu_seconds(self) -> float:
        """Of all its threads so far. Linux only."""
        files = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9

    def peak_megabytes(self) -> float:
        """Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def memark(folder: Path, notes: Notes, limit: int = 10) -> Server:
    """Each write is another session's, since one session may have only five pending."""
    corpus.write_library(folder, notes)

    def write(process: McpProcess, title: str, body: str) -> None:
        session = {"x-codex-turn-metadata": {"session_id": os.urandom(8).hex()}}
        arguments = {"title": title, "body": body}
        result = process.request(
            "tools/call", name="memory_write", arguments=arguments, _meta=session
        )
        assert not result.get("isError"), result

    return Server(
        "memark",
        [sys.executable, "-m", "memark", "mcp"],
        {"MEMARK_DIR": str(folder)},
        lambda process, query: process.call("memory_search", query=query, limit=limit),
        write,
    )


def install_server_memory(cache: Path) -> Path:
    """Its package's folder. Call this outside `private_home`, where npm has its settings."""
    package = cache / "node_modules" / SERVER_MEMORY
    if not package.exists():
        command = ["npm", "install", "--ignore-scripts", "--silent", "--prefix", str(cache)]
        subprocess.run([*command, SERVER_MEMORY], check=True)
    return package


def server_memory(folder: Path, notes: Notes, package: Path) -> Server:
    def entity(title: str, body: str) -> dict[str, object]:
        return {"name": title, "entityType": "note", "observations": [body]}

    folder.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"type": "entity", **entity(*note)}) for note in notes)
    (folder / "memory.jsonl").write_text("\n".join(lines))
    version = json.loads((package / "package.json").read_text())["version"]
    return Server(
        f"server-memory {version}",
        ["node", str(package / "dist" / "index.js")],
        {"MEMORY_FILE_PATH": str(folder / "memory.jsonl")},
        lambda process, query: process.call("search_nodes", query=query),
        lambda process, *note: process.call("create_entities", entities=[entity(*note)]),
    )


@contextmanager
def started(server: Server, cwd: Path, patience: float = 3600) -> Iterator[Started]:
    began = time.perf_counter()
    with running(
        server.command, {**os.environ, **server.environment}, str(cwd), patience
    ) as process:
        process.initialize("benchmark")
        yield Started(process, time.perf_counter() - began)
