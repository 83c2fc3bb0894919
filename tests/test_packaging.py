"""Memark as users install it: outside the checkout, with nothing but its own dependencies."""

import json
import shutil

import pytest

from tests.support.installers import WAYS, install, run
from tests.support.world import FIXTURES


@pytest.mark.slow
@pytest.mark.parametrize(("installer", "origin"), WAYS)
def test_an_installed_memark_runs_the_main_job(world, tmp_path, installer, origin, monkeypatch):
    memark = install(world, tmp_path / "install", installer, origin)

    monkeypatch.delenv("PYTHONPATH", raising=False)
    shutil.copytree(FIXTURES / "sample-library", world.root)
    run(memark, "migrate", world.root / "MEMORY.md", "--yes")
    assert not any(file["problems"] for file in json.loads(run(memark, "check", "--json"))["files"])
    assert "Install with pnpm" in run(memark, "inject", "--all")
    assert "pnpm" in run(memark, "search", "installing")
    run(memark, "config", "set", "language", "zh")
    assert "记忆" in run(memark, "check")
    for server in ("lsp", "mcp"):
        run(memark, server, input="")
