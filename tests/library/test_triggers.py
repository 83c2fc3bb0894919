"""Setting triggers and guards, and keeping them through review, merging, undo and export."""

import json

import pytest

from tests.support.world import KEY, mem, record

NONE = {"paths": [], "commands": [], "errors": []}


def triggers(world, memory_id):
    shown = world.op("show", id=memory_id)
    return {kind: found for kind, found in shown["when"].items() if found}, shown["guard"]


@pytest.mark.slow
def test_triggers_are_set_shown_and_cleared_on_the_command_line(world):
    options = ["--command", "npm install", "--command", "npm i", "--path", "*.lock"]
    added = world.json("add", "Use pnpm", *options, "--guard", "deny")["id"]
    shown = world.run("show", added).stdout
    assert "Command trigger: npm i\n" in shown
    assert "Guard: deny" in shown
    world.run("set", added, "--path", "", "--error", "ERESOLVE")
    assert triggers(world, added) == (
        {"commands": ["npm install", "npm i"], "errors": ["ERESOLVE"]},
        "deny",
    )
    world.run("set", added, "--no-triggers")
    assert triggers(world, added) == ({}, None)
    assert '"when"' not in world.read("MEMORY.md")


@pytest.mark.parametrize(
    "fields",
    [
        {"paths": ["*.{a"]},
        {"paths": ["!a"]},
        {"guard": "ask"},
        {"errors": ["EPERM"], "guard": "ask"},
    ],
)
def test_a_bad_trigger_is_refused(world, fields):
    assert world.refusal("add", title="A", **fields).code == "bad-trigger"
    added = world.op("add", title="B")["id"]
    assert world.refusal("edit", id=added, **fields).code == "bad-trigger"
    assert world.refusal("batch", ids=[added], **fields).code == "bad-trigger"
    assert (world.titles(), world.op("show", id=added)["when"]) == (["B"], NONE)


def test_the_guard_goes_with_its_last_trigger_and_undo_brings_both_back(world):
    added = world.op("add", title="A", paths=[" gen/** ", "gen/**"], guard="ask")["id"]
    diff = world.op("edit", id=added, paths=[])["diff"]
    assert "-Path trigger: gen/**" in diff
    assert "-Guard: ask" in diff
    assert triggers(world, added) == ({}, None)
    world.op("undo", apply=True)
    assert triggers(world, added) == ({"paths": ["gen/**"]}, "ask")


def test_setting_triggers_replaces_a_value_of_the_wrong_type(world):
    world.write("MEMORY.md", record(1, "## A", when="friday"))
    world.op("edit", id=mem(1), pinned=True)
    assert '"when":"friday"' in world.read("MEMORY.md")
    world.op("edit", id=mem(1), paths=[])
    assert "when" not in world.read("MEMORY.md")


def test_an_acceptance_holds_only_for_the_guard_that_was_shown(world):
    pending = {"home": {}, "when": {"commands": ["git push"]}}
    world.write("inbox.md", record(1, "## Ask first", **pending, guard="ask"))
    preview = world.op("accept", all=True)
    assert "`git push`" in preview["warnings"][0]
    world.write("inbox.md", record(1, "## Ask first", **pending, guard="deny"))
    refusal = world.refusal("accept", ids=[mem(1)], versions=preview["versions"], apply=True)
    assert refusal.code == "stale"


def test_a_merge_has_all_triggers_and_the_stricter_guard_and_says_what_that_changes(world):
    world.write(
        "MEMORY.md",
        record(1, "## Lock file", when={"paths": ["*.lock"]}, guard="deny"),
        record(2, "## Source", when={"paths": ["src/", "!*.lock"], "errors": ["EPERM"]}),
        record(3, "## Always"),
    )
    merged = world.op("merge", ids=[mem(1), mem(2), mem(3)], apply=True)
    when = {"paths": ["src/", "!*.lock", "*.lock"], "errors": ["EPERM"]}
    assert triggers(world, merged["id"]) == (when, "deny")
    assert [warning.split('"')[1] for warning in merged["warnings"]] == ["Source", "Always"]


def test_replacing_a_guarded_memory_says_that_its_guard_ends(world):
    world.write("MEMORY.md", record(1, "## Old", when={"paths": ["*.lock"]}, guard="deny"))
    world.write("inbox.md", record(2, "## New", home={}))
    (warning,) = world.op("accept", ids=[mem(2)], replaces=[mem(1)])["warnings"]
    assert warning.startswith('"Old" has triggers or a guard')


@pytest.mark.slow
@pytest.mark.parametrize("format", ["json", "markdown"])
def test_an_export_restores_triggers(world, format):
    world.write("MEMORY.md", record(1, "## A", when={"commands": ["a > b", "make"]}, guard="ask"))
    before, text = triggers(world, mem(1)), world.op("export", format=format)["text"]
    other = world.home / "other"
    world.run(
        "import", "-", "--yes", input=text, env={**world.environment, "MEMARK_DIR": str(other)}
    )
    line = (other / "MEMORY.md").read_text().split("\n")[1]
    restored = json.loads(line.removeprefix("<!-- meta:").removesuffix("-->"))
    assert (restored["when"], restored["guard"]) == before


def test_a_secret_or_invisible_text_in_a_pattern_is_reported_like_one_in_a_body(world):
    world.write(
        "MEMORY.md",
        record(1, "## A", when={"commands": [f"gh auth {KEY}"]}),
        record(2, "## B", when={"errors": ["fail\u200bed"]}),
    )

    def issues(number):
        found = world.op("health", ids=[mem(number)])["memories"]
        return {issue["code"]: issue["message"] for item in found for issue in item["issues"]}

    assert "U+200B" in issues(2)["hidden-text"]
    assert "secret" in issues(1)
    world.op("health.dismiss", id=mem(1), code="secret")
    assert "secret" not in issues(1)
