import re
import shutil

import pytest

from tests.support.world import FIXTURES, mem, record


def contents(folder, pattern="**/*.md"):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.glob(pattern)
        if path.is_file() and ".state" not in path.parts
    }


@pytest.fixture
def dsh(world):
    """dsh-auto-memory's library, with the key that it would give this test's project."""
    folder = shutil.copytree(FIXTURES / "dsh-auto-memory", world.home / ".dsh/memory")
    key = "--" + re.sub(r'[\\/:*?"<>|]', "-", str(world.project)) + "--"
    (folder / "workspaces/--D--work-shop--").rename(folder / "workspaces" / key)
    return folder


@pytest.mark.slow
def test_a_library_of_dsh_auto_memory_opens_in_place_and_unchanged(world, library, dsh):
    before = contents(dsh, "**/*")
    assert world.json("location")["found"] == [str(dsh)]
    assert world.json("location", dsh)["present"] == 10
    assert not (dsh / ".state").exists()
    world.run("location", dsh, "--yes")
    sent = world.json("inject", "--all")["text"]
    assert all(text in sent for text in ("回复一律用中文", "pnpm", "scripts/deploy"))
    assert not any(text in sent for text in ("Hugo", "7890", "曾经", "发布评审"))
    note = world.op("show", id="mem_3e4c")
    assert note["project"] == library.project().key
    assert world.op("list", shelf="archive")["total"] == 3
    assert world.op("show", id="mem_506e")["journal"] == "reflection"
    world.run("check")
    assert contents(dsh, "**/*") == before
    added = world.op("add", title="New", project=True)["id"]
    assert world.op("show", id=added)["path"] == note["path"]


def test_such_a_library_can_be_imported_instead_with_its_ids_and_projects(world, library, dsh):
    before = contents(dsh, "**/*")
    assert world.op("import", path=str(dsh), apply=True)["added"] == 10
    assert world.op("show", id="mem_3e4c")["project"] == library.project().key
    assert world.op("show", id="mem_617f")["shelf"] == "archive"
    assert world.op("import", path=str(dsh))["skipped"] == 10
    assert (contents(dsh, "**/*"), (dsh / ".state").exists()) == (before, False)


def test_a_copy_of_a_librarys_markdown_alone_is_imported_with_its_shelves(world):
    world.op("add", title="Filed", folder="Build")
    world.op("trash", ids=[world.op("add", title="Binned")["id"]], apply=True)
    for path, data in contents(world.root).items():
        world.write(world.home / "copy" / path, data)
    world.op("location.set", path=str(world.home / "empty"), apply=True)
    world.op("import", path=str(world.home / "copy"), apply=True)
    assert [item["folder"] for item in world.op("list")["items"]] == ["Build"]
    assert (world.titles("trash"), world.titles("inbox")) == (["Binned"], [])


@pytest.mark.slow
def test_a_copy_takes_every_byte_and_the_settings_and_leaves_the_old_folder(world):
    world.write("MEMORY.md", "# Legacy\r\n\r\nx\r\n", record(1, "## One"))
    world.op("config.set", key="maxChars", value=5000)
    new, before = world.home / "新 place", contents(world.root)
    assert world.op("location.set", path=str(new), copy=True)["mode"] == "copy"
    assert not new.exists()
    world.op("location.set", path=str(new), copy=True, apply=True)
    assert contents(new) == before
    world.op("add", title="Two")
    assert (contents(world.root), world.titles()) == (before, ["Legacy", "One", "Two"])
    assert world.json("config", "get", "maxChars")["values"]["maxChars"] == 5000
    assert world.json("location", "--reset", "--yes")["path"] == str(world.root)
    assert (world.op("location.get")["source"], world.titles()) == ("default", ["Legacy", "One"])


def test_a_merge_backs_up_first_keeps_both_sides_and_proposes_newer_text(world):
    new, old = world.home / "other", {"created": "2026-01-01T00:00:00Z"}
    world.write(new / "MEMORY.md", record(1, "## Both\n\nold", **old), record(2, "## Theirs"))
    world.write(
        "MEMORY.md",
        record(1, "## Both\n\nnew", updated="2026-02-01T00:00:00Z", **old),
        record(3, "## Ours"),
    )
    theirs = (new / "MEMORY.md").read_bytes()
    preview = world.op("location.set", path=str(new), copy=True)
    done = world.op("location.set", path=str(new), copy=True, apply=True)
    for result in (preview, done):
        assert [result[key] for key in ("mode", "present", "added", "revised")] == [
            "merge",
            2,
            1,
            1,
        ]
    assert (world.titles(), world.titles("inbox")) == (["Both", "Ours", "Theirs"], ["Both"])
    assert world.op("show", id=mem(1))["body"] == "old"
    assert [copy.read_bytes() for copy in new.glob(".state/backups/pre-switch/*/*.md")] == [theirs]


@pytest.mark.slow
def test_a_library_that_was_moved_by_hand_can_be_pointed_to(world, library):
    first, second = world.home / "first", world.home / "second"
    world.op("location.set", path=str(first), apply=True)
    world.op("add", title="A")
    library.index.close()
    first.rename(second)
    assert world.json("location")["path"] == str(first)
    assert world.refusal("location.set", path=str(second), copy=True).code == "library-missing"
    assert world.json("location", second)["present"] == 1
    world.run("location", second, "--yes")
    assert (world.titles(), first.exists()) == (["A"], False)


def test_a_folder_that_cannot_hold_the_library_is_refused(world, monkeypatch):
    world.op("add", title="A")
    locked = world.home / "locked"
    locked.mkdir(0o500)
    for path, code in (
        (world.root / "inner", "bad-location"),
        (world.home, "bad-location"),
        (world.write(world.home / "file", "x"), "bad-location"),
        (" ", "bad-location"),
        (locked, "read-only"),
    ):
        assert world.refusal("location.set", path=str(path), copy=True, apply=True).code == code
    assert world.op("location.get")["path"] == str(world.root)
    monkeypatch.setenv("DSH_MEMORY_DIR", str(world.root))
    assert world.op("location.get")["variable"] == "DSH_MEMORY_DIR"
    assert world.refusal("location.set", path="../x", apply=True).code == "setting-locked"


def move(world, folder, copy=True):
    """Preview a move and apply it, and return what the preview told the user."""
    request = {"path": folder and str(folder), "copy": copy}
    preview = world.op("location.set", **request)
    assert world.op("location.set", **request, apply=True)["effects"] == preview["effects"]
    return " ".join(preview["effects"])


def sync_with(world, name):
    world.op("sync.set", backend="git", url=str(world.home / name), apply=True)


@pytest.mark.slow
@pytest.mark.parametrize("changed_meanwhile", [False, True])
def test_moving_back_keeps_all_that_was_decided_since(world, library, changed_meanwhile):
    names = ("Trashed", "Purged", "Archived", "Disabled", "Filed")
    ids = {name: world.op("add", title=name)["id"] for name in names}
    world.op("add", title="Of the project", project=True)
    sync_with(world, "remote.git")
    move(world, world.home / "away")
    world.op("sync.set", backend="off", apply=True)
    world.op("config.set", key="maxChars", value=5000)
    world.op("projects.set", localOnly=True)
    world.op("add", title="Private")
    world.op("trash", ids=[ids["Trashed"], ids["Purged"]], apply=True)
    world.op("purge", ids=[ids["Purged"]], apply=True)
    world.op("archive", ids=[ids["Archived"]], apply=True)
    world.op("edit", id=ids["Disabled"], enabled=False)
    world.op("edit", id=ids["Filed"], folder="Build", pinned=True)
    if changed_meanwhile:
        world.write("folders/own.md", record(1, "## Own"))
    told = move(world, None)
    assert ("maxChars" in told, "Sync stays off" in told) == (True, True)
    assert ("3 memories that you" if changed_meanwhile else "replaced") in told
    assert (library.settings().sync_backend, library.settings().max_chars) == ("off", 5000)
    assert {*world.titles()} - {"Own"} == {"Disabled", "Filed", "Of the project", "Private"}
    assert [world.titles(shelf) for shelf in ("inbox", "archive", "trash")] == [
        [],
        ["Archived"],
        ["Trashed"],
    ]
    filed, disabled = (world.op("show", id=ids[name]) for name in ("Filed", "Disabled"))
    assert (filed["folder"], filed["pinned"], disabled["enabled"]) == ("Build", True, False)
    assert library.project().local_only
    assert world.op("missing.list")["files"] == []


def test_moving_back_to_an_unchanged_folder_keeps_edits_and_deleted_folders(world):
    key = world.op("add", title="Port", body="80", folder="Old")["id"]
    move(world, world.home / "away")
    world.op("edit", id=key, body="81")
    world.op("folders.delete", folder="Old", apply=True)
    move(world, None)
    assert contents(world.root) == contents(world.home / "away")
    assert (world.op("show", id=key)["body"], world.op("missing.list")["files"]) == ("81", [])
    assert world.op("undo")["label"] == "delete a folder"


def test_the_settings_of_a_folder_without_memories_do_not_return(world, library):
    sync_with(world, "remote.git")
    move(world, world.home / "away")
    world.op("sync.set", backend="off", apply=True)
    world.op("add", title="Private")
    move(world, None)
    assert (library.settings().sync_backend, world.titles()) == ("off", ["Private"])


def test_a_merge_neither_uploads_nor_revives_the_other_librarys_memories(world, library):
    other = world.home / "other"
    world.write(other / "MEMORY.md", record(1, "## Never synced"))
    world.write(other / "trash.md", record(2, "## Both", home={}))
    world.write("MEMORY.md", record(2, "## Both"))
    sync_with(world, "remote.git")
    told = move(world, other)
    assert ("Sync will be off" in told, "goes to the inbox" in told) == (True, True)
    assert (library.settings().sync_backend, world.titles("inbox")) == ("off", ["Both"])


@pytest.mark.slow
def test_a_switch_says_that_the_folders_own_sync_and_settings_apply(world):
    sync_with(world, "remote.git")
    world.op("config.set", key="maxChars", value=5000)
    move(world, world.home / "away", copy=False)
    told = world.run("location", "--reset").stdout
    assert all(text in told for text in ("maxChars", "Sync will be on", "remote.git"))


def test_backups_keep_their_dates_when_the_library_is_moved(world):
    world.op("add", title="A")
    (folder,) = world.root.glob(".state/backups/undo/*")
    folder.rename(folder.with_name("00000001-20260102T030405.000000Z"))
    move(world, world.home / "away")
    assert [row["at"] for row in world.op("backups.list")["backups"]] == ["2026-01-02T03:04:05Z"]
