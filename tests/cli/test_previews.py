"""A command's preview says what will happen, and an answer applies only to what was shown."""

import click
import pytest
from click.testing import CliRunner

from memark.cli.commands import lifecycle
from memark.cli.console import Console
from tests.support.world import mem, record


@pytest.mark.slow
def test_previews_warn_of_a_disabled_memory_and_of_tags_that_merge(world):
    world.write(
        "MEMORY.md", record(1, "# One", tags=["a"]), record(2, "# Two", tags=["b"], enabled=False)
    )
    assert '"Two" is disabled' in world.run("merge", mem(1), mem(2)).stdout
    assert "The tag b already exists" in world.run("tags", "rename", "a", "#b").stdout
    assert world.json("merge", mem(1), mem(2), "--enable", "--yes")["enabled"] is True


@pytest.mark.slow
def test_move_and_restore_say_which_memories_are_not_live_afterwards(world):
    world.write(
        "trash.md", record(1, "# One", home={}), record(2, "# Two", home={}, shelvedFrom="inbox")
    )
    assert (
        "2 memories stay in the trash" in world.run("move", mem(1), mem(2), "--folder", "a").stdout
    )
    assert "1 memory waits in the inbox" in world.run("restore", mem(1), mem(2), "--yes").stdout
    assert (world.titles(), world.titles("inbox")) == (["One"], ["Two"])


@pytest.mark.slow
def test_undo_names_the_memories_and_files_that_it_changes_back(world):
    world.op("add", title="Use pnpm")
    assert world.op("undo")["titles"] == ["Use pnpm"]
    assert "  Use pnpm\n" in world.run("undo").stdout
    file = world.write("folders/Notes.md", "## By hand\n")
    world.op("migrate", paths=[str(file)], apply=True)
    assert world.op("undo")["paths"] == [str(file)]


@pytest.mark.parametrize(
    ("command", "path", "meta"),
    [(lifecycle.merge, "MEMORY.md", {}), (lifecycle.accept, "inbox.md", {"home": {}})],
)
def test_an_edit_made_while_the_question_is_open_is_not_lost_or_accepted(
    world, monkeypatch, command, path, meta
):
    def edit_and_agree(*_, **__):
        world.op("edit", id=mem(2), body="written meanwhile")
        return True

    world.write(path, record(1, "# One", **meta), record(2, "# Two", **meta))
    before = world.titles()
    monkeypatch.setattr(Console, "interactive", True)
    monkeypatch.setattr(click, "confirm", edit_and_agree)
    result = CliRunner().invoke(command, [mem(1), mem(2)])
    assert (result.exit_code, world.titles()) == (1, before)
    assert '"Two" has changed' in result.output
