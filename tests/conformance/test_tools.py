"""The model can reach Memark's tools."""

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
    assert "memory_write" in str(turn.first.tools), "the model should not have to search"


def test_the_hosts_own_tools_work_as_before(world, conversation):
    (world.project / "old.txt").write_text("Written earlier\n")

    turn = conversation.say(
        "Get to work",
        Write("new.txt", "Written now\n"),
        Together(Read("old.txt"), Run("cat new.txt")),
    )

    assert "Written earlier" in turn.results[1]
    assert "Written now" in turn.results[1]
