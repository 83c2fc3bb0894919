"""What two devices end with, on real libraries."""

import json
import os
import shutil

import pytest

from memark.store import tombstones
from memark.store.writing import backups
from tests.support.world import mem, record
from tests.sync.machine import converge

SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


@pytest.fixture
def shared(a, b):
    key = a.add("Deploys", "On Fridays.", tags=["ops", "ci"])
    a.add("Other")
    a.sync(), b.sync()
    return key


def history(world, bare):
    return world.git("log", "--patch", "--all", cwd=bare)


@pytest.mark.slow
def test_every_shelf_scope_and_flag_arrives_as_the_same_markdown(a, b):
    a.add("Live", "Body", tags=["z", "a"], pinned=True, strength="rule")
    a.add("Of the project", project=True)
    a.do("archive", a.add("Archived", folder="工作 / 2026"))
    a.do("trash", a.add("Trashed"))
    a.op("journal.log", note="Ran the tests")
    a.write("inbox.md", record(1, "## Pending", home={}, source="auto", later={"key": [1]}))
    before = a.files()
    converge(a, b)
    assert a.files() == before
    assert b.folders() == ["工作 / 2026"]
    assert b.files().keys() == before.keys()
    for path in before.keys() - {"inbox.md"}:
        assert b.files()[path].rstrip() == before[path].rstrip()
    assert '"later":{"key":[1]}' in b.files()["inbox.md"].decode()


@pytest.mark.slow
def test_different_fields_of_one_memory_merge(a, b, shared):
    a.edit(shared, title="Releases", tags=["ci", "new"], folder="Work")
    b.edit(shared, body="On Mondays.", tags=["ops", "ci", "web"], pinned=True)
    converge(a, b)
    for device in (a, b):
        shown = device.show(shared)
        assert (shown["title"], shown["body"]) == ("Releases", "On Mondays.")
        assert (shown["folder"], shown["pinned"]) == ("Work", True)
        assert sorted(shown["tags"]) == ["ci", "new", "web"]
        assert device.titles("inbox") == []


@pytest.mark.slow
def test_the_loser_of_a_conflict_waits_on_every_device_and_can_be_taken_back(a, b, shared):
    a.edit(shared, body="Earlier.")
    b.retype("On Fridays.", "Later, by hand.")
    os.utime(b.root / "MEMORY.md", (4e9, 4e9))
    a.sync()
    assert b.sync()["conflicts"] == a.sync()["conflicts"] == 1
    (copy,) = a.ids("inbox")
    for device in (a, b):
        assert device.show(shared)["body"] == "Later, by hand."
        assert device.show(copy)["body"] == "Earlier."
        status = device.op("sync.status")
        assert (status["conflicts"], status["openConflicts"]) == (1, [copy])
    (backup,) = backups.listing(a.library.layout, "conflict")
    assert b"Earlier." in backups.load(backup)[0]["MEMORY.md"]
    a.do("accept", copy)
    converge(a, b)
    assert (b.show(shared)["body"], b.ids("inbox")) == ("Earlier.", [])


def lose_a_conflict(loser, winner, key):
    loser.edit(key, body="Earlier.")
    winner.retype("On Fridays.", "Later, by hand.")
    os.utime(winner.root / "MEMORY.md", (4e9, 4e9))
    loser.sync(), winner.sync()
    (copy,) = winner.ids("inbox")
    return copy


@pytest.mark.slow
def test_a_loser_taken_back_without_a_sync_base_survives_a_purge_of_its_memory(a, b, shared):
    copy = lose_a_conflict(a, b, shared)
    a.sync(), a.lose_state()
    b.do("trash", shared), b.do("purge", shared), b.sync()
    a.do("accept", copy)
    converge(a, b)
    assert a.show(shared)["body"] == b.show(shared)["body"] == "Earlier."


@pytest.mark.slow
def test_a_device_that_only_received_a_purge_does_not_purge_a_loser_taken_back(
    machine, bare, a, b, shared
):
    copy = lose_a_conflict(a, b, shared)
    c = machine("c").use("git", bare)
    c.sync()
    b.do("trash", shared), b.do("purge", shared), b.sync()
    a.sync()  # it still had the loser's text when the purge came
    c.do("accept", copy)
    converge(c, a, b)
    assert [device.show(shared)["body"] for device in (a, b, c)] == ["Earlier."] * 3


@pytest.mark.slow
def test_an_edit_that_follows_another_wins_whatever_the_clock_says(a, b, shared):
    b.retype("On Fridays.", "From a slow clock.")
    os.utime(b.root / "MEMORY.md", (1e9, 1e9))
    converge(b, a)
    assert (a.show(shared)["body"], a.ids("inbox")) == ("From a slow clock.", [])


@pytest.mark.slow
def test_an_undo_syncs(a, b, shared):
    a.edit(shared, body="A mistake.")
    converge(a, b)
    a.op("undo", apply=True)
    converge(a, b)
    assert (b.show(shared)["body"], b.ids("inbox")) == ("On Fridays.", [])


@pytest.mark.slow
@pytest.mark.parametrize("edit", ["there", "there by hand", "here"])
def test_a_stale_buffer_or_an_old_backup_does_not_undo_an_edit(a, b, shared, edit):
    stale = b.files()["MEMORY.md"].decode()
    if edit == "there by hand":
        a.retype("On Fridays.", "New.")
    else:
        (b if edit == "here" else a).edit(shared, body="New.")
    converge(a, b)
    b.write("MEMORY.md", stale)
    converge(b, a)
    for device in (a, b):
        bodies = [device.show(key)["body"] for key in (shared, *device.ids("inbox"))]
        assert bodies == ["New.", "On Fridays."]
    b.do("accept", *b.ids("inbox"))
    converge(b, a)
    assert (a.show(shared)["body"], a.ids("inbox")) == ("On Fridays.", [])


@pytest.mark.slow
def test_typing_a_text_back_by_hand_is_an_edit(a, b, shared):
    for old, new in (("Fridays", "Mondays"), ("Mondays", "Fridays")):
        a.retype(old, new)
        converge(a, b)
        assert (b.show(shared)["body"], b.ids("inbox")) == (f"On {new}.", [])


def test_other_line_ends_and_a_bom_are_no_change(a, shared):
    a.write("MEMORY.md", "\ufeff" + a.files()["MEMORY.md"].decode().replace("\n", "\r\n"))
    assert not a.sync()["uploaded"]


@pytest.mark.slow
def test_a_purge_holds_for_a_device_that_returns_after_its_tombstone_is_gone(a, b, shared):
    a.do("trash", shared), a.do("purge", shared)
    layout = a.library.layout
    assert tombstones.may_expire(layout, tombstones.load(layout)) == set()
    a.sync()
    assert tombstones.may_expire(layout, tombstones.load(layout)) == {shared}
    os.unlink(layout.absolute(tombstones.PATH))
    b.lose_state()
    converge(b, a)
    assert a.titles() == b.titles() == ["Other"]
    assert b.titles("trash") == []
    assert tombstones.load(layout) == {}


@pytest.mark.slow
@pytest.mark.parametrize("steps", [["trash"], ["trash", "purge"]])
@pytest.mark.parametrize("remover_first", [True, False])
def test_an_edit_survives_a_removal_that_did_not_know_of_it(a, b, shared, steps, remover_first):
    for step in steps:
        a.do(step, shared)
    b.edit(shared, body="Still needed.")
    converge(*((a, b) if remover_first else (b, a)))
    shown = a.show(shared)
    assert (shown["body"], shown["shelf"], shown["tags"]) == ("Still needed.", None, ["ops", "ci"])
    a.do("trash", shared)
    converge(a, b)
    assert b.ids("trash") == [shared]


@pytest.mark.slow
def test_a_restore_survives_a_purge_that_did_not_know_of_it(a, b, shared):
    a.do("trash", shared)
    converge(a, b)
    a.do("purge", shared), b.do("restore", shared)
    converge(a, b)
    assert a.titles() == b.titles() == ["Deploys", "Other"]


@pytest.mark.slow
def test_a_restore_does_not_outlast_a_purge_that_knew_of_it(a, b, shared):
    a.do("trash", shared)
    converge(a, b)
    b.do("restore", shared), b.sync()
    a.do("purge", shared), a.sync()
    b.do("trash", shared), b.do("purge", shared)
    converge(b, a)
    assert a.titles() == b.titles() == ["Other"]


@pytest.mark.slow
def test_a_purge_without_ancestry_holds_and_the_remotes_text_awaits_review(a, b, shared):
    a.lose_state()
    a.edit(shared, body="Never.")
    a.do("trash", shared), a.do("purge", shared)
    converge(a, b)
    assert a.titles() == b.titles() == ["Other"]
    (kept,) = b.ids("inbox")
    assert a.show(kept)["body"] == "On Fridays."
    b.do("accept", kept)
    assert b.titles() == ["Deploys", "Other"]


@pytest.mark.slow
@pytest.mark.parametrize("purger_first", [True, False])
def test_a_purge_holds_against_its_own_text_from_a_copied_library(
    machine, a, b, shared, purger_first
):
    a.edit(shared, body="Not sent yet.")
    a.library.index.close()
    shutil.copytree(a.root, a.root.with_name("copy"))
    copy = machine("copy")
    a.do("trash", shared), a.do("purge", shared)
    converge(*((a, copy) if purger_first else (copy, a)), b)
    assert a.titles() == b.titles() == copy.titles() == ["Other"]


@pytest.mark.slow
def test_an_edit_is_no_restore_of_a_memory_that_an_earlier_edit_kept_from_the_trash(
    machine, a, b, shared
):
    a.do("trash", shared)
    b.edit(shared, body="On Mondays.")
    converge(a, b)
    a.edit(shared, body="On Sundays.")
    a.library.index.close()
    shutil.copytree(a.root, a.root.with_name("copy"))
    copy = machine("copy")
    a.do("trash", shared), a.do("purge", shared), a.sync()
    converge(copy, a, b)
    assert [device.titles() for device in (a, b, copy)] == [["Other"]] * 3


@pytest.mark.slow
def test_an_edit_back_to_a_text_that_was_once_trashed_stays_live(a, b, shared):
    a.do("trash", shared)
    b.edit(shared, body="On Mondays.")
    converge(a, b)
    for body in ("On Sundays.", "On Fridays."):
        b.edit(shared, body=body)
        converge(a, b)
    assert (a.show(shared)["shelf"], a.show(shared)["body"]) == (None, "On Fridays.")


@pytest.mark.slow
def test_a_renamed_or_deleted_folder_stays_so(a, b):
    kept = a.add("Kept", folder="Old")
    a.add("Unfiled later", folder="Doomed")
    a.op("folders.create", name="Empty")
    converge(a, b)
    assert b.folders() == ["Old", "Doomed", "Empty"]
    a.op("folders.rename", folder="Old", name="New")
    a.op("folders.delete", folder="Doomed", apply=True)
    late = b.add("Added meanwhile", folder="Doomed")
    converge(b, a)
    for device in (a, b):
        assert device.folders() == ["New", "Empty"]
        assert (device.show(kept)["folder"], device.show(late)["folder"]) == ("New", None)
        assert len(device.ids()) == 3


@pytest.mark.slow
def test_two_folders_never_end_with_one_name(a, b):
    a.add("One", folder="Old")
    converge(a, b)
    a.op("folders.rename", folder="Old", name="New")
    b.add("Two", folder="New")
    converge(a, b)
    assert sorted(a.folders()) == sorted(b.folders()) == ["New", "New (2)"]


@pytest.mark.slow
def test_a_link_between_projects_also_takes_what_was_added_meanwhile(a, b):
    a.add("Early", project=True)
    a.write("workspaces/other/MEMORY.md", record(1, "## Other"))
    converge(a, b)
    a.op("projects.link", key=a.library.project().key, to="other", apply=True)
    b.add("Late", project=True)
    converge(a, b)
    assert b.library.project().key == "other"
    assert [device.show(key)["project"] for device in (a, b) for key in device.ids()] == [
        "other"
    ] * 6


def test_two_fresh_libraries_do_not_double_their_samples(a, b):
    a.op("samples.seed"), b.op("samples.seed")
    expected = [a.ids(), a.ids("inbox"), a.folders()]
    assert expected[0]
    converge(a, b)
    assert [b.ids(), b.ids("inbox"), b.folders()] == expected
    assert b.ids("archive") == []


@pytest.mark.slow
@pytest.mark.parametrize("with_state", [True, False])
def test_a_copied_library_is_a_device_of_its_own(machine, a, bare, shared, with_state):
    a.library.index.close()
    ignored = shutil.ignore_patterns(*([] if with_state else [".state"]))
    shutil.copytree(a.root, a.root.with_name("copy"), ignore=ignored)
    copy = machine("copy").use("git", bare)
    a.edit(shared, body="Newer.")
    a.add("From the first"), copy.add("From the copy")
    converge(a, copy)
    assert a.titles() == copy.titles() == ["Deploys", "From the copy", "From the first", "Other"]
    assert (copy.show(shared)["body"], copy.ids("inbox")) == ("Newer.", [])


def test_absence_without_a_tombstone_deletes_nothing(a, b, shared):
    with a.library.change("test") as change:
        change.remove(shared)
    converge(a, b)
    assert a.titles() == b.titles() == ["Deploys", "Other"]


@pytest.mark.slow
def test_a_damaged_sync_base_is_set_aside(a, b, shared):
    (a.root / ".state/sync/ledger").write_bytes(b"\0" * 100)
    a.add("Later")
    converge(a, b)
    assert b.titles() == ["Deploys", "Later", "Other"]


@pytest.mark.slow
def test_the_same_file_migrated_twice_ends_as_one_memory_each(a, b):
    for device in (a, b):
        device.write("MEMORY.md", "## One\n\nFirst.\n\n## Two\n\nSecond.\n")
        device.op("migrate", paths=[str(device.root / "MEMORY.md")], apply=True)
    first = a.ids()
    converge(a, b)
    assert a.ids() == b.ids() == first
    assert sorted(b.show(key)["mergedInto"] for key in b.ids("archive")) == first


@pytest.mark.slow
def test_copies_made_on_purpose_stay(a, b, shared):
    a.add("Deploys", "On Fridays.")
    converge(a, b)
    assert b.titles() == ["Deploys", "Deploys", "Other"]


def test_a_legacy_block_takes_the_anchor_of_its_arriving_duplicate(a, b):
    a.write("MEMORY.md", record(1, "## One\n\nFirst.") + record(2, "## Two\n\nSecond."))
    b.write("MEMORY.md", "## One\n\nFirst.\n\n## Mine\n\nNo twin.\n\n## Two\n\nSecond.\n")
    converge(a, b)
    assert b.titles() == ["Mine", "One", "Two"]
    assert (b.show(mem(1))["body"], b.show(mem(2))["body"]) == ("First.", "Second.")
    assert a.titles() == ["One", "Two"]
    assert b.sync()["leftBehind"]["legacyBlocks"] == 1


@pytest.mark.slow
def test_a_local_only_project_neither_leaves_nor_changes(world, bare, a, b):
    a.add("Private", project=True, folder="Client name")
    a.do("trash", a.add("Private too", project=True))
    a.add("Public")
    key = a.library.project().key
    assert [
        project["name"] for project in a.op("sync.set", backend="git", url="x")["projects"]
    ] == ["shop"]
    a.retype("name:", "localOnly: true\nname:", f"workspaces/{key}/project.md")
    assert a.op("sync.set", backend="git", url="x")["projects"] == []
    assert a.sync()["leftBehind"]["localOnly"] == [{"key": key, "name": "shop", "memories": 2}]
    assert not any(word in history(world, bare) for word in ("Private", "Client", "shop"))
    b.add("Theirs", project=True)
    converge(b, a)
    assert a.titles() == ["Private", "Public"]
    a.op("projects.set", localOnly=False)
    converge(a, b)
    assert a.titles() == b.titles() == ["Private", "Public", "Theirs"]


def test_a_new_remote_gets_nothing_of_a_project_that_has_become_local_only(world, tmp_path, a):
    a.add("Private", project=True), a.add("Public")
    a.sync()
    a.retype("name:", "localOnly: true\nname:", f"workspaces/{a.library.project().key}/project.md")
    world.git("init", "--bare", second := tmp_path / "second.git")
    a.use("git", second).sync()
    assert "Public" in history(world, second)
    assert "Private" not in history(world, second)


@pytest.mark.slow
def test_a_secret_stays_here_and_the_last_synced_version_stands(world, bare, a, b, shared):
    a.retype("On Fridays.", f"Token: {SECRET}")
    assert [memory["id"] for memory in a.sync()["leftBehind"]["secrets"]] == [shared]
    b.edit(shared, pinned=True)
    converge(b, a)
    assert SECRET not in history(world, bare)
    assert b.show(shared)["body"] == "On Fridays."
    a.retype(SECRET, "in the vault")
    converge(a, b)
    assert (b.show(shared)["body"], a.show(shared)["pinned"]) == ("Token: in the vault", True)


@pytest.mark.slow
def test_where_an_import_came_from_stays_on_its_machine(world, bare, a, b):
    a.write("MEMORY.md", record(1, "## Imported", origin="/home/someone/CLAUDE.md"))
    converge(a, b)
    b.edit(mem(1), body="Edited there.")
    converge(b, a)
    assert "someone" not in history(world, bare)
    assert json.dumps("/home/someone/CLAUDE.md") in a.files()["MEMORY.md"].decode()


def test_a_broken_meta_line_is_excluded_and_reported(a, b, shared):
    a.retype('"tags":[', '"tags":')
    assert [memory["id"] for memory in a.sync()["leftBehind"]["broken"]] == [shared]
    b.sync()
    assert b.show(shared)["tags"] == ["ops", "ci"]


@pytest.mark.slow
def test_nothing_that_a_file_can_hold_makes_other_devices_refuse_the_remote(a, b):
    odd = "## Odd\n\na\u2028b\tc\x0c\n\n```\nunclosed  "
    a.write(
        "MEMORY.md",
        record(1, "\u3000")
        + record(2, "## Far off", updated="2999-01-01T00:00:00Z", tags=["a/b", "a/b", "<x>"])
        + record(3, odd, ratio=0.5, **{"shelf": 1, "tags/x": 2})
        + record(5, "## Broken meta", ratio=float("nan")),
    )
    a.write("folders/hand made.md", "---\nid: ../a b\norder: 1.5\n---\n" + record(4, "Bare"))
    os.utime(a.root / "folders/hand made.md", (-5, -5))
    os.makedirs(os.fsencode(a.root / "workspaces") + b"/caf\xe9")
    converge(a, b)
    assert (b.titles(), b.folders()) == (["Bare", "Far off", "Odd"], ["hand made"])
    assert odd.encode() in b.files()["MEMORY.md"]


@pytest.mark.slow
def test_a_conflict_or_a_missing_file_stops_the_sync(world, bare, a, b, shared):
    b.add("Waiting")
    b.sync()
    before, text = history(world, bare), a.files()["MEMORY.md"].decode()
    a.write("MEMORY.md", text + text)
    assert a.sync_error().code == "conflict"
    a.write("MEMORY.md", text)
    a.library.refresh()
    (a.root / "MEMORY.md").unlink()
    assert a.sync_error().code == "missing-file"
    assert history(world, bare) == before
    a.op("missing.restore", apply=True)
    converge(a, b)
    assert a.titles() == b.titles() == ["Deploys", "Other", "Waiting"]


def test_a_revision_stays_with_a_memory_that_was_moved_by_hand_to_a_local_project(a, b):
    a.write("workspaces/private/project.md", "---\nlocalOnly: true\n---\n")
    a.write("workspaces/private/MEMORY.md", record(1, "## Old"))
    a.write("inbox.md", record(2, "## New", home={}, revises=mem(1)))
    converge(a, b)
    assert (a.titles("inbox"), b.titles("inbox")) == (["New"], [])
