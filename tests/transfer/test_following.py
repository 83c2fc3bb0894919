"""An imported memory follows the file that it came from."""

import pytest

from memark.api import maintenance
from memark.text.ids import digest
from tests.support.agent import Agent
from tests.support.mcp_agent import running_agent
from tests.support.world import record

PNPM = "# Shop\n\n## Packages\n\nInstall with pnpm.\n\n## Testing\n\nRun vitest.\n"
BUN = PNPM.replace("pnpm", "bun")


@pytest.fixture
def source(world):
    """Rewrites NOTES.md, whose first text has been imported and accepted."""
    world.op("config.set", key="sessionDefault", value="all")
    file = world.write(world.project / "NOTES.md", PNPM)
    world.op("import", path="NOTES.md", into="live", apply=True)
    return file


def sent(world):
    return world.op("inject")["text"]


def pending(world):
    return world.op("list", shelf="inbox")["items"]


def gone(world):
    maintenance.follow_sources(world.library)
    return sorted(item["memory"]["body"] for item in world.op("stale")["items"])


@pytest.mark.slow
def test_the_hook_alone_withholds_a_reworded_rule_and_proposes_the_change(world, source):
    agent = Agent(world)
    assert "pnpm" in agent.start()
    assert [agent.prompt(f"Prompt {number}") for number in range(3)] == [""] * 3
    source.write_text(BUN)
    update = agent.prompt("Two")
    assert "[Memory removed" in update and "bun" not in update
    [revision] = pending(world)
    world.op("accept", ids=[revision["id"]], apply=True)
    assert "Install with bun." in agent.prompt("Three")


@pytest.mark.slow
def test_the_command_line_alone_lists_the_change(world, source):
    source.write_text(BUN)
    assert [item["excerpt"] for item in world.json("list", "--in", "inbox")["items"]] == [
        "Install with bun."
    ]


@pytest.mark.slow
async def test_an_agents_search_does_not_find_the_old_text(world, source):
    source.write_text(BUN)
    async with running_agent(world) as agent:
        assert "Install" not in await agent.call("search", query="pnpm")


def test_rejecting_the_change_keeps_the_old_text_for_good(world, source):
    source.write_text(BUN)
    assert "pnpm" not in sent(world) and "vitest" in sent(world)
    world.op("reject", ids=[pending(world)[0]["id"]], apply=True)
    assert "pnpm" in sent(world)
    world.op("purge", all=True, apply=True)
    source.write_text(BUN + "\n")
    assert "pnpm" in sent(world) and pending(world) == []


def test_only_the_files_present_text_waits_as_branches_are_switched(world, source):
    for text in (BUN, BUN.replace("bun", "yarn"), PNPM, BUN, PNPM, BUN):
        source.write_text(text)
        assert ("pnpm" in sent(world)) == (text == PNPM)
        assert [item["excerpt"] in text for item in pending(world)] == [True] * (text != PNPM)


def test_a_section_whose_heading_and_body_both_changed_is_reworded_not_gone(world, source):
    source.write_text(BUN.replace("Packages\n\nInstall", "Bun packages\n\nInstall"))
    assert "pnpm" not in sent(world)
    assert (len(pending(world)), gone(world)) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PNPM.replace("\n", "\r\n").rstrip(),
        PNPM.replace("with ", "with\n"),
        PNPM.replace("# Shop", "# The web shop"),
        PNPM + "\n## New\n\nNot imported.\n",
        f"<<<<<<< HEAD\n{BUN}=======\n{PNPM}>>>>>>> other\n",
    ],
    ids=["saved differently", "wrapped", "new document title", "new section", "unfinished merge"],
)
def test_what_does_not_reword_a_section(world, source, text):
    source.write_bytes(text.encode())
    assert "pnpm" in sent(world)
    assert (pending(world), gone(world)) == ([], [])


def test_a_memory_whose_section_or_file_is_gone_stays(world, source):
    source.write_text(PNPM.partition("## Testing")[0])
    assert gone(world) == ["Run vitest."]
    source.unlink()
    assert gone(world) == ["Install with pnpm.", "Run vitest."]
    assert "pnpm" in sent(world) and "vitest" in sent(world)
    source.write_text(PNPM)
    assert gone(world) == []


def test_the_user_is_asked_only_once_about_a_section_that_is_gone(world, source):
    source.write_text(PNPM.partition("## Testing")[0])
    assert gone(world) == ["Run vitest."]
    world.op("stale.confirm", id=world.op("stale")["items"][0]["memory"]["id"])
    source.write_text(PNPM.partition("## Testing")[0] + "\n")
    assert gone(world) == [] and "vitest" in sent(world)


def test_a_file_that_changed_before_its_import_was_accepted_is_followed(world):
    file = world.write(world.project / "NOTES.md", PNPM)
    world.op("import", path="NOTES.md", apply=True)
    file.write_text(BUN)
    sent(world)
    world.op("accept", all=True, apply=True)
    assert "pnpm" not in sent(world)


def test_editing_the_source_lifts_no_guard(world, source):
    [packages] = world.op("list", text="pnpm")["items"]
    world.op("batch", ids=[packages["id"]], commands=["npm install"], guard="deny")
    source.write_text(BUN)
    assert "Packages" in sent(world) and len(pending(world)) == 1


def test_the_users_own_later_edit_is_sent(world, source):
    [packages] = world.op("list", text="pnpm")["items"]
    source.write_text(BUN)
    sent(world)
    world.op("edit", id=packages["id"], body="Install with yarn.")
    assert "yarn" in sent(world)


def test_an_import_by_the_first_release_with_its_paths_in_words_is_not_reworded(world):
    file = world.write(world.project / "ts.mdc", "---\nglobs: src/**\n---\n## Types\n\nNo any.\n")
    text = "## Types\n\nNo any.\n\nApplies to: `src/**`"
    origin = {"origin": str(file), "originKey": "Types", "originDigest": digest(text)}
    world.write("MEMORY.md", record(1, text, source="import", created="2020-01-01", **origin))
    assert "No any." in sent(world)
    assert (pending(world), gone(world)) == ([], [])
