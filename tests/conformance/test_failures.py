"""Whatever is wrong with Memark, the user can go on working."""

from tests.conformance.steps import Run
from tests.support.world import record

FACT = "The staging database listens on port 6543."


def assert_it_works(conversation, prompt):
    turn = conversation.say(prompt, Run("echo output-$((6 * 7))"))
    assert prompt in turn.first.text
    assert "output-42" in turn.results[0]
    return turn


def test_a_broken_library_or_a_failing_hook_blocks_nothing(world, conversation):
    world.run("add", "Staging", "--body", FACT)
    for file in (*world.root.glob(".state/*.db"), world.root / ".state/config.json"):
        file.write_text("Not what belongs here. " * 100)
    world.write("MEMORY.md", b"\xff\xfe<!-- memory:mem_broken -->\x00")
    assert_it_works(conversation, "The library is broken")

    conversation.remove_memark()
    assert_it_works(conversation, "The hook cannot start")


def test_disconnect_leaves_a_host_that_works_without_memark(world, conversation):
    world.write("MEMORY.md", record(1, f"## Staging\n\n{FACT}"))
    conversation.memark("disconnect", conversation.host, "--yes")

    request = assert_it_works(conversation, "Memark is gone").first

    assert FACT not in request.text
    assert "memory_write" not in str(request.body)
    assert world.op("sessions.list")["sessions"] == []
