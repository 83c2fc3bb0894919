"""The figures that users see agree with what a host's hook really sent."""

import re

import pytest

from tests.support.agent import Agent
from tests.support.world import mem, record


def stock(world, count, body):
    world.write("MEMORY.md", *(record(n, f"## Note {n}\n{n} {body}") for n in range(1, count + 1)))
    world.op("sessions.default", mode="all")


def sent_in_full(text):
    return int(re.search(r"(\d+) of \d+ in full", text)[1])


@pytest.fixture
def chinese(world):
    """28 memories that fit the budget in characters, and are far over Codex's cap in bytes."""
    stock(world, 28, "提交之前先运行全部测试" * 24)


@pytest.mark.slow
def test_a_session_reports_what_was_sent_and_names_the_hosts_cap(world, chinese):
    whole = sent_in_full(Agent(world, "codex").start())
    shown = world.op("sessions.show")
    sent = shown["sent"]
    assert whole < 14
    assert (shown["count"], sent["whole"], sent["titles"]) == (28, whole, 28 - whole)
    assert (sent["limit"], sent["host"]["cap"], sent["host"]["unit"]) == ("host", 10_000, "utf-8")
    said = world.run("session", "show").stdout
    assert f"28 selected, {whole} sent in full" in said and "Codex's cap of 10000 bytes" in said


def test_a_session_that_is_over_the_budget_names_the_budget(world):
    stock(world, 80, "word " * 40)
    whole = sent_in_full(Agent(world).start())
    sent = world.op("sessions.list")["sessions"][0]["sent"]
    assert (sent["whole"], sent["limit"], sent["host"]) == (whole, "budget", None)
    assert whole < 80


@pytest.mark.slow
def test_a_memory_counts_as_sent_only_once_it_was(world):
    stock(world, 2, "word")
    agent = Agent(world)
    agent.start()
    world.op("config.set", key="deltaBodyChars", value=20)
    world.op("add", title="Long", body="word " * 100)
    world.op("archive", ids=[mem(1)], apply=True)
    counts = {"whole": 1, "shortened": 0, "titles": 0, "limit": None, "host": None}
    assert world.op("sessions.show")["sent"] == counts
    agent.prompt()
    assert world.op("sessions.show")["sent"] == counts | {"shortened": 1}


def test_a_dry_run_counts_as_nothing_sent(world):
    stock(world, 2, "word")
    world.op("config.set", key="recallDry", value=True)
    world.op("inject", session="one", deliver=True)
    assert world.op("sessions.show")["sent"]["whole"] == 0


@pytest.mark.slow
def test_capacity_reports_each_host_in_use_and_does_not_advise_a_useless_setting(world, chinese):
    assert world.op("capacity")["hosts"] == []
    whole = sent_in_full(Agent(world, "codex").start())
    world.op("connect", host="gemini", apply=True)
    report = world.op("capacity")
    figures = {host["host"]["id"]: (host["whole"], host["limit"]) for host in report["hosts"]}
    assert figures == {"codex": (whole, "host"), "gemini": (28, None)}
    assert report["usage"] < 1 and report["hosts"][0]["usage"] > 2
    said = world.run("capacity", "--host", "codex").stdout
    assert f"{whole} of 28 memories are sent in full" in said and "maxChars" not in said


@pytest.mark.parametrize(
    ("body", "max_chars", "limit"),
    [
        ("word " * 2500, 12_000, "budget"),
        ("word " * 2500, 50_000, "host"),
        ("字" * 4000, 12_000, "host"),
    ],
    ids=["english", "large-budget", "chinese"],
)
def test_one_huge_memory_is_blamed_on_the_tighter_limit(world, body, max_chars, limit):
    stock(world, 1, body)
    world.op("config.set", key="maxChars", value=max_chars)
    assert world.op("capacity", host="codex")["limit"] == limit
    assert world.op("inject", host="codex")["stats"]["limit"] == limit
