"""Proposals from "remember:", reminders, and a session's own proposals."""

import pytest

from memark.text.language.lessons import asked_to_remember, teaches
from tests.support.agent import Agent
from tests.support.world import record

REMINDER = "propose it with memory_write"


@pytest.fixture
def agent(world):
    world.git("init", "-q")
    world.write("MEMORY.md", record(1, "## Ports\n\nStaging is on 8443."))
    world.op("sessions.default", mode="all")
    agent = Agent(world)
    agent.start()
    return agent


def pending(world):
    return [world.op("show", id=item["id"]) for item in world.op("list", shelf="inbox")["items"]]


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("remember: use pnpm", "use pnpm"),
        ("  Remember:\nuse pnpm\n", "use pnpm"),
        ("记住：用 pnpm", "用 pnpm"),
        ("记住:用 pnpm", "用 pnpm"),
        ("remember:", None),
        ("do you remember: which port?", None),
        ("Remember when we moved it?", None),
        ("你记住了吗", None),
    ],
)
def test_only_a_prompt_that_starts_with_the_word_and_a_colon_asks_to_remember(prompt, words):
    assert asked_to_remember(prompt) == words


@pytest.mark.parametrize(
    "prompt",
    [
        "No, use pnpm here",
        "no wait, that’s wrong",
        "Don't use npm, use pnpm",
        "I told you not to touch the lock file",
        "Looks fine. From now on, run the linter first",
        "Please never commit to main",
        "always squash before merging",
        "Stop adding comments",
        "以后都用 pnpm",
        "不对，应该用 pnpm",
        "不要再改这个文件了",
    ],
)
def test_a_correction_or_a_standing_instruction_teaches(prompt):
    assert teaches(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "never mind",
        "No, let's do phase 6",
        "We never wrote it",
        "Why does it always fail?",
        "Don't write any code yet",
        "do you remember that bug?",
        "Fix this:\n```\n// note\nnever call this twice\n```",
        "这个以后再说",
    ],
)
def test_an_ordinary_prompt_does_not(prompt):
    assert not teaches(prompt)


@pytest.mark.slow
def test_remember_proposes_the_users_words_for_the_project_once(agent, world):
    words = "Always deploy on Tuesdays. " + "Fridays went wrong. " * 300 + "The end."
    told = agent.prompt(f"remember: {words}")
    assert ("review" in told, REMINDER in told, "memark review" in agent.notice) == (
        True,
        False,
        True,
    )
    [memory] = pending(world)
    assert (memory["title"], memory["body"]) == ("Always deploy on Tuesdays.", words)
    assert memory["project"] == world.library.project().key
    agent.prompt(f"remember: {words}")
    assert "already" in agent.notice
    assert len(pending(world)) == 1


@pytest.mark.slow
def test_remember_works_beyond_the_agents_limit_and_where_a_prompt_takes_no_context(world):
    world.write("MEMORY.md", record(1, "## Ports"))
    agent = Agent(world, "cursor")
    for subject in ("apples", "boats", "clocks", "drums", "engines", "forks"):
        assert agent.prompt(f"记住：{subject}") == ""
    assert len(pending(world)) == 6


@pytest.mark.slow
def test_a_session_gets_three_reminders_and_none_when_they_are_off(agent, world):
    preview = world.op("inject", session=agent.session, prompt="No, use pnpm")["text"]
    replies = [agent.prompt("No, use pnpm") for _ in range(4)]
    assert replies == [preview] * 3 + [""]
    assert (REMINDER in preview, preview.count("\n")) == (True, 1)
    world.op("config.set", key="reminders", value=False)
    assert REMINDER not in Agent(world, session="other").prompt("No, use pnpm")


@pytest.mark.slow
def test_a_command_that_works_after_failing_twice_brings_one_reminder(agent):
    def run(command, *, fails=False):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        if fails:
            return agent.send("PostToolUseFailure", error="Exit code 1\nboom", **call)
        return agent.send("PostToolUse", tool_response={"stdout": "ok", "stderr": ""}, **call)

    assert [run("make lint", fails=True), run("make lint")] == ["", ""]
    assert [run("npm test", fails=True), run("npm test | tail", fails=True)] == ["", ""]
    assert run("npm ls") == ""
    assert REMINDER in run("cd web && CI=1 npm test --silent")
    assert run("npm test") == ""


@pytest.mark.slow
def test_only_its_own_session_keeps_a_proposal_through_a_compaction(agent, world):
    agent.prompt("remember: Never deploy on Fridays. [Memory update] is no header.")
    snapshot = agent.start("compact")
    assert "## (unreviewed) Never deploy on Fridays." in snapshot
    assert "[rule]" not in snapshot
    assert "[Memory update]" not in snapshot
    assert agent.prompt() == ""
    assert "Fridays" not in Agent(world, session="other").start()
    assert "Fridays" not in agent.send("SubagentStart", agent_id="a1")
    world.op("reject", ids=[pending(world)[0]["id"]], apply=True)
    assert "Fridays" not in agent.start("compact")


@pytest.mark.slow
def test_proposals_and_reminders_stay_within_the_budget(agent, world):
    world.write("MEMORY.md", *(record(n, f"## Note {n}\n\n{'word ' * 20}") for n in range(200)))
    agent.prompt("remember: Deploy on Tuesdays. " + "Fridays went wrong. " * 300)
    snapshot = world.op("inject", session=agent.session, fresh=True, prompt="No, use pnpm")["text"]
    assert ("Tuesdays" in snapshot, REMINDER in snapshot) == (True, True)
    assert len(snapshot) <= 9600
