"""An editor that has no `window/showMessageRequest`, such as Helix, can still do everything."""

import pytest

from tests.support.editor import at, running_editor
from tests.support.world import mem, record

pytestmark = pytest.mark.slow


@pytest.fixture
async def helix(world):
    async with running_editor(world, "helix") as editor:
        yield editor


async def run(editor, uri, title, line=0):
    actions = await editor.actions(uri, at(line, 0))
    (action,) = (action for action in actions if action.title.startswith(title))
    return (await editor.execute(action.command))["applied"]


async def test_each_answer_is_a_code_action_of_its_own(world, helix):
    world.op("folders.create", name="Build")
    notes = world.write(
        "MEMORY.md", record(9, "## Staging database port\n5432", created="2024-01-01")
    )
    new = record(1, "## Staging database port\n6543", home={})
    inbox = helix.open(world.write("inbox.md", new, record(2, "No home")))
    assert await run(helix, inbox, "Accept, and replace")
    assert await run(helix, inbox, "Move → All projects")
    assert await run(helix, inbox, "Accept")
    assert await run(helix, helix.open(notes), "Move → Folder: Build")
    assert world.titles() == ["No home", "Staging database port"]
    assert (world.op("show", id=mem(1))["folder"], world.op("show", id=mem(9))["shelf"]) == (
        "Build",
        "archive",
    )


async def test_migrating_and_compacting_edit_the_text_at_once(world, helix):
    path = world.write("folders/a.md", *(f"## 2020-01-0{n}\n{'x' * 1500}\n" for n in (1, 2, 3)))
    uri = helix.open(path)
    assert await run(helix, uri, "Migrate")
    assert await run(helix, uri, "Compact this file to 4 KB")
    assert "2020-01-01" in helix.messages[-1]
    helix.save(uri, path)
    assert (world.titles(), world.titles("archive")) == (
        ["2020-01-02", "2020-01-03"],
        ["2020-01-01"],
    )


async def test_a_missing_file_is_reported_with_the_command_that_decides(world, helix):
    await helix.op("add", title="Precious")
    (world.root / "MEMORY.md").unlink()
    await helix.until(lambda: any("memark missing" in message for message in helix.messages))


async def test_an_editor_that_wrongly_declares_questions_gets_the_answers_next_time(world, editor):
    world.op("folders.create", name="Build")
    uri, editor.answer = editor.open(world.write("MEMORY.md", record(1, "One"))), None
    assert not await run(editor, uri, "Move…")
    assert "among the code actions" in editor.messages[-1]
    assert await run(editor, uri, "Move → Folder: Build")
