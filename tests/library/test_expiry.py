import time

import pytest

from memark.library.agent import reads, writes
from memark.library.agent.writes import Conversation
from memark.messages import MemarkError
from memark.text import dates
from tests.support.agent import Agent
from tests.support.world import mem, record

TALK = Conversation("0123456789abcdef", host="Codex")
DAY = 86400


def expiry_of(world, key):
    return world.op("show", id=key)["expires"]


@pytest.mark.parametrize(
    ("span", "days"), [("12h", 0.5), ("30d", 30), (" 2 Weeks", 14), ("3mo", 90), ("1y", 365)]
)
def test_a_span_counts_from_now(world, span, days):
    key = world.op("add", title="Freeze", expires=span)["id"]
    assert dates.seconds(expiry_of(world, key)) == pytest.approx(time.time() + days * DAY, abs=600)


@pytest.mark.parametrize(
    "given", ["soon", "30", "3m", "-1d", "2027-02-30", "01/02/2027", "999999y", "0001-01-01T00:00"]
)
def test_an_unreadable_expiry_is_refused(world, given):
    assert world.refusal("add", title="Freeze", expires=given).code == "bad-expiry"
    assert world.titles() == []


def test_an_expired_memory_reaches_no_model_until_it_is_renewed(world):
    world.write(
        "MEMORY.md",
        record(1, "## Freeze\nNo okapi releases.", expires="2020-01-01"),
        record(2, "## Embargo\nNo okapi news.", expires="2999-01-01"),
    )
    text = world.op("inject")["text"]
    assert "Embargo" in text and "Freeze" not in text
    assert [hit.entry.id for hit in reads.find(world.library, "okapi", 5)] == [mem(2)]
    with pytest.raises(MemarkError):
        reads.read(world.library, mem(1))
    assert [item["id"] for item in world.op("list", expired=True)["items"]] == [mem(1)]
    world.op("batch", ids=[mem(1)], expires="never")
    assert "Freeze" in world.op("inject")["text"]
    assert "expires" not in world.read("MEMORY.md").split(mem(2))[0]


def test_a_running_session_is_told_at_the_moment_of_expiry(world, monkeypatch):
    def turn(later):
        monkeypatch.setattr(time, "time", lambda: start + later)
        return world.op("inject", session="s", deliver=True)["text"]

    start = time.time()
    world.op("config.set", key="sessionDefault", value="all")
    world.write("MEMORY.md", record(1, "## Freeze", expires=dates.timestamp(start + 100)))
    assert "Freeze" in turn(0)
    assert turn(50) == ""
    assert "[Memory removed" in (update := turn(101)) and "Freeze" in update
    assert turn(200) == ""


@pytest.mark.slow
def test_the_command_line_sets_and_shows_it_and_the_hook_obeys(world):
    world.op("config.set", key="sessionDefault", value="all")
    key = world.json("add", "Freeze", "--expires", "2999-01-31")["id"]
    assert "Expires: 2999-01-31" in world.run("show", key).stdout
    world.run("set", key, "--expires", "2020-01-31")
    assert "Freeze" not in Agent(world).start()


def test_a_revision_changes_the_expiry_only_if_it_gives_one(world):
    def accepted(body, expires):
        proposal = writes.revise(world.library, TALK, mem(1), body, expires=expires).id
        diff = world.op("accept", ids=[proposal], apply=True)["changes"][0]["diff"]
        return expiry_of(world, mem(1)), "Expires" in diff

    world.write("MEMORY.md", record(1, "## Freeze\n\nNo releases.", expires="2998-01-01"))
    assert accepted("No deploys.", None)[0] == "2998-01-01"
    assert accepted(None, "2999-01-01") == ("2999-01-01", True)
    assert accepted(None, "never") == (None, True)


def test_a_model_that_gives_a_past_expiry_is_told_the_date(world):
    with pytest.raises(MemarkError, match=dates.timestamp()[:4]):
        writes.write(world.library, TALK, "Freeze", "No releases.", expires="2020-01-01")


def test_a_merged_memory_lasts_as_long_as_its_longest_part(world):
    world.write(
        "MEMORY.md",
        record(1, "## One", expires="2998-01-01"),
        record(2, "## Two", expires="2999-01-01"),
    )
    merged = world.op("merge", ids=[mem(1), mem(2)], apply=True)
    assert expiry_of(world, merged["id"]) == "2999-01-01"
    assert merged["warnings"] == [
        '"One" has the expiry 2998-01-01, but the merged memory is sent for longer.'
    ]


def test_an_expired_memory_is_listed_for_review_and_confirming_renews_it(world):
    world.write("MEMORY.md", record(1, "## Freeze", expires="2020-01-01"))
    [item] = world.op("stale")["items"]
    assert [reason["kind"] for reason in item["reasons"]] == ["expired"]
    assert world.op("health")["memories"][0]["issues"][0]["code"] == "expired"
    world.op("stale.confirm", id=mem(1), version=item["version"])
    assert "Freeze" in world.op("inject")["text"]


@pytest.mark.parametrize("written", ["30d", "next week", 20270131])
def test_an_unreadable_expiry_in_a_file_is_reported_and_has_no_effect(world, written):
    world.write("MEMORY.md", record(1, "## Freeze", expires=written))
    [problem] = world.op("check")["files"][0]["problems"]
    assert (problem["code"], problem["line"]) == ("bad-expiry", 2)
    assert "Freeze" in world.op("inject")["text"]
    world.op("batch", ids=[mem(1)], expires="never")
    assert world.op("check")["files"][0]["problems"] == []


def test_an_expired_guard_stops_nothing(world):
    def tried():
        return world.op("inject", command="git push")["text"]

    key = world.op("add", title="Freeze", commands=["git push"], guard="deny")["id"]
    assert "Freeze" in tried()
    world.op("batch", ids=[key], expires="2020-01-01")
    assert tried() == ""
