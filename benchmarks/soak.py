"""The memory of both servers over a long run of edits and calls. Linux only.

python -m benchmarks.soak [--minutes N] [--pause SECONDS]
"""

import argparse
import itertools
import os
import re
import time
from pathlib import Path

from benchmarks import corpus, mcp_servers
from benchmarks.lsp_client import LspClient
from memark.connect.mcp_process import McpProcess

_MEMORIES = 2000
_SAMPLES = 12


class _User:
    """Types in an open file and reviews in the panel, while an agent searches and proposes."""

    def __init__(self, file: Path, editor: LspClient, agent: McpProcess) -> None:
        self._file, self._editor, self._agent = file, editor, agent
        self._document = {"uri": file.as_uri()}
        self._versions = itertools.count(1)
        self._lines = file.read_text().split("\n")
        opened = {"languageId": "markdown", "version": 0, "text": file.read_text()}
        editor.notify("textDocument/didOpen", {"textDocument": self._document | opened})

    def work(self, number: int, title: str, body: str) -> None:
        """One round. The library has the same number of memories afterwards."""
        line = number % (len(self._lines) // 6) * 6 + 4
        for text in (body[:20], body[:60], body):
            self._type(line, text)
        self._file.write_text("\n".join(self._lines))
        self._editor.notify("textDocument/didSave", {"textDocument": self._document})

        query = " ".join(body.split()[:3])
        for memory_id in re.findall(r"mem_\w+", self._agent.call("memory_search", query=query))[:1]:
            self._agent.call("memory_read", id=memory_id)
        self._agent.call("memory_context")
        session = {"x-codex-turn-metadata": {"session_id": os.urandom(8).hex()}}
        proposal = {"title": title, "body": title, "scope": "global"}
        self._agent.request("tools/call", name="memory_write", arguments=proposal, _meta=session)

        self._editor.op("search", query=query)
        self._editor.op("overview")
        ids = [item["id"] for item in self._editor.op("list", shelf="inbox")["items"]]
        self._editor.op("reject", ids=ids, apply=True)
        self._editor.op("purge", all=True, apply=True)

    def _type(self, line: int, text: str) -> None:
        ends = {"start": 0, "end": len(self._lines[line])}
        span = {name: {"line": line, "character": at} for name, at in ends.items()}
        self._lines[line], version = text, next(self._versions)
        self._editor.notify(
            "textDocument/didChange",
            {
                "textDocument": self._document | {"version": version},
                "contentChanges": [{"range": span, "text": text}],
            },
        )
        self._editor.wait(lambda message: message.get("params", {}).get("version") == version)


def _megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--pause", type=float, default=5, help="Seconds between two rounds.")
    options = parser.parse_args()
    seconds, notes = options.minutes * 60, corpus.notes(_MEMORIES + 20_000)
    with corpus.private_home() as home:
        (project := home / "project").mkdir()
        server = mcp_servers.memark(home / ".memark", notes[:_MEMORIES])
        with (
            LspClient(project, patience=2 * seconds + 60) as editor,
            mcp_servers.started(server, project, 2 * seconds + 60) as agent,
        ):
            editor.op("sessions.default", mode="all")
            user = _User(home / ".memark/MEMORY.md", editor, agent.process)
            rounds, began = enumerate(itertools.cycle(notes[_MEMORIES:])), time.monotonic()
            print("minutes  rounds  language server, MB  MCP server, MB")
            for sample in range(1, _SAMPLES + 1):
                for number, note in rounds:
                    user.work(number, *note)
                    time.sleep(options.pause)
                    if time.monotonic() - began >= seconds * sample / _SAMPLES:
                        break
                sizes = _megabytes(editor.process.pid), _megabytes(agent.process.pid)
                minutes = (time.monotonic() - began) / 60
                print(f"{minutes:7.0f}{number + 1:8}{sizes[0]:21.1f}{sizes[1]:16.1f}", flush=True)


if __name__ == "__main__":
    main()
