"""Copilot CLI also runs the hooks that were installed for VS Code, and has its own form of notice."""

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


@pytest.mark.hosts(only=[Copilot])
def test_the_user_is_told_of_team_memory_and_the_model_is_not(world, conversation):
    world.write(world.project / ".memark/invoices.md", NEWS)
    world.op("add", title="Deploys", body=RULE)
    turn = conversation.say("Hello")
    assert turn.output.count("memark team trust") == 1
    assert "team trust" not in turn.last.text and NEWS not in turn.last.text
    assert turn.last.text.count(RULE) == 1
