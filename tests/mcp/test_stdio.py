import json
import subprocess

import pytest

from tests.support.world import MEMARK

CLIENT = {"name": "a client", "version": "1"}
PROBE = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": CLIENT,
    }
}
HANDSHAKE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}


@pytest.mark.slow
@pytest.mark.parametrize("answered", [False, True], ids=["before-the-answer", "after-the-answer"])
def test_a_client_that_gives_up_on_its_probe_can_use_the_older_handshake(answered):
    def send(**message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    def reply_to(number):
        return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == number)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*MEMARK, "mcp"], **pipes) as server:
        send(id=1, method="server/discover", params=PROBE)
        if answered:
            assert "2026-07-28" in reply_to(1)["result"]["supportedVersions"]
        send(id=2, method="initialize", params=HANDSHAKE)
        assert reply_to(2).get("result", {}).get("protocolVersion") == "2025-11-25"
        send(method="notifications/initialized")
        send(id=3, method="tools/list")
        assert "memory_write" in [tool["name"] for tool in reply_to(3)["result"]["tools"]]
    assert server.returncode == 0
