"""After a question at a terminal, a command says what came of it and what is left to do."""

import pytest

from tests.support.team import GUARD, Team
from tests.support.terminal import at_terminal
from tests.support.world import mem

pytestmark = pytest.mark.slow


def after_agreeing(*arguments):
    return at_terminal(*arguments, typed="y\n").partition("[y/N]")[2]


def test_sharing_says_what_to_commit(world):
    world.git("init", "-q")
    added = world.op("add", title="Use pnpm", project=True)["id"]
    assert "Commit .memark, and open a pull request." in after_agreeing("share", added)
    assert "commit the removal" in after_agreeing("share", "--take-back", added)


def test_an_import_points_to_review_and_a_migration_to_its_backup(world):
    notes = world.write(world.project / "AGENTS.md", "## Build\n\nRun make.\n")
    assert "run: memark review" in after_agreeing("import", notes)
    assert "The backup is in" in after_agreeing("migrate", notes)


def test_changing_a_team_memory_names_the_file_to_commit_and_muting_it_does_not(world):
    Team(world, force=GUARD).clone().trust()
    assert "force.md" not in at_terminal("set", mem(2), "--disable")
    assert "Commit .memark/force.md" in at_terminal("set", mem(2), "--guard", "ask")
    assert "Commit .memark/force.md" in after_agreeing("edit", mem(2), "--body", "Ask first.")


def test_setting_up_sync_says_how_to_start_it_and_a_sync_that_it_uploaded(world, tmp_path):
    world.op("add", title="Use pnpm")
    world.git("init", "-q", "--bare", tmp_path / "remote")
    assert "Run memark sync now" in after_agreeing("sync", "set", "git", tmp_path / "remote")
    assert "were uploaded" in at_terminal("sync", "now")
    assert "were uploaded" not in at_terminal("sync", "now")


def test_undoing_a_change_to_no_memory_does_not_count_zero_changes(world):
    world.run("folders", "create", "Ops")
    assert world.run("undo", "--yes").stdout == 'Undo "create a folder".\n'
    assert world.op("folders.list")["folders"] == []
