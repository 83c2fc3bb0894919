"""What the user gets at a terminal, while a script's output stays plain."""

import re

import click
import pytest
from click.shell_completion import BashComplete

from memark.cli.main import command_line
from tests.support.terminal import at_terminal
from tests.support.world import mem, record, use_editor

pytestmark = pytest.mark.slow


def test_the_help_shows_a_dozen_commands_and_the_way_to_the_rest(world):
    shown = world.run("--help").stdout.partition("Commands:")[2]
    assert len(re.findall(r"^  [a-z]+  ", shown, re.M)) == 12
    assert "memark --help-all" in shown


def test_add_reads_the_body_from_stdin_and_gives_a_script_only_the_id(world):
    printed = world.run("add", "Ports", "--body", "-", input="Use 8080.\n\n或 9090\n").stdout
    assert re.fullmatch(r"mem_[0-9a-f]{32}\n", printed)
    assert world.op("show", id=printed.strip())["body"] == "Use 8080.\n\n或 9090"


@pytest.mark.parametrize("text", ["## Ports\n\nUse 8080.", "## \nPorts\nUse 8080."])
def test_add_without_a_title_opens_the_editor_and_says_what_it_made(world, monkeypatch, text):
    use_editor(monkeypatch, world, f"file.write_text({text!r})")
    drawn = at_terminal("add", "--project")
    [memory] = world.op("list")["items"]
    assert memory["excerpt"] == "Use 8080."
    assert 'Added "Ports" (project shop).' in drawn and memory["id"] in drawn


def test_an_untouched_draft_adds_nothing(world, monkeypatch):
    use_editor(monkeypatch, world, "pass")
    assert "nothing was added" in at_terminal("add")
    assert world.titles() == []


def test_list_is_a_table_in_which_a_title_stays_text(world):
    title = "Never [bold]force[/] :smile:"
    world.op("add", title=title, tags=["git"], commands=["git push"], guard="deny", strength="rule")
    drawn = at_terminal("list")
    heading, row, guard, *_ = click.unstyle(drawn).splitlines()
    assert heading.split() == ["Id", "Title", "Strength", "Triggers", "Tags", "Age"]
    assert re.split(r"  +", row.strip())[1:5] == [title, "rule", "git push", "#git"]
    assert re.search(r" \d+min *$", row) and guard.strip() == "guard: deny"
    assert "\x1b[31mrule" in drawn


def test_log_with_an_id_points_to_history(world):
    assert f"memark history {mem(1)}" in at_terminal("log", mem(1), expect=2)
    assert world.op("list", journal="log")["total"] == 0
    assert f"memark history {mem(1)}" in world.run("log", mem(1)).stderr
    assert world.op("list", journal="log")["total"] == 1


def test_undo_counts_an_added_memory_that_it_moves_to_the_trash(world):
    world.git("init", "--bare", world.home / "remote.git")
    world.run("sync", "set", "git", world.home / "remote.git", "--yes")
    world.op("add", title="Ports")
    assert "reverses 1 change." in world.run("undo", "--yes").stdout
    assert world.titles("trash") == ["Ports"]


@pytest.fixture
def repository(world):
    world.git("init")
    world.write(world.project / "AGENTS.md", "## Build\n\nRun make.")
    world.write(world.project / "CLAUDE.md", "## Tone\n\nBe brief.")
    world.write(world.project / "CHANGELOG.md", "## Changes\n\nMany.")


@pytest.mark.parametrize(
    ("answer", "titles"), [("", ["Build", "Tone"]), ("n", ["Build", "Changes", "Tone"])]
)
def test_importing_a_repository_first_offers_the_agents_files(world, repository, answer, titles):
    assert "only these" in at_terminal("import", ".", typed=f"{answer}\ny\n")
    assert world.titles("inbox") == titles


def test_import_takes_all_that_is_found_or_several_paths(world, repository):
    assert world.json("import", "--all", "--yes")["added"] == 2
    result = world.json("import", "CHANGELOG.md", "AGENTS.md", "--yes")
    assert (result["added"], result["skipped"]) == (1, 1)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("show ", [mem(1)]),
        ("accept mem_", [mem(2)]),
        ("list --tag d", ["db"]),
        ("add Title --folder ", [r"My\ \$work"]),
        ("connect cl", ["claude-code"]),
        ("tags ren", ["rename"]),
        ("config set langu", ["language"]),
        ("config set language z", ["zh"]),
    ],
)
def test_the_shell_completes(world, monkeypatch, line, offered):
    world.write("MEMORY.md", record(1, "## Live", tags=["db", "web"]))
    world.write("inbox.md", record(2, "## Pending", home={}))
    world.op("folders.create", name="My $work")
    press_tab(monkeypatch, line)
    answer = BashComplete(command_line(), {}, "memark", "_MEMARK_COMPLETE").complete()
    assert answer.splitlines() == [f"plain,{word}" for word in offered]


@pytest.mark.parametrize("line", ["add A --path", "set A --cite", "inject --path", "export -o"])
def test_the_shell_is_left_to_complete_the_names_of_files(world, monkeypatch, line):
    press_tab(monkeypatch, f"{line} sr")
    assert BashComplete(command_line(), {}, "memark", "_MEMARK_COMPLETE").complete() == "file,sr"


def test_a_whole_commands_name_may_still_be_the_start_of_another(world, monkeypatch):
    press_tab(monkeypatch, "set")
    assert world.run().stdout.splitlines() == ["plain,set", "plain,setup"]


def press_tab(monkeypatch, line):
    monkeypatch.setenv("_MEMARK_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"memark {line}")
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ") + 1))
