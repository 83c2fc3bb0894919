"""What happens to an existing install when a host's module subscribes to another event."""

import json
import sys

import pytest

from memark.hosts import registry
from memark.hosts.events import Subscription
from tests.support.agent import Agent

THEIR_HOOK = {"type": "command", "command": "notify-send done"}
NEWER_MEMARK = """from memark.__main__ import main
from memark.hosts.codex import HOST, Subscription
HOST.subscriptions += (Subscription("PostCompact", "compaction", optional=True),)
main()"""


@pytest.fixture(autouse=True)
def no_real_hosts(monkeypatch):
    monkeypatch.setenv("PATH", "")


def subscribe(monkeypatch, host_id, **options):
    host = registry.get(host_id)
    added = Subscription("PostCompact", "compaction", **options)
    monkeypatch.setattr(host, "subscriptions", (*type(host).subscriptions, added))


def is_connected(world, host_id):
    return {host["id"]: host["connected"] for host in world.op("hosts.list")["hosts"]}[host_id]


def entries(host_id):
    with open(registry.get(host_id).hooks_file()) as file:
        return json.load(file)["hooks"]["PostCompact"]


@pytest.mark.parametrize("optional", [True, False])
def test_only_a_required_event_makes_an_install_incomplete(world, monkeypatch, optional):
    world.op("connect", host="codex", apply=True)
    subscribe(monkeypatch, "codex", optional=optional)
    assert is_connected(world, "codex") is optional
    world.op("connect", host="codex", apply=True)
    assert is_connected(world, "codex") and len(entries("codex")) == 1


@pytest.mark.parametrize("host", ["claude-code", "cursor"])
def test_a_matcher_is_written_and_kept_up_to_date(world, monkeypatch, host):
    for matcher in ("manual", "manual|auto"):
        subscribe(monkeypatch, host, matcher=matcher)
        world.op("connect", host=host, apply=True)
        assert [entry["matcher"] for entry in entries(host)] == [matcher]
    assert world.op("connect", host=host)["changes"] == []


def test_the_matcher_of_the_users_own_hook_is_never_changed(world, monkeypatch):
    ours = {"type": "command", "command": "memark hook codex"}
    group = {"matcher": "auto", "hooks": [THEIR_HOOK, ours]}
    world.write(world.home / ".codex/hooks.json", json.dumps({"hooks": {"PostCompact": [group]}}))
    subscribe(monkeypatch, "codex", matcher="manual")
    world.op("connect", host="codex", apply=True)
    theirs, added = entries("codex")
    assert theirs == {"matcher": "auto", "hooks": [THEIR_HOOK]}
    assert added["matcher"] == "manual"


@pytest.mark.slow
@pytest.mark.parametrize("host", ["codex", "opencode"])
def test_doctor_points_out_newer_hooks_until_they_are_added(world, monkeypatch, host):
    def advice():
        report = world.op("doctor", host=host)
        assert report["ok"]
        return [item["command"] for item in report["findings"] if "PostCompact" in item["message"]]

    world.op("connect", host=host, apply=True)
    subscribe(monkeypatch, host, optional=True)
    assert advice() == [f"memark connect {host}"]
    world.op("connect", host=host, apply=True)
    assert advice() == []


@pytest.mark.slow
@pytest.mark.parametrize("is_current", [False, True])
def test_a_sessions_start_mentions_newer_hooks_once(world, monkeypatch, is_current):
    if is_current:
        subscribe(monkeypatch, "codex", optional=True)
    world.op("connect", host="codex", apply=True)
    world.op("add", title="Use pnpm")
    monkeypatch.setattr("tests.support.world.MEMARK", [sys.executable, "-c", NEWER_MEMARK])
    first, second = Agent(world, "codex", "first"), Agent(world, "codex", "second")
    assert "pnpm" in first.start() and "pnpm" in second.start()
    assert ("memark connect codex" in first.notice) is not is_current
    assert second.notice == ""
