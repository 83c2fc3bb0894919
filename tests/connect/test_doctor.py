import json
import os
import sys

import pytest

from memark.connect.trial import windows_shell
from memark.hosts import registry
from memark.store.layout import Layout
from tests.support.agent import Agent
from tests.support.mcp_agent import running_agent
from tests.support.world import record

GONE = {"command": "memark", "args": ["mcp"]}


@pytest.fixture(autouse=True)
def no_real_hosts(monkeypatch):
    monkeypatch.setenv("PATH", "")


def codes(report, severity):
    return [finding["code"] for finding in report["findings"] if finding["severity"] == severity]


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("host", registry.HOST_IDS)
def test_what_connect_installs_runs_from_an_odd_path_in_an_odd_project(world, monkeypatch, host):
    python = script(world.home / "it's $x/python", f'exec "{sys.executable}" "$@"')
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("MEMARK_DIR", str(world.home / "other 库"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, sys.path[1:])))
    (world.project / "json.py").write_text("raise SystemExit('the project was imported')")
    world.op("add", title="Use pnpm", project=True)
    world.op("connect", host=host, apply=True)

    report = world.op("doctor")
    assert report["ok"] and not codes(report, "warning"), report["findings"]
    (trial,) = report["hosts"]
    assert "Use pnpm" in trial["context"]
    assert trial["context"] == world.op("inject", host=host)["text"]
    assert "memory_write" in trial["tools"] and trial["version"] == report["version"]
    status = next(listed for listed in world.op("hosts.list")["hosts"] if listed["id"] == host)
    assert (status["lastHook"], status["lastTool"]) == (None, None)
    assert world.op("sessions.list")["sessions"] == []


@pytest.mark.slow
async def test_real_calls_are_reported(world):
    world.op("connect", host="claude-code", apply=True)
    Agent(world).start()
    async with running_agent(world, "--host", "claude-code") as agent:
        await agent.call("search", query="anything")
    output = world.run("doctor").stdout
    assert "Last hook call: 20" in output and "Last tool call: 20" in output


@pytest.mark.slow
def test_an_install_that_is_gone_is_an_error_that_says_what_to_do(world, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(world.home / "gone/python"))
    world.op("connect", host="gemini", apply=True)
    report = world.json("doctor", expect=1)
    assert codes(report, "error") == ["hook-failed", "server-failed"]
    assert report["findings"][1]["command"] == "memark connect gemini"


@pytest.mark.slow
def test_a_hook_that_fails_quietly_is_found_every_time(world):
    world.op("connect", host="cursor", apply=True)
    file = world.home / ".cursor/hooks.json"
    file.write_text(file.read_text().replace("hook cursor", "hook cursed"))
    for _ in range(2):
        report = world.op("doctor")
        assert codes(report, "error") == ["hook-failed"]
        assert "HOST is one of" in report["errors"][0]["message"]


def test_another_version_a_missing_hook_and_a_broken_file_are_found(world):
    old = script(world.home / "old/memark", '[ "$1" = --version ] && echo memark 0.0.9; exit 0')
    handler = {"command": f"'{old}' hook cursor"}
    world.write(
        world.home / ".cursor/hooks.json", json.dumps({"hooks": {"sessionStart": [handler]}})
    )
    world.write(world.home / ".codex/config.toml", "[broken")
    report = world.op("doctor")
    assert codes(report, "error") == ["broken-config", "incomplete"]
    assert codes(report, "warning") == ["other-version", "nothing-loaded"]
    assert report["hosts"][0]["version"] == "0.0.9"


@pytest.mark.slow
def test_with_nothing_connected_it_says_so(world):
    assert "memark connect" in world.run("doctor").stdout


def test_a_pause_a_full_disk_and_a_conflict_are_found(world, monkeypatch):
    world.write(world.home / ".cursor/mcp.json", json.dumps({"mcpServers": {"memark": GONE}}))
    world.op("sessions.pause", all=True)
    file = world.write("MEMORY.md", record(1, "One"), record(1, "Again"))
    monkeypatch.setattr(Layout, "is_full", lambda _: True)
    report = world.op("doctor")
    assert codes(report, "warning") == ["paused", "cannot-write", "conflict"]
    assert report["findings"][-1]["path"] == str(file)


def test_on_windows_a_hook_is_tried_in_gits_bash_and_never_in_wsls(world, monkeypatch):
    """Simulated: the folders are laid out as on Windows, and no shell is run."""
    wsl = script(world.home / "System32/bash", "")
    git = script(world.home / "Git/cmd/git", "")
    monkeypatch.setenv("PATH", os.pathsep.join([str(wsl.parent), str(git.parent)]))
    claude_code = registry.get("claude-code")
    assert windows_shell(claude_code, "hook")[0] == "powershell"
    bash = script(world.home / "Git/bin/bash.exe", "")
    assert windows_shell(claude_code, "hook") == [str(bash), "-c", "hook"]
    assert windows_shell(registry.get("codex"), "hook")[0] == "powershell"
