"""Copilot CLI also runs the hooks that were installed for VS Code."""

import pytest

from tests.conformance.drivers.copilot import Copilot
from tests.conformance.steps import Subagent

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
