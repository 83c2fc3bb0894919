import pytest

from tests.support.team import PNPM, Team

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def only_claude_code(world, monkeypatch):
    """No host that this machine has may be found on the PATH."""
    monkeypatch.setattr("memark.connect.installation.programs.find", lambda name: None)
    (world.home / ".claude").mkdir()
    (world.home / ".claude/CLAUDE.md").write_text("## Be brief\n\nAnswer in a few lines.\n")


def names(items, key):
    return sorted(item[key].replace("\\", "/").rpartition("/")[2] for item in items)


def test_setup_imports_what_no_connected_host_loads_from_the_repository(world):
    world.git("init", "-q")
    (world.project / "CLAUDE.md").write_text("## Build\n\nRun make all before a commit.\n")
    (world.project / ".cursorrules").write_text("## Style\n\nIndent with two spaces.\n")

    plan = world.op("setup")
    assert plan["connection"]["hosts"] == ["claude-code"]
    assert names(plan["imports"], "path") == [".cursorrules", "CLAUDE.md"]
    [left] = plan["leftAlone"]
    assert left["name"] == str(world.project / "CLAUDE.md") and "Claude Code" in left["reason"]
    assert world.titles("inbox") == [] and not (world.home / ".claude/settings.json").exists()

    assert world.op("setup", apply=True)["changed"]
    assert (world.titles(), sorted(world.titles("inbox"))) == ([], ["Be brief", "Style"])
    assert not world.op("setup", apply=True)["changed"]
    assert len(world.titles("inbox")) == 2


def test_one_broken_config_does_not_stop_the_other_hosts(world):
    (world.home / ".gemini").mkdir()
    (world.home / ".gemini/settings.json").write_text("{ broken")
    result = world.op("setup", apply=True)
    assert result["connection"]["hosts"] == ["claude-code"]
    assert [item["name"] for item in result["leftAlone"]] == ["Gemini CLI"]
    assert (world.home / ".gemini/settings.json").read_text() == "{ broken"


def test_the_command_ends_with_what_the_agent_is_told_and_trusts_no_team(world):
    Team(world, pnpm=PNPM).clone()
    world.op("add", title="Deploy on Tuesdays")
    assert "dry run" in world.run("setup").stdout
    assert world.titles("inbox") == []

    said = world.run("setup", "--yes").stdout
    assert "Claude Code will now be told" in said and "Deploy on Tuesdays" in said
    assert "Install with pnpm" not in said and "memark team trust" in said
    assert said.endswith("Next, run: memark review\n")


def test_status_names_the_next_command_until_nothing_is_left(world):
    assert world.op("status")["next"] == "memark setup"
    world.op("setup", apply=True)
    state = world.op("status")
    assert (state["inbox"], state["next"]) == (1, "memark review")
    pending = world.op("list", shelf="inbox")["items"]
    world.op("accept", ids=[item["id"] for item in pending], apply=True)
    world.op("add", title="Deploy on Tuesdays")
    world.op("add", title="Never force a push", commands=["git push --force"])
    assert world.op("status")["next"] is None
    said = world.run("status").stdout
    assert "Claude Code: a session here gets 1 memory." in said and "Sync is off." in said
    assert "1 more arrives when its trigger fires." in said


def test_status_does_not_lead_back_to_setup_when_there_is_no_agent_to_connect(world):
    (world.home / ".claude").rename(world.home / "old")
    world.op("import", paths=[str(world.home / "old/CLAUDE.md")], apply=True)
    assert world.op("status")["next"] == "memark review"
