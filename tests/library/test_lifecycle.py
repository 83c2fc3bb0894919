"""Shelves, proposals and retention."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memark.library.lifecycle import inbox, retention
from memark.store import tombstones
from memark.store.writing.lock import locked
from memark.text import dates
from memark.text.meta import Meta
from tests.support.world import anchor, mem, record


def shelf_of(world, number):
    return world.op("show", id=mem(number))["shelf"]


def do(world, operation, *numbers, **arguments):
    return world.op(operation, ids=list(map(mem, numbers)), apply=True, **arguments)


def test_restoring_never_skips_the_review(world):
    world.write("inbox.md", record(1, "# Rejected", home={}), record(2, "# Deleted", home={}))
    do(world, "archive", 1)
    do(world, "trash", 1)
    world.write("inbox.md", "Not empty\n")
    do(world, "restore", 1, 2)
    assert (shelf_of(world, 1), shelf_of(world, 2)) == ("inbox", "inbox")
    do(world, "accept", 1)
    assert world.read("MEMORY.md") == record(1, "# Rejected")


def test_memories_that_move_together_keep_their_order_however_they_were_chosen(world):
    world.write("inbox.md", *(record(n, f"# Part {n}", home={}) for n in (1, 2, 3)))
    for operation in ("accept", "archive", "restore", "trash", "restore"):
        do(world, operation, 3, 1, 2)
    assert re.findall(r"# Part (\d)", world.read("MEMORY.md")) == ["1", "2", "3"]


def test_what_was_trashed_from_the_archive_returns_there(world):
    world.write("MEMORY.md", record(1, "# One"))
    for operation, shelf in [
        ("archive", "archive"),
        ("trash", "trash"),
        ("restore", "archive"),
        ("restore", None),
    ]:
        do(world, operation, 1)
        assert shelf_of(world, 1) == shelf


@pytest.mark.parametrize("operation", ["accept", "restore", "purge"])
def test_a_memory_on_the_wrong_shelf_stops_the_whole_request(world, operation):
    world.write("MEMORY.md", record(1, "# Live"))
    shelf = "inbox" if operation == "accept" else "trash"
    world.write(f"{shelf}.md", record(2, "# Shelved", home={}))
    assert world.refusal(operation, ids=[mem(2), mem(1)], apply=True).code == "wrong-shelf"
    assert world.refusal(operation, ids=[], apply=True).code == "bad-request"
    assert world.titles(shelf) == ["Shelved"]


@pytest.mark.parametrize("home", [{}, {"home": {"project": "../out"}}, {"home": 3}])
def test_an_unreadable_home_is_asked_for(world, home):
    world.write("inbox.md", record(1, "# Lost", **home), record(2, "# Fine", home={}))
    assert world.refusal("accept", ids=[mem(1)], folder="Work").code == "no-home"
    result = world.op("accept", all=True, apply=True)
    assert (result["ids"], [skipped["code"] for skipped in result["skipped"]]) == (
        [mem(2)],
        ["no-home"],
    )
    do(world, "accept", 1, scope="project", folder="Work")
    shown = world.op("show", id=mem(1))
    assert (shown["shelf"], shown["projectName"], shown["folder"]) == (None, "shop", "Work")


def test_what_changed_after_it_was_shown_is_not_accepted(world):
    world.write("inbox.md", record(1, "# Harmless", home={}))
    version = world.op("show", id=mem(1))["version"]
    world.write("inbox.md", record(1, "# Something else", home={}))
    assert world.refusal("accept", ids=[mem(1)], versions=[version], apply=True).code == "stale"


def test_accepting_can_replace_a_live_memory(world):
    world.write("MEMORY.md", record(1, "# Port 80"))
    world.write("inbox.md", record(2, "# Port 8080", home={}))
    assert do(world, "accept", 2, replaces=[mem(1)])["archived"] == [mem(1)]
    assert world.op("show", id=mem(1))["mergedInto"] == mem(2)
    assert world.op("show", id=mem(2))["sourceMemoryIds"] == [mem(1)]
    assert (world.titles(), world.titles("archive")) == (["Port 8080"], ["Port 80"])


def test_accepting_a_summary_archives_its_logs_and_nothing_else(world):
    world.write("workspaces/p/2020-01-01.md", record(1, "# Log"), record(2, "# Other log"))
    world.write("MEMORY.md", record(3, "# Standing"))
    sources = [mem(1), mem(3), mem(9)]
    world.write("inbox.md", record(4, "# Summary", home={"project": "p"}, sourceMemoryIds=sources))
    assert world.op("review", id=mem(4))["logs"] == 1
    assert do(world, "accept", 4)["archived"] == [mem(1)]
    assert (world.titles(), world.titles("archive")) == (["Standing", "Summary"], ["Log"])
    do(world, "restore", 1)
    assert "# Log" in world.read("workspaces/p/2020-01-01.md")


def test_a_merge_loses_no_text_and_does_not_guess_a_scope(world):
    world.write("MEMORY.md", record(1, "# One\nfirst", tags=["a"]), record(2, "bare", pinned=True))
    world.write("workspaces/p/MEMORY.md", record(3, "# Three\nthird", tags=["b"], strength="rule"))
    ids = [mem(1), mem(2), mem(3)]
    assert world.refusal("merge", ids=ids).code == "no-home"
    assert world.refusal("merge", ids=[mem(1), mem(1)]).code == "bad-request"
    assert world.refusal("merge", ids=ids[:2], body="x" * 20_001).code == "too-long"
    merged = world.op("show", id=do(world, "merge", 1, 2, 3, projectKey="p")["id"])
    assert merged["text"] == "## One\n\nfirst\n\nbare\n\n### Three\n\nthird"
    assert (merged["tags"], merged["pinned"], merged["strength"]) == (["a", "b"], True, "rule")


def propose(world, text="# One\nnew", **meta):
    with world.library.change("propose") as change:
        return inbox.propose_revision(change, change.get(mem(1)), text, Meta(**meta)).id


def test_a_revision_changes_its_target_under_the_same_id(world):
    world.write("folders/a.md", record(1, "# One\nold", pinned=True, tags=["a"]))
    proposal = propose(world, tags=("b",), origin="/f", origin_digest="d")
    assert {"-old", "+new", "-Tags: a", "+Tags: b"} <= set(
        world.op("proposals.diff", id=proposal)["diff"].split("\n")
    )
    world.op("accept", ids=[proposal], apply=True)
    shown = world.op("show", id=mem(1))
    assert [shown[key] for key in ("body", "pinned", "tags", "folder", "origin", "proposal")] == [
        "new", True, ["b"], "a", "/f", None,
    ]  # fmt: skip
    assert list(tombstones.load(world.library.layout)) == [proposal]
    world.op("undo", apply=True)
    assert (world.op("show", id=mem(1))["body"], world.titles("inbox")) == ("old", ["One"])


@pytest.mark.parametrize("meanwhile", ["edit", "trash", "purge"])
def test_a_stale_revision_is_refused_but_a_conflicts_loser_is_taken_back(world, meanwhile):
    world.write("MEMORY.md", record(1, "# One\nold"))
    revision, loser = propose(world), propose(world, "# One\nlost", conflict=True)
    if meanwhile == "edit":
        world.op("edit", id=mem(1), body="mine")
    else:
        do(world, "trash", 1)
    if meanwhile == "purge":
        do(world, "purge", 1)
    assert world.op("proposals.diff", id=revision)["stale"]
    assert world.refusal("accept", ids=[revision], apply=True).code == "stale"
    assert world.op("accept", all=True, apply=True)["ids"] == [loser]
    world.op("accept", ids=[revision], separately=True, apply=True)
    assert sorted(card["excerpt"] for card in world.op("list")["items"]) == ["lost", "new"]


def test_of_two_revisions_accepted_together_the_second_is_stale(world):
    world.write("MEMORY.md", record(1, "# One\nold"))
    first, second = propose(world), propose(world, "# One\nother")
    assert world.refusal("accept", ids=[first, second], apply=True).code == "stale"
    assert world.op("show", id=mem(1))["body"] == "old"


def propose_file(world, text, path="MEMORY.md"):
    with world.library.change("propose") as change:
        return inbox.propose_file(change, world.library, str(world.root / path), text, Meta()).id


def test_a_rewrite_shows_every_removal_and_trashes_what_it_drops(world):
    file = world.write("MEMORY.md", record(1, "# One"), record(2, "# Two"))
    before, text = file.read_bytes(), record(1, "# One\nrest of the file unchanged")
    proposal = propose_file(world, text)
    assert propose_file(world, text) == proposal and file.read_bytes() == before
    assert "\n-# Two" in world.op("proposals.diff", id=proposal)["diff"]
    assert world.op("accept", all=True)["skipped"][0]["code"] == "accept-alone"
    for _ in range(2):
        world.op("accept", ids=[proposal], apply=True)
        assert (file.read_text(), world.titles("trash"), world.titles("inbox")) == (
            text,
            ["Two"],
            [],
        )
        world.op("undo", apply=True)
        assert file.read_bytes() == before


def test_a_rewrite_of_a_file_that_has_changed_is_refused(world):
    world.write("MEMORY.md", record(1, "# One"))
    proposal = propose_file(world, "# Summary\n")
    file = world.write("MEMORY.md", record(1, "# One\nby hand"))
    assert world.refusal("accept", ids=[proposal], apply=True).code == "stale"
    assert "has changed" in world.op("review", id=proposal)["changes"]["stale"]
    assert "by hand" in file.read_text()


def trashed(number, days_ago, kept_for=30):
    at = time.time() - days_ago * 86400
    until = {"purgeAfter": dates.timestamp(at + kept_for * 86400)} if kept_for else {}
    return record(number, f"# {number}", home={}, shelved=dates.timestamp(at), **until)


def expire(world):
    world.library.refresh()
    retention.expire(world.library)
    return world.titles("trash")


def test_the_trash_expires_by_each_records_own_date_after_a_backup(world, monkeypatch):
    broken = f"{anchor(5)}\n<!-- meta: {{oops -->\n# 5\n"
    world.write(
        "trash.md", trashed(1, 31), trashed(2, 29), trashed(3, 31, 90), trashed(4, 999, 0), broken
    )
    for days in ("0", "60"):
        monkeypatch.setenv("MEMARK_RECYCLE_DAYS", days)
        assert expire(world) == list("12345")
    monkeypatch.setenv("MEMARK_RECYCLE_DAYS", "7")
    assert expire(world) == list("2345")
    assert list(tombstones.load(world.library.layout)) == [mem(1)]
    (backup,) = world.root.glob(".state/backups/pre-purge/*/*trash.md")
    assert "# 1" in backup.read_text()
    assert world.refusal("undo").code == "nothing-to-undo"


def test_expiry_waits_for_no_other_writer(world):
    world.write("trash.md", trashed(1, 31))
    with locked(world.library.layout), ThreadPoolExecutor() as other:
        assert other.submit(expire, world).result() == ["1"]
    assert expire(world) == []


def test_a_new_period_redates_the_trash(world):
    world.write("trash.md", trashed(1, 10), trashed(2, 1, 0))
    world.op("trash.retention", days=0, apply=True)
    assert "purgeAfter" not in world.read("trash.md")
    assert world.op("trash.retention", days=7, apply=True)["ids"] == [mem(1)]
    left = dates.seconds(world.op("show", id=mem(2))["purgeAfter"]) - time.time()
    assert round(left / 86400) == 6


def test_a_tombstone_expires_only_once_sync_has_no_need_of_it(world):
    old = {mem(1): [1.0, "d"], mem(2): [1.0, "d"], mem(3): [time.time(), "d"]}
    world.write(".state/tombstones.json", json.dumps(old))
    world.write(".state/config.json", '{"syncBackend": "git"}')
    layout = world.library.layout
    tombstones.record_synced(
        layout, {k: v for k, v in tombstones.load(layout).items() if k != mem(2)}
    )
    expire(world)
    assert sorted(tombstones.load(layout)) == [mem(2), mem(3)]
    cleared = world.op("tombstones.prune", all=True, apply=True)
    assert (cleared["count"], cleared["remaining"], cleared["unsent"]) == (1, 1, 1)


def test_emptying_the_trash_spares_a_live_memory_with_the_same_id(world):
    world.write("MEMORY.md", record(1, "# Live"))
    world.write("trash.md", record(1, "# Copy", home={}), record(2, "# Gone", home={}))
    assert world.op("purge", all=True, apply=True)["ids"] == [mem(2)]
    assert (world.read("trash.md"), world.titles()) == ("", ["Live"])
    assert list(tombstones.load(world.library.layout)) == [mem(2)]


def test_what_was_purged_is_recovered_from_its_backup(world):
    world.write("trash.md", trashed(1, 31), trashed(2, 1))
    assert expire(world) == ["2"]
    (backup,) = world.op("backups.list", kind="pre-purge")["backups"]
    assert world.op("backups.recover", path=backup["path"], apply=True)["ids"] == [mem(1)]
    assert (expire(world), tombstones.load(world.library.layout)) == (["1", "2"], {})
    assert world.refusal("backups.recover", path=str(world.project)).code == "damaged-backup"


def test_a_file_with_a_conflict_is_refused_in_the_preview_and_blocks_no_other(world):
    world.write("inbox.md", record(1, "# One", home={}), record(2, "# Twice"), record(2, "# Twice"))
    world.write("inbox+2.md", record(3, "# Three", home={}))
    assert world.refusal("accept", ids=[mem(1)]).code == "duplicate-anchor"
    assert world.op("accept", all=True, apply=True)["ids"] == [mem(3)]


@pytest.mark.parametrize("conflict", [False, True])
def test_what_the_user_sets_on_a_revision_is_kept_when_it_is_accepted(world, library, conflict):
    world.write("MEMORY.md", record(1, "# One\nold"))
    revision = propose(world, conflict=conflict)
    world.op("edit", id=revision, pinned=True, enabled=False)
    world.op("move", ids=[revision], folder="Build", scope="project")
    diff = world.op("proposals.diff", id=revision)["diff"].split("\n")
    assert {"+Folder: Build", "+Project: shop", "+Pinned", "+Disabled"} <= set(diff)
    world.op("accept", ids=[revision], apply=True)
    shown = world.op("show", id=mem(1))
    assert (shown["body"], shown["pinned"], shown["enabled"]) == ("new", True, False)
    assert (shown["folder"], shown["project"]) == ("Build", library.project().key)
    assert world.titles("inbox") == []


def test_a_revision_can_be_accepted_into_a_folder(world):
    world.write("MEMORY.md", record(1, "# One\nold"))
    world.op("accept", ids=[propose(world)], folder="Build", apply=True)
    assert world.op("show", id=mem(1))["folder"] == "Build"


def test_a_revision_does_not_revert_a_later_move_or_pin_of_its_target(world):
    world.write("MEMORY.md", record(1, "# One\nold"))
    revision = propose(world)
    world.op("edit", id=mem(1), folder="Build", pinned=True)
    world.op("accept", ids=[revision], apply=True)
    shown = world.op("show", id=mem(1))
    assert (shown["body"], shown["folder"], shown["pinned"]) == ("new", "Build", True)
