import json
import sqlite3
import subprocess
import sys
import time

import pytest

from memark.hosts.registry import HOST_IDS
from memark.sessions.store import open_sessions
from memark.store import settings
from memark.sync.status import Status, write_status
from tests.support.agent import Agent
from tests.support.world import MEMARK, record

RULE = record(1, "## Secrets\nNever commit .env")
FACT = record(2, "## Staging port\nStaging listens on 8443 → Привет")
ON_A_FULL_DISK = """import resource
from memark.__main__ import main
from memark.store.layout import Layout
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
Layout.is_full = lambda _: True
main()"""


@pytest.fixture
def filled(world):
    world.write("MEMORY.md", RULE, FACT)
    world.op("sessions.default", mode="all")
    return world


def logged(world):
    return " ".join(entry.message for entry in world.library.layout.errors.recent())


@pytest.mark.slow
@pytest.mark.parametrize("host", HOST_IDS)
def test_a_host_gets_the_preview_at_the_start_and_then_only_what_is_new(filled, host):
    agent = Agent(filled, host)
    snapshot = filled.op("inject", host=host)["text"]
    assert "Never commit .env" in snapshot
    expected = ["", snapshot] if host in ("gemini", "copilot", "opencode") else [snapshot, ""]
    assert agent.start() == expected[0]
    assert agent.notice == ""
    assert agent.prompt("Please   move the staging\nserver to the new cluster") == expected[1]
    assert bool(agent.output) == bool(expected[1])

    filled.op("add", title="Deploys run on Tuesdays")
    preview = filled.op("inject", session=agent.session)
    assert preview["kind"] == "delta"
    if host == "cursor":  # it takes no context with a prompt, so nothing may count as sent
        assert agent.prompt() == ""
        assert filled.op("inject", session=agent.session) == preview
    else:
        assert agent.prompt() == preview["text"]
        assert filled.op("inject", session=agent.session)["text"] == ""

    [listed] = filled.op("sessions.list")["sessions"]
    assert (listed["host"], listed["title"]) == (host, "Please move the staging…")
    assert listed["project"] == filled.library.project().key
    with open_sessions(filled.library.layout) as sessions:
        assert [(call.host, call.channel) for call in sessions.calls()] == [(host, "hook")]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["startup", "clear", "compact", "something-new"])
def test_a_start_that_may_have_lost_the_context_brings_the_same_snapshot(filled, source):
    agent = Agent(filled)
    assert agent.start() == agent.start(source) != ""


@pytest.mark.slow
def test_resuming_brings_a_delta_to_a_known_session_and_a_snapshot_to_another(filled):
    agent = Agent(filled, "codex")
    assert agent.start("resume").startswith("[Memory snapshot")
    assert agent.start("resume") == ""
    filled.write("MEMORY.md", RULE, FACT.replace("8443", "9000"))
    assert agent.start("resume").startswith("[Memory update")


@pytest.mark.slow
def test_gemini_gets_memory_with_a_prompt_and_only_the_notice_at_the_start(filled):
    """It would put context from the start before the prompt, and drop both on resuming."""
    filled.write("inbox.md", record(7, "Pending one", home={}))
    agent = Agent(filled, "gemini")
    assert (agent.start(), "memark review" in agent.notice) == ("", True)
    assert "8443" in agent.prompt()
    assert agent.start("resume") == agent.prompt() == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "event", "trigger"),
    [
        ("gemini", "PreCompress", "manual"),
        ("gemini", "PreCompress", "auto"),
        ("vscode", "PreCompact", "auto"),
        ("copilot", "PreCompact", "auto"),
        ("opencode", "ContextLost", None),
    ],
)
def test_the_prompt_after_a_compaction_brings_a_snapshot(filled, host, event, trigger):
    agent = Agent(filled, host)
    snapshot = agent.start() or agent.prompt()
    assert agent.send(event, trigger=trigger) == ""
    assert agent.prompt() == snapshot


@pytest.mark.slow
def test_gemini_announcing_a_compression_on_every_turn_does_not_resend_on_every_turn(filled):
    agent, transcript = Agent(filled, "gemini"), filled.home / "chat.json"
    snapshot = agent.prompt()
    for size, expected in ((5000, ""), (120_000, snapshot), (125_000, "")):
        transcript.write_bytes(b" " * size)
        agent.send("PreCompress", trigger="auto", transcript_path=str(transcript))
        assert agent.prompt() == expected


@pytest.mark.slow
@pytest.mark.parametrize("host", ["cursor", "vscode"])
def test_a_host_that_also_runs_claude_codes_hook_is_answered_once_in_its_own_format(filled, host):
    assert "8443" in Agent(filled, host, hook="claude-code").start()
    assert Agent(filled, host).start() == ""
    assert filled.op("sessions.show")["host"] == host


@pytest.mark.slow
def test_two_hooks_at_once_send_one_snapshot(filled):
    payload = json.dumps(Agent(filled, "vscode").payload("SessionStart", source="new")).encode()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    hooks = [
        subprocess.Popen([*MEMARK, "hook", host], **pipes) for host in ("vscode", "claude-code")
    ]
    for hook in hooks:
        hook.stdin.write(payload)
        hook.stdin.close()
    assert b"".join(hook.stdout.read() for hook in hooks).count(b"Memory snapshot") == 1
    assert [hook.wait() for hook in hooks] == [0, 0]


@pytest.mark.slow
def test_a_subagent_gets_the_rules_and_takes_nothing_from_its_parent(filled):
    agent = Agent(filled)
    agent.start()
    filled.op("add", title="Always run the linter")
    rules = agent.send("SubagentStart", agent_id="a1", agent_type="Explore")
    assert "Never commit .env" in rules
    assert "Always run the linter" in rules
    assert "8443" not in rules
    assert agent.send("UserPromptSubmit", agent_id="a1", prompt="Look around") == ""
    assert "Always run the linter" in agent.prompt()
    filled.op("sessions.set", mode="none")
    assert agent.send("SubagentStart", agent_id="a2", agent_type="Explore") == ""


@pytest.mark.slow
def test_an_undecided_session_is_asked_once_and_gets_memory_only_when_chosen(world):
    world.write("MEMORY.md", RULE)
    agent = Agent(world)
    asked = agent.start()
    assert asked.count("\n") == 1
    assert "memark session set all" in asked
    assert "memark session set all" in agent.notice
    assert agent.prompt() == ""
    assert world.json("session", "set", "none")["mode"] == "none"
    assert agent.start("compact") == ""
    assert world.json("session", "set", "all")["count"] == 1
    assert "Never commit .env" in agent.prompt()


@pytest.mark.slow
def test_the_user_hears_of_a_file_that_is_gone(filled):
    (filled.root / "MEMORY.md").unlink()
    agent = Agent(filled)
    agent.start()
    assert agent.notice == "Memark: 1 file is gone or empty (memark missing)"


@pytest.mark.slow
def test_a_file_that_is_cut_off_is_not_called_gone(world):
    file = world.write("MEMORY.md", record(1, "## Never deploy on Friday unless Ops agrees"))
    world.op("config.set", values={"sessionDefault": "all"})
    world.titles()
    file.write_bytes(file.read_bytes()[:-19])
    agent = Agent(world)
    agent.start()
    assert agent.notice == "Memark: 1 file seems to be cut off (memark missing)"


@pytest.mark.slow
def test_a_logged_notice_keeps_its_command_out_of_the_message(world):
    world.write("MEMORY.md", record(1, "## Long\nYou must " + "go on " * 3000))
    world.op("config.set", values={"sessionDefault": "all"})
    Agent(world, "cursor").start()
    (logged,) = world.library.layout.errors.recent()
    assert logged.message == "1 rule does not fit in an agent's context."


@pytest.mark.slow
def test_the_user_and_not_the_model_hears_what_needs_attention(filled):
    filled.write("inbox.md", record(7, "Pending one", home={}), record(8, "Pending two", home={}))
    filled.write("MEMORY+2.md", record(9, "## Long\nYou must " + "go on " * 2000))
    filled.write("folders/notes.md", record(10, "## 不要提交密钥").encode("gbk"))
    settings.save(filled.library.layout, {"syncBackend": "git"})
    write_status(filled.library.layout, Status("error", error="refused"))
    agent = Agent(filled)
    context = agent.start()
    assert "\n" not in agent.notice
    for said in ("2 memories wait", "sync is failing", "1 rule does not fit", "1 file has a"):
        assert said in agent.notice
        assert said not in context
    assert "Pending" not in context
    agent.prompt()
    assert agent.output == {}


@pytest.mark.slow
def test_a_session_keeps_its_project_when_the_agent_changes_folder(filled):
    filled.op("add", title="The shop uses Postgres", project=True)
    agent = Agent(filled)
    assert "Postgres" in agent.start()
    agent.cwd = filled.project.parent / "elsewhere"
    agent.cwd.mkdir()
    assert agent.prompt() == ""
    assert "Postgres" not in agent.start("clear")
    without_folder = Agent(filled, "cursor", "c").send("sessionStart", workspace_roots=[])
    assert "Postgres" not in without_folder
    assert filled.op("inject", session="c", fresh=True)["text"] == without_folder


@pytest.mark.slow
def test_a_project_that_gets_a_remote_midway_still_gets_its_new_memories(filled):
    agent = Agent(filled)
    agent.start()
    filled.git("init")
    filled.git("remote", "add", "origin", "https://example.invalid/team/store.git")
    assert agent.prompt() == filled.op("inject", session=agent.session)["text"] == ""
    filled.op("add", title="The shop uses Postgres", project=True)
    assert "Postgres" in agent.prompt()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "character", "encoding", "cap"),
    [("codex", "记", "utf-8", 10_000), ("claude-code", "😀", "utf-16-le", 20_000)],
)
def test_the_hosts_cap_is_kept_in_the_hosts_unit(filled, host, character, encoding, cap):
    filled.write("MEMORY+2.md", *(record(n, f"## N{n}\n{character * 200}.") for n in range(9, 60)))
    context = Agent(filled, host).start()
    assert cap * 0.85 < len(context.encode(encoding)) <= cap
    assert context.count(character) == 200 * context.count(f"{character}.")
    assert "Never commit .env" in context


def test_odd_input_and_an_old_locale_garble_nothing(filled, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    payload = Agent(filled).payload("UserPromptSubmit", prompt="a\ud800\0b\x1b[2J", cwd="x\0y")
    done = filled.run("hook", "claude-code", input="\ufeff\ufeff" + json.dumps(payload) + "\r\n")
    assert "8443 → Привет" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert filled.op("sessions.show")["title"] == "a? b[2J"


@pytest.mark.slow
def test_a_secret_in_the_first_prompt_does_not_become_the_title(filled):
    Agent(filled).prompt("Use ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8")
    assert filled.op("sessions.show")["title"] == "Use [secret hidden]"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "given", "cause"),
    [
        ([], "{}", "Usage"),
        (["emacs"], "{}", "Usage"),
        (["codex", "--nonsense"], "{}", "Usage"),
        (["codex"], "", "not JSON"),
        (["codex"], "[" * 100_000, "not JSON"),
        (["codex"], "[1]", "not a JSON object"),
        (["codex"], '{"hook_event_name": 5}', "no event"),
        (["codex"], '{"hook_event_name": "UserPromptSubmit", "session_id": []}', "no session id"),
    ],
    ids=range(8),
)
def test_bad_input_exits_0_prints_nothing_and_is_logged(filled, arguments, given, cause):
    assert filled.run("hook", *arguments, input=given).stdout == ""
    assert cause in logged(filled)


def test_an_event_of_another_kind_is_no_error(filled):
    assert Agent(filled).send("PostToolUse") == ""
    assert logged(filled) == ""


def test_a_missing_library_is_reported_and_not_made(world):
    agent = Agent(world)
    assert agent.start() == ""
    assert "no library" in agent.notice
    assert not world.root.exists()


@pytest.mark.slow
def test_a_locked_index_gives_what_it_holds_and_the_rest_follows(filled):
    filled.library.refresh()
    agent = Agent(filled)
    with filled.library.index.writing():
        filled.write("MEMORY.md", RULE, FACT.replace("8443", "9000"))
        assert "8443" in agent.start()
    assert "Another process is indexing" in logged(filled)
    assert "9000" in agent.prompt()


@pytest.mark.slow
def test_a_cold_index_that_is_being_built_gives_nothing_and_then_a_snapshot(world):
    settings.save(world.library.layout, {"sessionDefault": "all"})
    world.write("MEMORY.md", RULE)
    agent = Agent(world)
    with world.library.index.writing():
        assert agent.start() == ""
        assert "indexing" in agent.notice
    assert "Never commit .env" in agent.prompt()


@pytest.mark.slow
def test_a_compaction_that_meets_locked_sessions_gives_a_snapshot_later(filled):
    agent = Agent(filled)
    snapshot = agent.start()
    db = sqlite3.connect(filled.root / ".state/sessions.db", isolation_level=None)
    db.execute("BEGIN IMMEDIATE")
    assert agent.start("compact") == ""
    db.close()
    assert "locked" in logged(filled)
    assert [agent.prompt(), agent.prompt()] == [snapshot, ""]


@pytest.mark.slow
def test_on_a_full_disk_memory_arrives_and_stored_choices_hold(filled, monkeypatch):
    agent, off, paused = (Agent(filled, session=name) for name in ("on", "off", "paused"))
    snapshot = agent.start()
    filled.op("sessions.set", session="off", mode="none")
    paused.start()
    filled.op("sessions.pause", sessions=["paused"])
    with monkeypatch.context() as full:
        full.setattr("tests.support.world.MEMARK", [sys.executable, "-c", ON_A_FULL_DISK])
        assert agent.start("compact") == agent.prompt() == snapshot
        assert "the disk is full" in agent.notice
        assert Agent(filled, session="new").start() == snapshot
        assert off.prompt() == paused.start("compact") == paused.notice == ""
        preview = filled.run("inject", "--session", "on")
        assert (preview.stdout, "disk is full" in preview.stderr) == (snapshot, True)
        assert "disk is full" in filled.run("session", "set", "none", expect=1).stderr
    assert [agent.prompt(), agent.prompt(), off.prompt()] == [snapshot, "", ""]


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["sessions.db", "index-*.db"])
def test_a_damaged_database_is_set_aside_and_memory_still_arrives(filled, pattern):
    agent = Agent(filled)
    snapshot = agent.start()
    filled.library.index.close()
    next((filled.root / ".state").glob(pattern)).write_bytes(b"not a database" * 100)
    assert agent.prompt() == snapshot
    assert "damaged" in logged(filled)


@pytest.mark.slow
def test_a_host_that_never_closes_stdin_is_not_waited_for(filled):
    code = "from memark.hook.main import run; run(['codex'], deadline=2)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0
    assert "took too long" in logged(filled)


@pytest.mark.slow
def test_indexing_that_outlasts_the_hook_goes_on_without_it(world):
    world.write("MEMORY.md", RULE)
    code = """import threading
from memark.hook import handler, main
handler.Index.refresh = lambda _: threading.Event().wait()
main.run(["codex"], deadline=3)"""
    payload = json.dumps(Agent(world, "codex").payload("SessionStart")).encode()
    done = subprocess.run([sys.executable, "-c", code], input=payload, capture_output=True)
    assert done.returncode == 0
    assert "still being indexed" in json.loads(done.stdout)["systemMessage"]
    given_up = time.monotonic() + 60
    while not world.library.index.count() and time.monotonic() < given_up:
        time.sleep(0.1)
    assert world.library.index.count() == 1


@pytest.mark.slow
def test_a_trial_by_doctor_leaves_no_trace(filled):
    assert "8443" in Agent(filled, session="memark-doctor-1").start()
    with open_sessions(filled.library.layout) as sessions:
        assert sessions.recent() == sessions.calls() == []


@pytest.mark.slow
def test_an_idle_prompt_imports_nothing_heavy(filled, monkeypatch):
    agent = Agent(filled)
    agent.start()
    agent.prompt()
    Agent(filled, session="other").start()  # so that the handler runs
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    assert agent.prompt() == ""
    imported = {line.rpartition("|")[2].strip() for line in agent.stderr.splitlines()}
    assert "memark.injection.delivery" in imported
    heavy = {"click", "attr", "cattrs", "markdown_it", "hashlib", "subprocess", "logging"}
    assert not imported & {*heavy, "memark.injection.render", "memark.search.engine"}
