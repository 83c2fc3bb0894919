import json

import pytest

from memark.cli.main import command_line

pytestmark = pytest.mark.slow


def test_the_help_lists_each_command_once_and_whole_under_a_section(world):
    shown = world.run("--help-all").stdout
    assert "Start here:" in shown and "Other:" not in shown and "..." not in shown.split("\n", 1)[1]
    for name in command_line().commands:
        assert shown.count(f"\n  {name}  ") == 1


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        ("--json list", "items"),
        ("--json session default all", "default"),
        ("session --json default all", "default"),
        ("session --limit 1 --json", "sessions"),
        ("config --json", "values"),
        ("link --json", "links"),
        ("sync --json", "backend"),
    ],
)
def test_json_may_come_before_a_commands_name_and_a_group_alone_lists(world, arguments, key):
    assert key in json.loads(world.run(*arguments.split()).stdout)


@pytest.mark.parametrize(
    "title", ["--force is banned", "-rf hurts", "- a point", "--jobs=4 is best", "-1", "-不要用"]
)
def test_text_may_start_with_a_dash(world, title):
    added = world.json("add", "--tag", "-a b", title, "--body=- one two", "--folder", "--")
    shown = world.op("show", id=added["id"])
    expected = (title, ["-a b"], "- one two", "--")
    assert (shown["title"], shown["tags"], shown["body"], shown["folder"]) == expected


def test_a_word_that_looks_like_an_option_goes_after_two_dashes(world):
    world.op("add", title="Never pass --force")
    assert "after --" in world.run("search", "--force", expect=2).stderr
    for words in (["--", "--force"], ["--force pass"], ["pass", "--", "--force"]):
        found = json.loads(world.run("search", "--json", *words).stdout)
        assert [hit["title"] for hit in found["hits"]] == ["Never pass --force"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add --json", "TITLE"),
        ("add Title --json --body", "'--body' requires an argument"),
        ("list --limit x --json", "--limit"),
        ("--json session set some", "'some'"),
        ("move mem_1 --json", "folder or a scope"),
        ("absent --json", "No such command"),
    ],
)
def test_wrong_usage_is_also_one_json_object(world, arguments, cause):
    done = world.run(*arguments.split(), expect=2)
    error = json.loads(done.stdout)["error"]
    assert error["code"] == "bad-usage"
    assert cause in error["message"] and cause in done.stderr
