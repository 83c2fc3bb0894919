"""Codex's model gets Memark's tools, however it is offered tools and however busy the machine."""

import pytest

from tests.conformance.drivers.codex import Codex, CodexWithOtherModel, CodexWithToolSearch
from tests.conformance.steps import Mcp

PROPOSE = Mcp("memory_write", title="Staging uses port 6543", body="The default port is taken.")


@pytest.mark.hosts(only=[Codex, CodexWithToolSearch, CodexWithOtherModel])
def test_the_first_request_has_the_tools_of_a_server_that_starts_slowly(world, conversation):
    conversation.delay_server(2)
    turn = conversation.say("Remember the port", PROPOSE)

    assert "memory_write" in str(turn.first.tools)
    assert world.titles("inbox") == ["Staging uses port 6543"]


@pytest.mark.hosts(only=[Codex, CodexWithToolSearch])
def test_tools_that_codex_defers_are_found_by_the_name_in_the_snapshot(world, conversation):
    """Memark 0.1.0 connected Codex without `omit_tools_from`."""
    file = world.home / ".codex/config.toml"
    file.write_text(file.read_text("utf-8").replace('omit_tools_from = ["deferred"]', ""), "utf-8")
    world.run("add", "Deploys", "--body", "Never deploy on a Friday.")

    turn = conversation.say("Remember the port", PROPOSE)

    assert "memory_write" in turn.first.text
    assert "memory_write" not in str(turn.first.tools)
    assert world.titles("inbox") == ["Staging uses port 6543"]
