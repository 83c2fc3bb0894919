"""The server checks the library's closed files with the same rules as open ones."""

import sys

import pytest

from tests.support import editor as editors
from tests.support.editor import running_editor
from tests.support.world import KEY, record

FAULTS = [
    "loose",
    record(1, f"a {KEY}"),
    record(2, "a\u202e"),
    record(3, "## A\n  ## B"),
    record(4, "## A\n\nB\n-"),
    record(5, "## A\n\nB\n==\nc"),
    record(6, "a", Enabled=False),
    record(7, '<!--meta:{"pinned":true}-->\na'),
    record(8, "<!-- meta: { -->\na"),
    record(9, "a\n<!-- meta: {} -->"),
    record(10, ""),
    record(11, "a\rb"),
    record(12, "##\xa0A"),
    record(13, "## A\n\n##B"),
    record(14, "a", tags=[KEY]) + "".join(record(n, "filler") for n in range(100, 600)),
]

SERVER_WITH_A_NEW_RULE = """
from memark.__main__ import main
from memark.diagnostics.model import Diagnostic, Rule
from memark.diagnostics.registry import RULES

def check(file):
    if b"TODO" in file.document.data:
        yield Diagnostic("todo", "warning", "This is unfinished.")

RULES.append(Rule("todo", check))
main()
"""


@pytest.mark.slow
async def test_no_closed_file_with_a_problem_is_passed_over(world, editor):
    clean = world.write("folders/a.md", record(99, "## Clean\n\n- one\n- two", tags=["a"]))
    faulty = {world.write(f"folders/b{n}.md", text).as_uri() for n, text in enumerate(FAULTS)}
    await editor.until(lambda: faulty <= editor.diagnostics.keys())
    assert all(editor.diagnostics[uri].diagnostics for uri in faulty)
    assert clean.as_uri() not in editor.diagnostics


@pytest.mark.slow
async def test_a_new_rule_runs_on_closed_files(world, monkeypatch):
    monkeypatch.setattr(editors, "MEMARK", [sys.executable, "-c", SERVER_WITH_A_NEW_RULE])
    uri = world.write("MEMORY.md", record(1, "## Release\n\nTODO")).as_uri()
    async with running_editor(world) as editor:
        await editor.until(lambda: uri in editor.diagnostics)
        assert [found.code for found in editor.diagnostics[uri].diagnostics] == ["todo"]
