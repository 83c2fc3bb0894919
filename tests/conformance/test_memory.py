"""The user's memory reaches the model once, and stays current, through a whole conversation."""

import re

import pytest

from tests.conformance.steps import Meanwhile, Run, Subagent
from tests.support.world import record

RULE = "Never deploy on a Friday."
FACT = "The staging database listens on port 6543."
NEWS = "Invoices are numbered from 7000."
ADD_NEWS = ("add", "Invoice numbers", "--body", NEWS)


@pytest.fixture
def memories(world):
    world.write("MEMORY.md", record(1, f"## Deploys\n\n{RULE}"), record(2, f"## Staging\n\n{FACT}"))


def counts(request, *texts):
    return [request.text.count(text) for text in texts]


@pytest.mark.parametrize(
    ("language", "filler"),
    [("en", "is kept in a cool and dry place. "), ("zh", "存放在阴凉干燥的地方，避免阳光直射。")],
    ids=["en", "zh"],
)
def test_the_largest_snapshot_arrives_whole_and_once(world, conversation, language, filler):
    world.op("config.set", values={"language": language, "maxChars": 40_000, "injectRatio": 1})
    notes = (record(n, f"## Crate {n}\n\nLot-{n} {filler * 12}") for n in range(1, 201))
    world.write("MEMORY.md", *notes)
    preview = world.op("inject", all=True, host=conversation.host)["text"]
    assert 0 < preview.count("Lot-") < 200, "the budget must be what limits the snapshot"

    received = conversation.say("Hello").first.text

    def without_marker(text):
        return re.sub(r"#\d+", "#", text)

    assert without_marker(received).count(without_marker(preview).strip()) == 1
    assert received.count("Lot-") == preview.count("Lot-")


def test_memory_survives_resuming_and_compaction(world, conversation, memories):
    words, output = "My own first words", "output-42"
    turn = conversation.say(words, Run("echo output-$((6 * 7))"))
    for request in turn.requests:
        assert counts(request, words, RULE, FACT) == [1, 1, 1]

    world.run(*ADD_NEWS)
    resumed = conversation.say("Carry on").first
    assert counts(resumed, words, RULE, FACT, NEWS, "[Memory update") == [1, 1, 1, 1, 1]
    assert output in resumed.text

    conversation.compact()
    compacted = conversation.say("And now?").first
    assert output not in compacted.text, "the host did not compact"
    assert counts(compacted, RULE, FACT) == [1, 1]
    # A host may keep the latest messages, and the earlier update with them.
    assert compacted.text.rpartition("[Memory snapshot")[2].count(NEWS) == 1


def test_a_subagent_gets_the_rules_and_leaves_the_update_to_its_parent(conversation, memories):
    turn = conversation.say("Delegate it", Meanwhile(*ADD_NEWS), Subagent("Count the crates"))
    (subagent,) = turn.subagents
    rules = 1 if "subagent-rules" in conversation.driver.features else 0
    assert counts(subagent.first, RULE, FACT, NEWS) == [rules, 0, 0]

    assert counts(conversation.say("Carry on").first, RULE, FACT, NEWS) == [1, 1, 1]
