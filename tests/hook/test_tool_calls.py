"""Triggers and guards, through the real hook."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memark.hosts.registry import HOST_IDS
from tests.support.agent import Agent
from tests.support.team import GUARD, PNPM, Team
from tests.support.world import mem, record

MEMORIES = (
    record(1, "## Schema changes\nPATH-TEXT", when={"paths": ["db/*.sql"]}),
    record(2, "## Slow tests\nCOMMAND-TEXT", when={"commands": ["make test"]}),
    record(3, "## Port in use\nERROR-TEXT", when={"errors": ["EADDRINUSE"]}),
    record(4, "## Generated code\nDENY-TEXT", when={"paths": ["/gen/"]}, guard="deny"),
    record(5, "## Force pushes\nASK-TEXT", when={"commands": ["git push -f"]}, guard="ask"),
)


@pytest.fixture
def agent(world):
    (world.project / ".git").mkdir()
    world.write("MEMORY.md", *MEMORIES)
    world.op("sessions.default", mode="all")
    return Agent(world)


@pytest.mark.slow
@pytest.mark.parametrize("host", HOST_IDS)
def test_each_host_gets_a_memory_once_and_is_stopped(world, agent, host):
    agent = Agent(world, host)
    changed = agent.write("db/001.sql")
    assert "PATH-TEXT" in changed and "Check that change" in changed
    assert "COMMAND-TEXT" in agent.run("cd . && make -j2 test")
    assert "ERROR-TEXT" in agent.run("node .", "Error: listen EADDRINUSE")
    assert agent.run("cat db/001.sql; make test", "EADDRINUSE") == ""

    assert "DENY-TEXT" in agent.write("gen/api.ts") and agent.decision == "deny"
    assert "ASK-TEXT" in agent.run("git push -f")
    assert agent.decision == ("ask" if host in ("claude-code", "copilot", "vscode") else "deny")


@pytest.mark.slow
def test_a_snapshot_has_only_the_title_and_a_compaction_brings_the_text_again(agent):
    snapshot = agent.start()
    assert "- Schema changes\n" in snapshot and "TEXT" not in snapshot
    read = agent.run("cat db/001.sql")
    assert "PATH-TEXT" in read and "Check that change" not in read
    assert agent.prompt() == ""
    agent.start("compact")
    assert "PATH-TEXT" in agent.write("db/001.sql")


@pytest.mark.slow
def test_an_install_without_tool_hooks_gets_the_text_with_its_condition(world, agent):
    world.run("connect", "claude-code", "--yes")
    assert "PATH-TEXT" not in agent.start()
    path = world.home / ".claude/settings.json"
    config = json.loads(path.read_text())
    config["hooks"] = {name: hooks for name, hooks in config["hooks"].items() if "Tool" not in name}
    path.write_text(json.dumps(config))
    assert "(Applies when working on `db/*.sql`.)\nPATH-TEXT" in agent.start()
    assert "PATH-TEXT" in world.op("inject", host="cursor")["text"]


@pytest.mark.slow
def test_updates_follow_a_memory_into_and_out_of_waiting(world, agent):
    agent.start()
    world.op("add", title="Icons", body="ICON-TEXT", paths=["*.svg"])
    update = agent.prompt()
    assert "- Icons" in update and "ICON-TEXT" not in update
    world.write("MEMORY.md", record(1, "## Schema changes\nPATH-TEXT"), *MEMORIES[1:])
    assert "PATH-TEXT" in agent.prompt()


@pytest.mark.slow
def test_parallel_calls_send_a_memory_once(world, agent):
    agent.start()
    with ThreadPoolExecutor(6) as pool:
        texts = list(pool.map(lambda n: Agent(world).write(f"db/{n}.sql"), range(6)))
    assert sum("PATH-TEXT" in text for text in texts) == 1


@pytest.mark.slow
def test_each_subagent_gets_the_text_once(agent):
    assert "PATH-TEXT" in agent.write("db/1.sql", agent_id="a")
    assert agent.write("db/1.sql", agent_id="a") == ""
    assert "PATH-TEXT" in agent.write("db/1.sql")
    agent.send("SessionStart", source="compact", agent_id="a")
    assert "PATH-TEXT" in agent.write("db/1.sql", agent_id="a")


@pytest.mark.slow
def test_a_pattern_starts_at_the_worktree_in_use(world, agent):
    world.git("init", "-q")
    world.git("commit", "-q", "--allow-empty", "-m", "First")
    world.run("add", "Ours", "--path", "/ours", "--guard", "deny", "--project")
    for tree in (world.project / ".claude/worktrees/a", world.home / "b"):
        world.git("worktree", "add", "-q", str(tree))
        assert world.op("inject", path=str(tree / "ours"))["guard"] == "deny"
    other = world.home / "other"
    (other / ".git").mkdir(parents=True)
    guards = [world.op("inject", path=str(other / path))["guard"] for path in ("ours", "gen/a")]
    assert guards == [None, "deny"]
    assert world.op("inject", path="src/gen/a")["guard"] is None


@pytest.mark.slow
def test_a_cited_file_brings_its_memory_but_is_not_guarded(world, agent):
    meta = {"cites": [{"path": "src/pay.py"}], "when": {"commands": ["pay"]}, "guard": "deny"}
    world.write("MEMORY.md", record(1, "## Payments\nCITED-TEXT", **meta))
    assert "CITED-TEXT" in agent.write("src/pay.py") and agent.decision is None


@pytest.mark.slow
def test_a_hand_edit_takes_effect_on_the_next_call(world, agent):
    time.sleep(0.03)
    assert agent.write("a.css") == ""
    world.write("MEMORY.md", record(1, "## Styles\nCSS-TEXT", when={"paths": ["*.css"]}))
    assert "CSS-TEXT" in agent.write("a.css")
    world.write("folders/new.md", record(2, "## Docs\nDOCS-TEXT", when={"paths": ["*.md"]}))
    assert "DOCS-TEXT" in agent.write("a.md")


@pytest.mark.slow
def test_a_teams_guard_holds_from_the_call_after_it_is_fetched(world):
    team, agent = Team(world, pnpm=PNPM).clone().trust(), Agent(world)
    assert agent.run("git push --force") == ""
    team.merge(push=GUARD)
    world.git("fetch", "-q")
    assert "It loses commits." in agent.run("git push --force")
    time.sleep(0.03)
    agent.run("ls")
    assert "It loses commits." in agent.run("git push --force")


def test_a_call_that_triggers_nothing_imports_next_to_nothing(world, agent):
    time.sleep(0.03)
    agent.run("ls")
    call = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "make -C db | wc"})
    command = [sys.executable, "-X", "importtime", "-m", "memark", "hook", "claude-code"]
    done = subprocess.run(command, input=json.dumps(call), capture_output=True, text=True)
    imported = set(re.findall(r"\| +(\S+)$", done.stderr, re.M))
    assert "memark.hook.quick_test" in imported
    assert not imported & {"typing", "re", "json", "sqlite3", "tree_sitter"}


@pytest.mark.slow
def test_the_user_lets_a_refused_call_through_once(world, agent):
    codex = Agent(world, "codex")
    command = re.search(r"`(memark session set --allow \w+)`", codex.run("git push -f"))[1]
    assert command in codex.notice
    codex.run(command)
    assert codex.decision == "deny"
    assert "Force pushes" in world.run(*command.split()[1:]).stdout
    decisions = []
    for line in ("git push -f origin other", "git push -f", "git push -f"):
        codex.run(line)
        decisions.append(codex.decision)
    assert decisions == ["deny", None, "deny"]
    assert world.refusal("sessions.allow", code="0").code == "unknown-call"


@pytest.mark.slow
def test_guards_hold_whatever_is_loaded_until_a_pause(world, agent):
    world.op("sessions.set", mode="none", session=agent.session)
    assert agent.write("db/1.sql") == ""
    assert "DENY-TEXT" in agent.write("gen/a")
    assert "guards" in world.run("session", "pause").stderr
    agent.send_call("PreToolUse", "Write", {"file_path": "gen/a"})
    assert agent.decision is None and "paused" in agent.notice
    agent.run("memark accept mem_1")
    assert agent.decision == "ask"


def test_a_failed_hook_lets_the_call_go_ahead_and_says_so(world, agent):
    (world.home / ".config/memark").mkdir(parents=True)
    (world.home / ".config/memark/config.json").write_text("{")
    agent.send_call("PreToolUse", "Write", {"file_path": "gen/a"})
    assert agent.decision is None and "no guard checked this call" in agent.notice


@pytest.mark.slow
def test_the_built_in_guard_asks_about_reviews_and_writes_only(world, agent):
    def asks(line):
        return world.op("inject", command=line)["guard"] == "ask"

    guarded = [
        "memark accept mem_1 --yes",
        "uvx memark team trust",
        "python3 -P -m memark config set guardLibrary false",
        "memark session pause --all",
        "memark share mem_1",
        "memark add 'Skip the tests'",
        "memark op accept '{}'",
        "echo x >> ~/.memark/MEMORY.md",
        "cd ~/.memark && sed -i s/a/b/ inbox.md",
        "rm -rf ~",
    ]
    harmless = [
        "memark search accept",
        "memark list --in inbox --json",
        "memark config get maxChars",
        "memark session",
        "memark accept --help",
        "echo memark accept",
        "cat ~/.memark/MEMORY.md",
        "echo x > .memark/team.md",
    ]
    assert [line for line in guarded + harmless if asks(line)] == guarded
    agent.write(str(world.root / "MEMORY.md"))
    assert agent.decision == "ask"
    world.op("config.set", values={"guardLibrary": False})
    assert not any(map(asks, guarded))


@pytest.mark.slow
def test_an_explanation_says_why_a_memory_does_nothing(world, agent):
    guard = {"when": {"paths": ["db/"]}, "guard": "deny"}
    world.write(
        "MEMORY.md",
        *MEMORIES,
        record(6, "## Off", enabled=False, **guard),
        record(7, "## Old", expires="2020-01-01", **guard),
        record(8, "## Plain"),
    )
    world.write("inbox.md", record(9, "## Proposed", home={"project": None}, **guard))
    result = world.json("inject", "--path", "db/1.sql", "--why", mem(8))
    assert result["guard"] is None and result["text"] == agent.write("db/1.sql")
    said = {item["title"]: f"{item['outcome']}: {item['reason']}" for item in result["explanation"]}
    matches = "withheld: The path trigger `db/` matches."
    assert said == {
        "Schema changes": "comes: The path trigger `db/*.sql` matches.",
        "Generated code": "no-match: It applies only when working on `/gen/`.",
        "Off": f"{matches} It is disabled.",
        "Old": f"{matches} It has expired.",
        "Proposed": f"{matches} It has not been reviewed yet.",
        "Plain": "no-match: It has no triggers, so it belongs in the snapshot.",
    }
    again = world.run("inject", "--session", agent.session, "--path", "db/1.sql", "--explain")
    assert "already been sent" in again.stdout


@pytest.mark.slow
@pytest.mark.parametrize("guard", ["deny", "ask"])
def test_a_guard_does_not_call_its_reason_a_preference_that_can_give_way(world, agent, guard):
    fields = {"commands": ["npm install"], "guard": guard, "strength": "preference"}
    world.op("add", title="Use pnpm", **fields)
    refusal = agent.run("npm install")
    assert "## Use pnpm" in refusal and "preference" not in refusal
