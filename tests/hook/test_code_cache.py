"""The hook runs from a copy of the package here, so that the tests can change its files."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.world import ROOT, record

pytestmark = pytest.mark.slow


@pytest.fixture
def package(world, tmp_path):
    world.write(
        "MEMORY.md", record(1, "## No force", when={"commands": ["git push"]}, guard="deny")
    )
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(ROOT / "server/memark", tmp_path / "install/memark", ignore=ignored)


def push(package, *options):
    """The reason for the refusal, and what Python says of its imports."""
    call = {"tool_name": "Bash", "tool_input": {"command": "git push"}}
    environment = {**os.environ, "PYTHONPATH": str(package.parent), "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        [sys.executable, "-P", "-v", *options, "-m", "memark", "hook", "claude-code"],
        input=json.dumps({"hook_event_name": "PreToolUse", "cwd": str(package.parent), **call}),
        capture_output=True,
        text=True,
        env=environment,
    )
    return json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"], done.stderr


def caches(package):
    return list(package.glob("hook/__pycache__/all-modules*"))


def test_a_later_call_reads_the_cache_until_a_source_changes(package):
    reason, imports = push(package)
    assert "No force" in reason
    assert "injection/render.py" in imports
    again, imports = push(package)
    assert again == reason
    assert "injection/render.py" not in imports

    source = package / "injection/render.py"
    source.write_text(source.read_text().replace("\\n## {self.name}", "\\n## New {self.name}"))
    assert "## New " in push(package)[0]
    reason, imports = push(package)
    assert "## New " in reason
    assert "injection/render.py" not in imports


@pytest.mark.parametrize("kept", [0, 3, 500, -1])
def test_a_cache_that_is_cut_off_is_made_again(package, kept):
    reason, _ = push(package)
    (cache,) = caches(package)
    cache.write_bytes(cache.read_bytes()[:kept])
    assert push(package)[0] == reason
    assert "injection/render.py" not in push(package)[1]


def test_no_cache_is_written_where_bytecode_is_turned_off(package):
    assert "No force" in push(package, "-B")[0]
    assert caches(package) == []
