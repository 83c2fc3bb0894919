import json
import subprocess
import sys

import pytest


@pytest.mark.slow
def test_an_orderly_shutdown_ends_with_0_and_no_traceback(world):
    command = [sys.executable, "-m", "memark", "lsp"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=world.project, **pipes) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}},
            {"id": 2, "method": "shutdown"},
            {"method": "exit"},
        ):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()
            if "id" in message:
                length = int(server.stdout.readline().split(b":")[1])
                while server.stdout.readline().strip():
                    pass
                assert json.loads(server.stdout.read(length))["id"] == message["id"]
        errors = server.communicate(timeout=60)[1]
    assert (server.returncode, b"Traceback" in errors) == (0, False)
