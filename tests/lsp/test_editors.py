"""The set-up in docs/editors.md, as it is written there."""

import os
import re
import shlex
import subprocess

import pytest

from tests.support.world import MEMARK, ROOT, record, tool

SCENE = """
local function wait(what, condition)
  assert(vim.wait(60000, condition, 20), "timed out waiting for " .. what)
end
local function act(wanted)
  vim.lsp.buf.code_action({ filter = wanted, apply = true })
end
vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.cmd("filetype plugin on")

vim.cmd.edit(vim.fn.fnameescape(arg[1]))
wait("the diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
vim.api.nvim_win_set_cursor(0, { vim.diagnostic.get(0)[1].lnum + 1, 0 })
act(function(action) return action.isPreferred end)
wait("the fix", function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd.write()

vim.cmd.edit(vim.fn.fnameescape(arg[2]))
wait("the lenses", function() return #vim.lsp.codelens.get({ bufnr = 0 }) > 0 end)
act(function(action) return action.title:find("^Accept") end)
wait("the reload", function() return vim.fn.search("Proposed", "nw") == 0 end)
assert(not vim.bo.modified)
"""


@pytest.mark.slow
def test_neovim_fixes_a_file_and_accepts_a_memory(world, tmp_path):
    nvim = tool("nvim")
    program = world.write(tmp_path / "bin/memark", f'#!/bin/sh\nexec {shlex.join(MEMARK)} "$@"\n')
    program.chmod(0o755)
    setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
    script = world.write(tmp_path / "scene.lua", setup, SCENE)
    notes = world.write("MEMORY.md", record(1, "## One"), record(1, "## Two"))
    inbox = world.write("inbox.md", record(2, "## Proposed", home={}))
    done = subprocess.run(
        [nvim, "--clean", "--headless", "-l", script, notes, inbox],
        env={**os.environ, "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stderr
    assert world.titles() == ["One", "Proposed", "Two"]
    assert world.op("check", paths=[str(notes)])["files"][0]["problems"] == []
