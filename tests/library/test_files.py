"""Migration, compaction and replacement."""

import json
from datetime import date
from pathlib import Path

import pytest

from memark.text.parser import MAX_FILE_BYTES
from tests.support.world import anchor, mem, record

LEGACY = "---\nname: x\n---\nintro\n\n# One\nsame\n\n# One\nsame\n"


def planned_ids(result):
    return [operation["memoryId"] for file in result["files"] for operation in file["operations"]]


@pytest.mark.slow
def test_a_dry_run_changes_nothing_and_its_stored_plan_keeps_its_ids(world):
    path = world.write(world.project / "AGENTS.md", LEGACY)
    plan = world.json("migrate", path)
    assert (plan["applied"], path.read_text(), len(set(planned_ids(plan)))) == (False, LEGACY, 3)
    stored = json.loads(world.read(f"index-pre/plans/{plan['files'][0]['planId']}.json"))
    assert [operation["memoryId"] for operation in stored["operations"]] == planned_ids(plan)
    assert planned_ids(world.json("migrate", path, "--yes")) == planned_ids(plan)
    assert [
        record["memoryId"] for record in world.json("check", path)["files"][0]["records"]
    ] == planned_ids(plan)
    assert path.read_text().startswith("---\nname: x\n---\n<!-- memory:")
    assert world.json("migrate", path, "--yes")["anchors"] == 0


def test_a_stale_plan_is_refused(world):
    path = world.write("MEMORY.md", LEGACY)
    plan_id = world.op("migrate", paths=[str(path)])["files"][0]["planId"]
    path.write_text(LEGACY + "more\n")
    assert (
        world.refusal("migrate", paths=[str(path)], apply=True, planIds=[plan_id]).code
        == "stale-plan"
    )
    assert path.read_text() == LEGACY + "more\n"


@pytest.mark.parametrize("back", ["migrate.rollback", "undo"])
def test_a_migration_has_a_backup_and_can_be_reversed(world, back):
    path = world.write("MEMORY.md", "\ufeff" + LEGACY)
    before = path.read_bytes()
    result = world.op("migrate", paths=[str(path)], apply=True)
    assert not path.read_bytes().startswith(b"\xef")
    assert [copy.read_bytes() for copy in Path(result["backup"]).glob("*.md")] == [before]
    world.op(back, apply=True)
    assert (path.read_bytes(), world.titles("trash")) == (before, [])


def test_a_rollback_does_not_overwrite_later_edits(world):
    path = world.write("MEMORY.md", LEGACY)
    world.op("migrate", paths=[str(path)], apply=True)
    world.op("add", title="Later")
    assert "index-pre" in world.refusal("migrate.rollback", apply=True).message


def test_a_reflection_is_one_record_the_calendar_is_left_and_a_symlink_counts_once(world):
    world.write("workspaces/a/reflections/2026-01-02.md", "# Went well\na\n# Went badly\nb\n")
    calendar = world.write("CALENDAR.md", "# Monday\n")
    assert world.op("migrate", paths=[str(world.root)], apply=True)["anchors"] == 1
    assert not world.op("check")["files"][0]["problems"]
    assert world.refusal("migrate", paths=[str(calendar)], apply=True).code == "not-a-memory-file"
    world.write(world.project / "AGENTS.md", "# Rules\n")
    (world.project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert world.op("migrate", paths=["AGENTS.md", "CLAUDE.md"], apply=True)["anchors"] == 1
    assert (world.project / "CLAUDE.md").is_symlink()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "mode", "said"),
    [
        ("# A\n记忆".encode("gbk"), 0o644, "bad.md:2: The file is not UTF-8. Save it"),
        (
            b"# A\n" * (MAX_FILE_BYTES // 4 + 1),
            0o644,
            "bad.md:1: The file is larger than 5 MiB. Split",
        ),
        (b"# A\n", 0o444, "bad.md is read-only. Make it writable"),
        (
            f"# A\n{anchor(1)}\n".encode(),
            0o644,
            "bad.md:2: This anchor has no text below it. Remove",
        ),
    ],
    ids=["gbk", "oversized", "read-only", "conflict"],
)
def test_bad_input_names_the_file_the_line_and_the_way_out_and_changes_nothing(
    world, data, mode, said
):
    good, bad = world.write("folders/good.md", LEGACY), world.write("folders/bad.md", data)
    bad.chmod(mode)
    assert said in world.run("migrate", good, bad, "--yes", expect=1).stderr
    assert said in world.refusal("compact", path=str(bad), size=0, apply=True).message
    assert said in world.refusal("replace", path=str(bad), text="new", apply=True).message
    assert (good.read_text(), bad.read_bytes()) == (LEGACY, data)


def crowded():
    filler = "x" * 700
    return [
        record(1, f"## 2020-01-01 A rule\nNever commit .env. {filler}"),
        record(2, f"## 2020-01-02 Pinned\n{filler}", pinned=True),
        record(3, f"## Newer\n{filler}", created="2024-01-01T00:00:00Z"),
        record(4, f"## 2021年5月6日 Old\n{filler}", created="2025-01-01T00:00:00Z"),
        record(5, f"## Undated\n{filler}"),
        record(6, f"## {date.today()} Today\n{filler}"),
        record(7, f"## 2025-01-01 Newest\n{filler}"),
    ]


@pytest.mark.slow
def test_compaction_archives_the_oldest_whole_under_their_ids(world):
    path = world.write("MEMORY.md", *crowded())
    before = path.read_bytes()
    assert [memory["id"] for memory in world.json("compact", path)["archived"]] == [mem(4), mem(5)]
    assert path.read_bytes() == before
    world.json("compact", path, "--yes")
    assert world.read("MEMORY.md") == "\n".join(crowded()[:3] + crowded()[5:])
    assert world.op("show", id=mem(4))["shelf"] == "archive"
    assert f"## 2021年5月6日 Old\n{'x' * 700}\n" in world.read("archive.md")
    world.json("undo", "--yes")
    assert path.read_bytes() == before


def test_compaction_never_takes_today_a_rule_a_pin_or_legacy_text(world):
    path = world.write("workspaces/a/MEMORY.md", "# Legacy\n", *crowded())
    assert world.op("compact", path=str(path))["size"] == 3000
    world.op("compact", path=str(path), size=0, apply=True)
    assert world.titles() == [
        "2020-01-01 A rule",
        "2020-01-02 Pinned",
        f"{date.today()} Today",
        "Legacy",
    ]


def test_compaction_stays_in_the_library_and_needs_a_size_for_other_files(world):
    assert (
        world.refusal(
            "compact", path=str(world.write(world.project / "MEMORY.md", *crowded()))
        ).code
        == "not-in-library"
    )
    assert (
        world.refusal("compact", path=str(world.write("folders/a.md", *crowded()))).code
        == "no-size"
    )


@pytest.mark.slow
def test_replace_reconciles_ids_and_trashes_what_it_removes(world):
    path = world.write(
        "MEMORY.md", (record(1, "## Kept") + record(2, "## Dropped")).replace("\n", "\r\n")
    )
    new = world.write(
        world.project / "new.md", "## Dropped\n", record(1, "## Changed"), record(3, "## Foreign")
    )
    plan = world.json("replace", path, new)
    assert (plan["kept"], plan["foreign"], plan["removed"], len(plan["added"])) == (
        [mem(1)],
        [mem(3)],
        [mem(2)],
        1,
    )
    assert "-## Kept" in plan["diff"]
    assert world.titles() == ["Dropped", "Kept"]
    assert world.json("replace", path, new, "--yes")["added"] == plan["added"]
    assert (world.titles(), world.titles("trash")) == (
        ["Changed", "Dropped", "Foreign"],
        ["Dropped"],
    )
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    world.write("MEMORY.md", world.read("MEMORY.md").replace("Foreign", "Edited"))
    assert world.op("undo", apply=True)["skipped"] == [mem(3)]
    assert (world.titles(), world.titles("trash")) == (["Dropped", "Edited", "Kept"], [])


def test_a_lazy_rewrite_shows_every_removal_and_applies_nothing(world):
    path = world.write("MEMORY.md", record(1, "One"), record(2, "Two"))
    assert world.op("replace", path=str(path), text="rest of the file unchanged")["removed"] == [
        mem(1),
        mem(2),
    ]
    assert world.titles() == ["One", "Two"]


def test_replace_refuses_conflicts_and_ids_that_are_live_elsewhere(world):
    path = str(world.write("MEMORY.md", record(1, "One")))
    world.write("folders/a.md", record(2, "Two"))
    world.write("inbox.md", record(3, "Three", home={}))
    for text in (record(1, "a") + record(1, "b"), record(2, "Two"), record(3, "Three")):
        assert world.refusal("replace", path=path, text=text, apply=True).code == "duplicate-anchor"


def test_compaction_takes_what_was_typed_at_the_end_for_the_newest(world):
    dated = [record(1, "## 2020-01-01 Old"), record(2, f"## {date.today()} Today")]
    path = world.write("MEMORY.md", record(9, "## At the top"), *dated, record(3, "## Just typed"))
    archived = world.op("compact", path=str(path), size=0)["archived"]
    assert [memory["id"] for memory in archived] == [mem(9), mem(1)]


def test_a_second_rollback_says_that_it_was_done(world):
    world.op("migrate", paths=[str(world.write("MEMORY.md", LEGACY))], apply=True)
    world.op("migrate.rollback", apply=True)
    assert "already as it was" in world.refusal("migrate.rollback", apply=True).message
