"""Exported team memory reaches the model once: from the host's own files, or else from Memark."""

import pytest

from tests.conformance.drivers.claude_code import ClaudeCode
from tests.conformance.drivers.codex import Codex
from tests.conformance.drivers.copilot import Copilot
from tests.conformance.steps import Read, Write

FACT = "Staging listens on port 6543."
RULE = "Change the schema and run the generator."


@pytest.fixture
def export(world, conversation):
    def export(**options):
        fact = world.op("add", title="Staging", body=FACT, project=True)
        rule = world.op("add", title="Generated code", body=RULE, project=True, paths=["gen/"])
        world.op("share", ids=[fact["id"], rule["id"]], apply=True)
        world.op("team.trust", apply=True)
        world.op("team.export", apply=True, **options)
        world.write(world.project / "gen/api.txt", "Generated\n")

    return export


@pytest.mark.hosts(only=[ClaudeCode, Codex])
def test_the_block_in_agents_md_is_not_sent_again(export, conversation):
    export()
    received = conversation.say("Hello", Read("gen/api.txt")).after[0].text
    assert (received.count(FACT), received.count(RULE)) == (1, 1)


@pytest.mark.hosts(only=[ClaudeCode, Copilot])
def test_a_path_rule_that_the_host_loads_is_not_sent_again(export, conversation):
    export(rules=[conversation.host])
    turn = conversation.say("Hello", Read("gen/api.txt"), Write("gen/new.txt", "New\n"))
    assert [request.text.count(RULE) for request in (turn.first, *turn.after)] == [0, 1, 1]


@pytest.mark.hosts(only=[ClaudeCode, Copilot])
def test_a_path_rule_arrives_once_after_a_prompt_and_a_change_in_a_subfolder(
    world, export, conversation
):
    export(rules=["claude-code"])
    conversation.driver.cwd = world.project / "gen"
    turn = conversation.say("Look at gen/api.txt", Write("new.txt"), Read("api.txt"))
    assert "memark-generated-code" in turn.after[0].text
    assert turn.last.text.count(RULE) == 1
