"""The model can reach Memark's tools."""

import pytest

from tests.conformance.drivers.claude_code import ClaudeCode
from tests.conformance.drivers.copilot import Copilot
from tests.conformance.steps import Mcp, Read, Run, Together, Write


def test_a_proposal_lands_in_the_inbox_with_its_project_and_session(world, conversation):
    turn = conversation.say(
        "Remember the port",
        Mcp("memory_write", title="Staging uses port 6543", body="The default port is taken."),
    )

    (waiting,) = world.op("list", shelf="inbox")["items"]
    proposal = world.op("show", id=waiting["id"])
    (session,) = world.op("sessions.list")["sessions"]
    assert proposal["title"] == "Staging uses port 6543"
    assert proposal["project"] == world.library.project().key
    assert (session["host"], session["title"]) == (conversation.host, "Remember the port")
    assert proposal["session"] == session["id"]
    assert proposal["id"][:12] in turn.results[0]


@pytest.mark.hosts(only=[ClaudeCode, Copilot])
def test_a_server_that_is_too_slow_for_the_hosts_probe_is_still_used(world, conversation):
    """These hosts try the newest MCP revision first. Copilot CLI waits longest for it: 10 s."""
    conversation.delay_server(11)

    conversation.say("Remember it", Mcp("memory_write", title="Invoices", body="From 7000."))

    assert world.titles("inbox") == ["Invoices"]


def test_the_hosts_own_tools_work_as_before(world, conversation):
    (world.project / "old.txt").write_text("Written earlier\n")

    turn = conversation.say(
        "Get to work",
        Write("new.txt", "Written now\n"),
        Together(Read("old.txt"), Run("cat new.txt")),
    )

    assert "Written earlier" in turn.results[1]
    assert "Written now" in turn.results[1]
