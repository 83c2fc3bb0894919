"""The README's way from nothing to an agent that remembers."""

import compileall
import os

import pytest

from tests.conformance.drivers.claude_code import ClaudeCode
from tests.conformance.steps import Mcp
from tests.support.installers import WAYS, install, run


@pytest.mark.hosts(only=[ClaudeCode])
@pytest.mark.parametrize(("installer", "origin"), WAYS)
def test_setup_and_one_add_reach_the_model(world, unconnected, tmp_path_factory, installer, origin):
    folder = tmp_path_factory.mktemp("install")
    memark = install(world, folder, installer, origin)
    # Python cannot save bytecode in the sandbox, so Memark and the MCP SDK are compiled here.
    compileall.compile_dir(next(folder.glob("**/site-packages/memark")), quiet=1)
    scratch = {"MEMARK_DIR": str(folder / "scratch"), "PYTHONDONTWRITEBYTECODE": ""}
    run(memark, "mcp", input="", env=os.environ | scratch)
    unconnected.use_install(folder, memark)
    (world.home / ".claude").mkdir()  # as after the host's first start

    unconnected.memark("setup", "--yes")
    unconnected.memark("add", "Staging listens on port 8443")
    turn = unconnected.say("Deploy it", Mcp("memory_search", query="staging"))

    assert turn.first.text.count("Staging listens on port 8443") == 1
    assert "Staging listens on port 8443" in turn.results[0]
