"""Merging and replacing memories never changes who gets their text without saying so."""

import pytest

from tests.support.world import mem, record

IDS = [mem(1), mem(2)]


def test_merging_a_disabled_memory_does_not_make_its_text_live(world):
    world.write("MEMORY.md", record(1, "# One\nfirst"), record(2, "# Two\nwrong", enabled=False))
    merged = world.op("merge", ids=IDS, apply=True)
    assert "wrong" not in world.op("inject", all=True)["text"]
    assert (merged["enabled"], world.op("show", id=merged["id"])["enabled"]) == (False, False)
    assert ['"Two" is disabled' in warning for warning in merged["warnings"]] == [True]


def test_the_user_can_enable_the_merged_memory_and_is_told_what_goes_live(world):
    world.write("MEMORY.md", record(1, "# One\nfirst"), record(2, "# Two\nsecond", enabled=False))
    merged = world.op("merge", ids=IDS, enabled=True, apply=True)
    assert "second" in world.op("inject", all=True)["text"]
    assert ["models will get its text" in warning for warning in merged["warnings"]] == [True]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({"projectKey": "p"}, ['"One" is global, but', "only to p"]),
        ({"scope": "global"}, ['"Two" belongs to p', "all projects"]),
        ({"projectKey": "q"}, ['"One" is global', '"Two" belongs to p', "only to q"]),
    ],
)
def test_a_merge_names_each_memory_whose_scope_changes(world, scope, expected):
    world.write("MEMORY.md", record(1, "# One"))
    world.write("workspaces/p/MEMORY.md", record(2, "# Two"))
    world.write("workspaces/q/MEMORY.md", record(3, "# Three"))
    warnings = " ".join(world.op("merge", ids=IDS, **scope)["warnings"])
    assert [part for part in expected if part not in warnings] == []


def test_a_merge_warns_when_local_or_unreviewed_text_would_spread(world):
    world.write("MEMORY.md", record(1, "# One"))
    world.write("workspaces/p/2020-01-01.md", record(2, "# Log"))
    world.op("projects.set", key="p", localOnly=True)
    warnings = " ".join(world.op("merge", ids=IDS, scope="global")["warnings"])
    assert "has not been reviewed" in warnings
    assert "can be synced" in warnings


def test_an_ordinary_merge_has_no_warning_and_no_diff(world):
    world.write("MEMORY.md", record(1, "# One\nfirst", tags=["a"]), record(2, "# Two\nsecond"))
    merged = world.op("merge", ids=IDS)
    assert (merged["enabled"], merged["warnings"], merged["diff"]) == (True, [], "")


@pytest.mark.parametrize("edit", [{"body": "later"}, {"tags": ["later"]}, {"enabled": False}])
def test_a_merge_is_refused_if_an_original_changed_after_the_preview(world, edit):
    world.write("MEMORY.md", record(1, "# One\nfirst"), record(2, "# Two\nsecond"))
    preview = world.op("merge", ids=IDS)
    world.op("edit", id=mem(2), **edit)
    request = {"ids": IDS, "body": preview["body"], "apply": True}
    assert world.refusal("merge", **request, versions=preview["versions"]).code == "stale"
    assert world.titles("archive") == []
    world.op("merge", **request, versions=world.op("merge", ids=IDS)["versions"])
    assert world.titles("archive") == ["One", "Two"]


def test_the_diff_shows_what_a_rewritten_body_leaves_out(world):
    long = "second " * 4000
    world.write("MEMORY.md", record(1, "# One\nfirst"), record(2, f"# Two\n{long}"))
    lines = world.op("merge", ids=IDS, body="first")["diff"].split("\n")
    assert {"-### Two", f"-{long.strip()}"} <= set(map(str.rstrip, lines))


def test_replacing_a_global_memory_with_one_of_a_project_is_pointed_out(world):
    world.write("MEMORY.md", record(1, "# One"))
    world.write("inbox.md", record(2, "# Two", home={"project": "p"}))
    (warning,) = world.op("accept", ids=[mem(2)], replaces=[mem(1)])["warnings"]
    assert '"One" is global' in warning
    assert world.op("accept", ids=[mem(2)], replaces=[mem(1)], scope="global")["warnings"] == []
