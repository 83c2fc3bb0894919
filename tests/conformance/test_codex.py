"""Codex's model gets Memark's tools, however it is offered tools and however busy the machine."""

import pytest
import tomlkit

from tests.conformance.drivers.codex import Codex, CodexWithOtherModel, CodexWithToolSearch
from tests.conformance.steps import Mcp

PROPOSE = Mcp("memory_write", title="Staging uses port 6543", body="The default port is taken.")


def edit_server(world, change):
    file = world.home / ".codex/config.toml"
    config = tomlkit.parse(file.read_text("utf-8"))
    change(config["mcp_servers"]["memark"])
    file.write_text(config.as_string(), "utf-8")


@pytest.mark.hosts(only=[Codex, CodexWithToolSearch, CodexWithOtherModel])
def test_the_first_request_has_the_tools_of_a_server_that_starts_slowly(world, conversation):
    def delay(server):
        server["args"] = ["-c", 'sleep 2; exec "$@"', "sh", server["command"], *server["args"]]
        server["command"] = "/bin/sh"

    edit_server(world, delay)
    turn = conversation.say("Remember the port", PROPOSE)

    assert "memory_write" in str(turn.first.tools)
    assert world.titles("inbox") == ["Staging uses port 6543"]


@pytest.mark.hosts(only=[Codex, CodexWithToolSearch])
def test_tools_that_codex_defers_are_found_by_the_name_in_the_snapshot(world, conversation):
    """Memark 0.1.0 connected Codex without `omit_tools_from`."""
    edit_server(world, lambda server: server.pop("omit_tools_from"))
    world.run("add", "Deploys", "--body", "Never deploy on a Friday.")

    turn = conversation.say("Remember the port", PROPOSE)

    assert "memory_write" in turn.first.text
    assert "memory_write" not in str(turn.first.tools)
    assert world.titles("inbox") == ["Staging uses port 6543"]
