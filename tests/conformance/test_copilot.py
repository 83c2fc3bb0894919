"""Copilot CLI also runs VS Code's hooks, and tries two MCP revisions on one connection."""

import json

import pytest

from tests.conformance.drivers.copilot import Copilot
from tests.conformance.steps import Mcp, Subagent

RULE = "Never deploy on a Friday."
NEWS = "Invoices are numbered from 7000."


@pytest.mark.hosts(only=[Copilot])
@pytest.mark.parametrize("connected", [["vscode"], ["vscode", "copilot"]], ids="+".join)
def test_memory_arrives_once_through_vscodes_hooks(world, unconnected, connected):
    for host in connected:
        unconnected.memark("connect", host, "--yes")
    world.op("add", title="Deploys", body=RULE)

    turn = unconnected.say("Delegate it", Subagent("Count the crates"))
    assert turn.last.text.count(RULE) == turn.subagents[0].first.text.count(RULE) == 1

    world.op("add", title="Invoice numbers", body=NEWS)
    resumed = unconnected.say("Carry on").first.text
    assert resumed.count(RULE) == resumed.count(NEWS) == 1


@pytest.mark.hosts(only=[Copilot])
def test_a_server_that_misses_the_ten_seconds_for_the_newest_revision_is_used(world, conversation):
    file = world.home / ".copilot/mcp-config.json"
    config = json.loads(file.read_bytes())
    server = config["mcpServers"]["memark"]
    server["args"] = ["-c", 'sleep 11; exec "$@"', "sh", server["command"], *server["args"]]
    server["command"] = "/bin/sh"
    file.write_text(json.dumps(config))

    conversation.say("Remember it", Mcp("memory_write", title="Invoice numbers", body=NEWS))

    assert world.titles("inbox") == ["Invoice numbers"]
