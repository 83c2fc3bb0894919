"""Memories arrive with the tool calls that they are about, and guards stop calls."""

import re

from tests.conformance.steps import Read, Run, Subagent, Together, Write
from tests.support.world import record

MEMORIES = (
    record(1, "## Schema changes\n\nPATH-TEXT", when={"paths": ["*.sql"]}),
    record(2, "## Counting\n\nCOMMAND-TEXT", when={"commands": ["wc -l"]}),
    record(3, "## Port in use\n\nERROR-TEXT", when={"errors": ["EADDRINUSE"]}),
    record(4, "## Lock files\n\nFILE-REASON", when={"paths": ["*.lock"]}, guard="deny"),
    record(5, "## No folders\n\nCOMMAND-REASON", when={"commands": ["mkdir"]}, guard="deny"),
    record(6, "## Markers\n\nASK-REASON", when={"commands": ["touch"]}, guard="ask"),
    record(7, "## Notes\n\nREAD-TEXT", when={"paths": ["notes.txt"]}),
)
FAILING = Run("printf 'listen EADDR%s\\n' INUSE >&2; exit 1")


def test_triggers_bring_each_memory_once_and_guards_stop_calls(world, conversation):
    world.write("MEMORY.md", *MEMORIES)
    (world.project / "notes.txt").write_text("Some notes.\n")

    turn = conversation.say(
        "Go on",
        Together(Write("a.sql"), Write("b.sql")),
        Run("cat a.sql | wc -l"),
        FAILING,
        Read("notes.txt"),
        Run(f"wc -l b.sql; {FAILING.command}"),
        Write("yarn.lock"),
        Run("true && mkdir made"),
        Run("touch asked"),
        Subagent("Do the side job", Run("wc -l a.sql")),
    )

    assert "Schema changes" in turn.first.text and "-TEXT" not in turn.first.text
    for step, text in enumerate(("PATH-TEXT", "COMMAND-TEXT", "ERROR-TEXT", "READ-TEXT")):
        counts = [request.text.count(text) for request in turn.after[:5]]
        assert counts == [0] * step + [1] * (5 - step), text
    assert turn.subagents[0].last.text.count("COMMAND-TEXT") == 1
    for step, reason in ((5, "FILE-REASON"), (6, "COMMAND-REASON"), (7, "ASK-REASON")):
        assert reason in turn.results[step]
    made = {"a.sql", "yarn.lock", "made", "asked"} & {path.name for path in world.project.iterdir()}
    assert made == {"a.sql"}

    conversation.memark(
        "session", "set", "--allow", re.findall(r"--allow (\w+)", turn.results[7])[0]
    )
    conversation.say("You may", Run("touch asked"))
    assert (world.project / "asked").exists()
