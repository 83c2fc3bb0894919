import subprocess
from pathlib import Path

import pytest

from tests.support.editor import at
from tests.support.world import MEMARK, mem, record, tool

pytestmark = pytest.mark.slow


async def run_action(editor, uri, name):
    (action,) = await editor.actions(uri, only=[f"source.memark.{name}"])
    return (await editor.execute(action.command))["applied"]


async def test_migration_is_previewed_backed_up_and_works_on_unsaved_text(world, editor):
    path = world.write(world.project / "AGENTS.md", "# Saved\n")
    uri = editor.open(path)
    editor.type(uri, at(1, 0), "# Unsaved\n")
    answers = iter([1, 0])
    editor.answer = lambda question: question.actions[next(answers)]
    assert await run_action(editor, uri, "migrate")
    assert "2 anchors" in editor.questions[0]
    assert world.read(".state/preview.diff").count("\n+<!-- memory:") == 2
    assert editor.texts[uri].count("<!-- memory:") == 2
    assert path.read_text() == "# Saved\n"
    assert [backup.read_text() for backup in world.root.glob("index-pre/backups/*/*.md")] == [
        "# Saved\n# Unsaved\n"
    ]


async def test_undoing_a_migration_removes_no_memory(world, editor):
    text = "## One\n\nfirst\n\n## Two\n"
    path = world.write("MEMORY.md", text)
    uri = editor.open(path)
    assert await run_action(editor, uri, "migrate")
    for saved in (editor.texts[uri], text):
        world.write(world.home / "saved", saved).replace(path)
        ids = [item["id"][:3] for item in (await editor.op("list"))["items"]]
        assert ids == ["blk" if saved == text else "mem"] * 2
    await editor.op("folders.create", name="A write puts vanished memories in the trash")
    assert (world.titles(), world.titles("trash"), editor.messages) == (["One", "Two"], [], [])


async def test_the_migrate_command_takes_any_markdown_file_as_the_command_line_does(world, editor):
    uri = editor.open(world.write(world.project / "README.md", "# Shop\n"))
    assert await editor.op("editor.migrate", uri=uri) == {"applied": True}
    assert editor.texts[uri].startswith("<!-- memory:")
    code = editor.open(world.write(world.project / "main.py", "# Shop\n"))
    assert await editor.op("editor.migrate", uri=code) == {"applied": False}


async def test_a_conflict_copy_is_reported_and_resolved_by_a_quick_fix(world, editor):
    world.write("MEMORY.md", record(1, "One"))
    copy = world.write("MEMORY (conflicted copy).md", record(1, "One"), record(2, "Two"))
    await editor.until(lambda: copy.as_uri() in editor.diagnostics)
    uri = editor.open(copy)
    assert [problem.code for problem in await editor.problems(uri)] == ["conflict-copy"]
    (action,) = await editor.actions(uri, only=["quickfix"])
    await editor.execute(action.command)
    assert (copy.exists(), world.titles("inbox")) == (False, ["Two"])


async def test_cancelling_or_typing_during_the_question_changes_nothing(world, editor):
    uri = editor.open(world.project / "AGENTS.md", "# One\n")
    editor.answer = lambda question: question.actions[-1]
    assert not await run_action(editor, uri, "migrate")
    editor.answer = lambda question: editor.type(uri, at(0, 0), "new\n") or question.actions[0]
    assert not await run_action(editor, uri, "migrate")
    assert editor.texts[uri] == "new\n# One\n"
    assert "changed since the preview" in editor.messages[-1]


async def test_compaction_loses_nothing_before_or_after_the_save(world, editor):
    path = world.write(
        "MEMORY.md", *(record(n, f"## 2020-01-0{n}\n{'x' * 1500}") for n in (1, 2, 3))
    )
    uri = editor.open(path)
    assert await run_action(editor, uri, "compact")
    assert mem(1) not in editor.texts[uri]
    assert (len(world.titles()), world.titles("archive")) == (3, [])
    editor.save(uri, path)
    assert (len(world.titles()), world.titles("archive"), world.titles("trash")) == (
        2,
        ["2020-01-01"],
        [],
    )


def test_real_neovim_gets_a_diagnostic_applies_a_fix_and_migrates(world):
    path = world.write(
        world.project / "AGENTS.md", "# 记忆 🙂\n", "# Two\n", record(1, "one"), record(1, "copy")
    )
    script = Path(__file__).with_name("neovim.lua")
    done = subprocess.run(
        [tool("nvim"), "--clean", "--headless", "-l", script, path, *MEMARK, "lsp"],
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    (file,) = world.op("check", paths=[str(path)])["files"]
    assert (file["problems"], len({block["memoryId"] for block in file["records"]})) == ([], 4)
