"""`python -P -m memark hook|mcp` stands in the configs that `memark connect` has written."""

import json
import subprocess
import sys

import pytest

from tests.support.world import record


def start(world, *arguments):
    """Start it in a project whose own memark.py would be imported without -P."""
    (world.project / "memark.py").write_text("raise SystemExit('the wrong memark')")
    command = [sys.executable, "-P", "-m", "memark", *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@pytest.mark.slow
@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini", "cursor", "vscode"])
def test_an_installed_hook_still_delivers(world, host):
    world.write("MEMORY.md", record(1, "## Install with pnpm"))
    world.write(".state/config.json", '{"sessionDefault": "all"}')
    common = {"session_id": "one", "cwd": str(world.project), "transcript_path": ""}
    events = [{**common, "hook_event_name": "SessionStart", "source": "startup"}]
    if host == "gemini":
        events.append({**common, "hook_event_name": "BeforeAgent", "prompt": "Carry on"})
    if host == "cursor":
        cursor = {"conversation_id": "one", "cursor_version": "2.4.0", "workspace_roots": []}
        events = [{**cursor, "hook_event_name": "sessionStart"}]
    replies = b""
    for event in events:
        with start(world, "hook", host) as hook:
            replies += hook.communicate(json.dumps(event).encode(), timeout=60)[0]
        assert hook.returncode == 0
    assert replies.count(b"Install with pnpm") == 1


@pytest.mark.slow
def test_an_installed_mcp_server_still_answers(world):
    client = {"name": "test", "version": "1"}
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    with start(world, "mcp", "--host", "claude-code") as server:
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "memark"
    assert server.returncode == 0
