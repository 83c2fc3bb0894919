"""The configs that each release's `memark connect` wrote."""

import sys

import pytest

from memark.connect.installation import Installation
from memark.hosts import registry
from tests.support.world import FIXTURES

SAMPLES = sorted(path for path in FIXTURES.glob("hosts-*/*") if path.is_dir())


def configs(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if ".memark" not in str(path.relative_to(folder))]


@pytest.fixture(params=SAMPLES, ids=lambda path: f"{path.parent.name}-{path.name}")
def sample(request, world):
    for file in configs(request.param):
        data = file.read_bytes().replace(b"/opt/memark/bin/python", sys.executable.encode())
        world.write(world.home / file.relative_to(request.param), data)
    return request.param


def test_it_counts_as_connected_and_connecting_again_adds_what_is_new(world, sample):
    host = registry.get(sample.name)
    (status,) = (row for row in world.op("hosts.list")["hosts"] if row["id"] == host.id)
    assert status["connected"]
    assert Installation(host).newer_events() or sample.parent.name != "hosts-0.1"
    world.op("connect", host=host.id, apply=True)
    events = [hook.event for hook in Installation(host).hooks.installed()]
    assert sorted(events) == sorted(event.name for event in host.subscriptions)


def test_disconnecting_removes_all_of_it(world, sample):
    world.op("disconnect", host=sample.name, apply=True)
    assert [file for file in configs(world.home) if b"memark" in file.read_bytes()] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "sample",
    sorted(FIXTURES.glob("hosts-*/claude-code")),
    indirect=True,
    ids=lambda p: p.parent.name,
)
def test_its_commands_still_bring_memory(world, sample):
    world.op("add", title="Install with pnpm")
    world.op("sessions.default", mode="all")
    report = world.op("doctor", host=sample.name)
    (trial,) = report["hosts"]
    assert report["ok"] and "Install with pnpm" in trial["context"]
    assert "memory_search" in trial["tools"]
