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
