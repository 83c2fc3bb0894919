"""Updates, and the memories that a prompt brings."""

import pytest

from memark.injection import stale_paths
from memark.injection import update as deltas
from memark.injection.delivery import Request, deliver
from memark.sessions.store import open_sessions
from memark.store import settings
from tests.support.world import mem, record

FILLER = [record(n, f"## Filler{n}\n{'x' * 200}", created="2025-06-01") for n in range(100, 120)]
PORT = "## Staging port\nIt listens on 8443."


class Conversation:
    def __init__(self, world):
        self.world = world
        world.write("MEMORY+2.md", *FILLER)
        self.configure(sessionDefault="all")

    def configure(self, **values):
        settings.save(self.world.library.layout, values)

    def turn(self, *records, prompt=""):
        """Replace the memories, if any are given, and deliver. The preview must agree."""
        if records:
            self.world.write("MEMORY.md", *records)
        preview = self.world.op("inject", session="s", prompt=prompt)
        self.last = self.world.op("inject", session="s", prompt=prompt, deliver=True)
        assert self.last == preview
        return self.last["text"]

    @property
    def kind(self):
        return self.last["kind"]


@pytest.fixture
def talk(world):
    return Conversation(world)


@pytest.fixture
def crowded(talk):
    """A session whose snapshot had no room for the oldest memories."""
    talk.world.write(
        "MEMORY+3.md",
        *(record(n, f"## Other{n}\n{'y' * 200}", created="2025-05-01") for n in range(200, 600)),
    )
    talk.turn(
        record(1, "## Kafka retention\nThe orders topic keeps seven days.", created="2020-01-01"),
        record(2, "## 发票导出\n财务每月五号导出发票。", created="2020-01-01"),
        record(3, "## Grafana login\nThrough the VPN.", created="2020-01-01", enabled=False),
    )
    assert "Kafka" not in talk.last["text"]
    return talk


def test_after_the_snapshot_only_changes_are_sent_and_the_saving_is_reported(talk, world):
    snapshot = talk.turn(record(1, PORT))
    assert (talk.turn(), talk.last["silence"]) == ("", "unchanged")
    update = talk.turn(record(1, PORT.replace("8443", "9000")), record(2, "Deploys are on Tuesday"))
    assert update.startswith(f"[Memory update #{talk.last['marker']}]")
    assert (
        update.index("added")
        < update.index("Tuesday")
        < update.index("changed]")
        < update.index("9000")
    )
    assert "Filler" not in update
    last = world.op("sessions.show")["last"]
    assert (last["kind"], last["chars"]) == ("delta", len(update))
    assert last["saving"] == round(1 - len(update) / len(snapshot), 3) > 0.9
    assert talk.turn() == ""


@pytest.mark.parametrize("way", ["disabled", "deleted", "deselected"])
def test_a_removal_is_always_reported(talk, world, way):
    talk.turn(record(1, PORT), record(2, "Stays"))
    if way == "deselected":
        world.op("sessions.set", mode="custom", memories=[mem(2), *map(mem, range(100, 120))])
    else:
        disabled = [record(1, PORT, enabled=False)] if way == "disabled" else []
        world.write("MEMORY.md", *disabled, record(2, "Stays"))
    assert "no longer apply.\n- Staging port (" in talk.turn()
    assert "8443" not in talk.last["text"]


@pytest.mark.parametrize(
    ("meta", "said"),
    [
        ({"strength": "rule"}, "now a rule"),
        ({"pinned": True}, "now pinned"),
        ({"tags": ["ops"]}, "tags: ops): new tags or folder"),
    ],
)
def test_a_change_beside_the_text_is_only_stated(talk, meta, said):
    talk.turn(record(1, PORT))
    update = talk.turn(record(1, PORT, **meta))
    assert said in update
    assert "8443" not in update


def test_a_change_that_a_model_would_not_see_sends_nothing(talk):
    talk.turn(record(1, PORT), record(2, "Second"))
    assert talk.turn(record(2, "Second"), record(1, PORT, dismissed=["duplicate"])) == ""


def test_a_long_fact_is_shortened_and_comes_whole_once_it_is_a_rule(talk):
    talk.turn()
    long = "## Long\n" + "z" * 3000
    assert f"\n{'z' * 400}… (2600 more characters: memory_read {mem(1)})" in talk.turn(
        record(1, long)
    )
    assert "z" * 3000 in talk.turn(record(1, long, strength="rule"))
    assert talk.kind == "delta"


def test_a_rule_past_its_limit_must_not_be_followed_unread(talk):
    talk.configure(language="zh")
    talk.turn()
    update = talk.turn(record(1, "## 规则\n" + "字" * 4100, strength="rule"))
    assert update.startswith("〔记忆更新 #")
    assert "字" * 4000 + "…（还有 100 字没展开，没读到全文之前不要照它执行" in update


def test_a_new_warning_is_sent_and_so_is_its_end(talk, world):
    talk.turn(record(1, "## Entry point\nSee `src/old.py`."))
    (world.project / "src").mkdir()
    (world.project / "src/new.py").touch()
    index = world.library.index
    stale_paths.store(
        index.layout, {index.get(mem(1)): [stale_paths.StalePath("src/old.py", "src/new.py")]}
    )
    assert "[Stale path: src/old.py is now src/new.py]" in talk.turn()
    stale_paths.store(index.layout, {})
    assert "its warning no longer applies" in talk.turn()


def test_a_memory_that_supersedes_one_that_was_sent_says_so(talk):
    older = record(1, PORT, created="2025-01-01")
    talk.turn(older)
    update = talk.turn(older, record(2, "## Staging port now\nIt is 9000.", created="2025-07-01"))
    assert '"Staging port now" holds]' in update


def test_a_large_update_gives_way_to_a_snapshot(talk):
    talk.turn()
    talk.turn(*(record(n, f"## New{n}\n{'z' * 300}") for n in range(1, 9)))
    assert talk.kind == "full"


def test_a_long_chain_of_updates_ends_in_a_snapshot(talk, monkeypatch):
    monkeypatch.setattr(deltas, "MAX_UPDATES", 2)
    kinds = [talk.turn(record(1, f"Version {n}")) and talk.kind for n in range(5)]
    assert kinds == ["full", "delta", "delta", "full", "delta"]


@pytest.mark.parametrize("change", [{"maxChars": 5000}, {"language": "zh"}])
def test_new_settings_bring_a_snapshot(talk, change):
    talk.turn()
    talk.configure(**change)
    assert talk.turn()
    assert talk.kind == "full"


def test_a_dry_run_logs_what_it_would_send(talk, world):
    talk.configure(recallDry=True)
    assert "Filler" in world.op("inject", session="s")["text"]
    assert world.op("inject", session="s", deliver=True)["text"] == ""
    assert "(full) were not sent" in world.library.layout.errors.recent()[0].message
    assert world.op("sessions.show")["last"]["dry"]
    talk.configure(recallDry=False)
    assert "Filler" in talk.turn()


def test_a_marker_finds_the_sent_state_under_any_session_id(talk, world):
    talk.configure(sessionDefault="ask")
    world.op("sessions.set", mode="all", session="s")
    talk.turn()
    world.op("add", title="Deploys are on Tuesday")
    library = world.library

    def context(seen):
        with open_sessions(library.layout) as sessions:
            sessions.record("server", cwd=library.cwd, project=library.project().key)
            request = Request("server", library.project().key, seen=seen)
            return deliver(library.index, sessions, library.settings(), request)

    update = context(f"#{talk.last['marker']}")
    assert (update.kind, "Tuesday" in update.text) == ("delta", True)
    assert context(update.marker).silence == "unchanged"
    assert "Tuesday" in talk.turn()
    world.op("sessions.pause", sessions=["s"])
    assert context(update.marker).silence == context(update.marker).silence == "paused"
    world.op("sessions.set", mode="all", session="server")
    assert context("1").kind == context("").kind == "full"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("How long is the Kafka retention for orders?", "seven days"),
        ("发票导出是哪天？", "每月五号"),
    ],
)
def test_a_prompt_brings_what_matches_it_once(crowded, prompt, found):
    brought = crowded.turn(prompt=prompt)
    assert (crowded.kind, found in brought) == ("matches", True)
    assert len(brought) < 300
    assert crowded.turn(prompt=prompt) == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    "prompt", ["Thanks, go ahead", "Grafana login", "* AND NEAR(", "好的，继续"]
)
def test_a_prompt_that_matches_nothing_selected_brings_nothing(crowded, prompt):
    assert crowded.turn(prompt=prompt) == ""


def test_matches_keep_to_their_own_budget(crowded):
    for allowance in (0, 100):
        crowded.configure(promptChars=allowance)
        assert crowded.turn(prompt="Kafka retention") == ""


@pytest.mark.slow
def test_a_match_is_kept_current_like_the_rest(crowded):
    crowded.turn(prompt="Kafka retention")
    assert "- Kafka retention (" in crowded.turn(
        record(2, "## 发票导出\n财务每月五号导出发票。", created="2020-01-01")
    )


@pytest.mark.slow
def test_a_snapshot_makes_room_for_the_prompts_matches(crowded, world):
    shown = world.json("inject", "--all", "--prompt", "Kafka retention")["text"]
    assert "seven days" in shown
    assert len(shown) <= 9600
    assert world.op("inject", prompt="Thanks") == world.op("inject")


@pytest.mark.slow
def test_in_a_crowded_library_a_new_memory_arrives_and_the_unsent_ones_do_not(crowded, world):
    world.op("add", title="Deploys are on Tuesday")
    update = crowded.turn()
    assert (crowded.kind, update.count("\n## ")) == ("delta", 1)
