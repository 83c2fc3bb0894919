"""Memark as users install it: outside the checkout, with nothing but its own dependencies."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support.world import FIXTURES, ROOT, tool

# Installers keep the machine's own settings, which say where packages come from.
INSTALLING = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def source(world, tmp_path):
    """A repository of the files that a release is built from, as they are now."""
    folder = tmp_path / "source"
    shutil.copytree(
        ROOT / "server", folder / "server", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-m", "Release"]):
        world.git(*arguments, cwd=folder)
    return folder


@pytest.mark.parametrize(("installer", "origin"), [("uv", "wheel"), ("uv", "git"), ("pip", "git")])
def test_an_installed_memark_runs_the_main_job(
    world, tmp_path, source, installer, origin, monkeypatch
):
    venv.create(tmp_path / "env")
    programs = Path(tmp_path, "env", "Scripts" if os.name == "nt" else "bin")
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
        (package,) = source.glob("dist/*.whl")
    python = ["--python", shutil.which("python", path=programs)]
    command = (
        [tool("uv"), "pip", "install", *python]
        if installer == "uv"
        else [sys.executable, "-m", "pip", *python, "install", "--no-compile"]
    )
    run(*command, "--constraint", ROOT / "requirements-dev.txt", package, env=INSTALLING)

    monkeypatch.delenv("PYTHONPATH", raising=False)
    shutil.copytree(FIXTURES / "sample-library", world.root)
    memark = shutil.which("memark", path=programs)
    run(memark, "migrate", world.root / "MEMORY.md", "--yes")
    assert not any(file["problems"] for file in json.loads(run(memark, "check", "--json"))["files"])
    assert "Install with pnpm" in run(memark, "inject", "--all")
    assert "pnpm" in run(memark, "search", "installing")
    run(memark, "config", "set", "language", "zh")
    assert "记忆" in run(memark, "check")
    for server in ("lsp", "mcp"):
        run(memark, server, input="")
