"""Triggers and guards reach other devices, also by way of one that runs release 0.1."""

import json
import shutil
import time

import pytest

from tests.support.world import FIXTURES, KEY, mem
from tests.sync.machine import converge

RELEASED = FIXTURES / "triggers-0.1"
WHEN = {"paths": ["**/generated/**"], "commands": ["npm install"], "errors": ["ERESOLVE"]}


def triggers(machine, key):
    return machine.show(key)["when"], machine.show(key)["guard"]


@pytest.mark.slow
def test_triggers_sync_beside_an_edit_of_the_text_and_so_does_their_removal(a, b):
    key = a.add("Use pnpm")
    converge(a, b)
    a.edit(key, **WHEN, guard="deny")
    b.edit(key, body="CI needs it.")
    converge(a, b)
    assert (triggers(b, key), a.show(key)["body"]) == ((WHEN, "deny"), "CI needs it.")
    b.edit(key, paths=[], commands=[])
    converge(a, b)
    assert triggers(a, key) == ({**WHEN, "paths": [], "commands": []}, None)


@pytest.mark.slow
def test_triggers_that_another_device_replaces_stay_in_the_history(a, b, monkeypatch):
    key = a.add("Use pnpm", commands=["npm install"], guard="ask")
    converge(a, b)
    b.edit(key, errors=["ERESOLVE"])
    a.edit(key, paths=["**/generated/**"], guard="deny")
    a.sync()
    later = time.time() + 10
    monkeypatch.setattr(time, "time", lambda: later)
    converge(b, a)
    assert triggers(a, key) == triggers(b, key) == ({**WHEN, "paths": []}, "deny")
    a.op("history.restore", id=key, number=2, apply=True)
    assert triggers(a, key) == ({**WHEN, "errors": []}, "deny")


@pytest.mark.slow
def test_the_same_text_with_other_triggers_is_not_archived_as_a_duplicate(a, b):
    a.add("Use pnpm", paths=["web/**"])
    b.add("Use pnpm", commands=["npm install"], guard="deny")
    converge(a, b)
    assert a.titles() == ["Use pnpm", "Use pnpm"]


def test_a_secret_in_a_pattern_keeps_the_memory_on_its_device(a, b):
    a.add("Log in", commands=[f"gh auth {KEY}"])
    a.sync()
    b.sync()
    assert b.titles() == []


def test_triggers_come_back_whole_from_the_first_release(world, tmp_path, bare, a):
    tree = shutil.copytree(RELEASED / "git", tmp_path / "tree")
    for arguments in ("init", "add --all", "commit -m Released"):
        world.git(*arguments.split(), cwd=tree)
    world.git("push", bare, "HEAD:refs/heads/main", cwd=tree)
    # Nothing is uploaded only if both releases store these fields in the same way.
    assert not a.sync()["uploaded"]
    assert (triggers(a, mem(1)), a.show(mem(1))["body"]) == ((WHEN, "deny"), "Edited by 0.1.")


def test_both_releases_export_triggers_where_the_other_reads_them(a):
    text = (RELEASED / "export.json").read_text("utf-8")
    a.op("import", text=text, apply=True)
    assert triggers(a, mem(1)) == (WHEN, "deny")
    ours, theirs = (json.loads(export)["items"][0] for export in (a.op("export")["text"], text))
    assert ours["extra"] == theirs["extra"]
