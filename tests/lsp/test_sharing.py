import pytest

from tests.support.editor import at
from tests.support.world import record


async def offered(editor, uri, title):
    return [action for action in await editor.actions(uri, at(0, 0)) if action.title == title]


@pytest.mark.slow
async def test_a_memory_is_accepted_and_shared_after_a_question_and_taken_back(world, editor):
    uri = editor.open(world.write("inbox.md", record(1, "## Use pnpm", home={})))
    assert await offered(editor, uri, "Accept and share") == []
    world.git("init", "--quiet")
    (action,) = await offered(editor, uri, "Accept and share")
    editor.answer = lambda _question: None
    assert not (await editor.execute(action.command))["applied"]
    assert not (world.project / ".memark").exists()

    editor.answer = lambda question: question.actions[0]
    assert (await editor.execute(action.command))["applied"]
    (file,) = world.project.glob(".memark/use-pnpm-*.md")
    assert await offered(editor, editor.open(world.root / "MEMORY.md"), "Share with the team")

    (action,) = await offered(editor, editor.open(file), "Take back from the team")
    assert (await editor.execute(action.command))["applied"]
    assert (file.exists(), world.titles()) == (False, ["Use pnpm"])
