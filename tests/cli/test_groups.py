import json

import pytest

from memark.cli.main import command_line


def test_the_help_lists_each_command_once_and_whole_under_a_section(world):
    shown = world.run("--help").stdout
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
