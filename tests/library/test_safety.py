"""Sequences that could lose a memory, double it, or let it out unreviewed."""

import json
import os
import sqlite3

import pytest

from memark.index import connection, filters
from memark.library.files import compaction, served
from memark.library.library import Library
from memark.library.lifecycle import inbox
from memark.messages import MemarkError
from memark.store import files, projects, settings
from memark.store.environment import pointer_file
from memark.store.layout import Layout
from memark.sync.local import exclusions
from memark.text.edits import apply_edits
from memark.text.meta import Meta
from tests.support.world import mem, record


def sync_on(world):
    settings.save(world.library.layout, {"syncBackend": "git"})


def test_a_pending_memory_that_a_replacement_drops_is_restored_to_the_inbox(world):
    inbox = world.write("inbox.md", record(1, "## One", home={}), record(2, "## Two", home={}))
    world.op("replace", path=str(inbox), text=record(2, "## Two", home={}), apply=True)
    world.op("restore", ids=[mem(1)], apply=True)
    assert (world.titles(), world.titles("inbox")) == ([], ["One", "Two"])


def test_a_pending_memory_that_an_undo_trashes_is_restored_to_the_inbox(world):
    world.write("inbox.md", record(1, "## One", home={}))
    sync_on(world)
    copy = world.op("duplicate", id=mem(1))["id"]
    world.op("undo", apply=True)
    world.op("restore", ids=[copy], apply=True)
    assert world.titles() == []


@pytest.mark.parametrize("path", ["MEMORY.md", "folders/work.md"])
def test_undo_leaves_a_memory_that_was_put_back_by_hand(world, path):
    world.write("MEMORY.md", record(1, "## Old"))
    world.op("trash", ids=[mem(1)], apply=True)
    world.write(path, record(1, "## Written again"))
    assert world.op("undo", apply=True)["skipped"] == [mem(1)]
    assert world.titles() == ["Written again"]


def test_undoing_a_replacement_does_not_duplicate_a_memory_that_is_live_elsewhere(world):
    notes = world.write("MEMORY.md", record(1, "## One"), record(2, "## Two"))
    world.op("replace", path=str(notes), text=record(2, "## Second"), apply=True)
    copied_from_trash = record(1, "## One", shelved="2026-01-01T00:00:00Z")
    world.write("folders/work.md", copied_from_trash)
    assert world.op("undo", apply=True)["skipped"] == [mem(1)]
    assert world.titles() == ["One", "Two"]


def test_with_sync_on_undoing_a_replacement_trashes_what_it_added(world):
    notes = world.write("MEMORY.md", record(1, "## One"))
    sync_on(world)
    world.op("replace", path=str(notes), text="## New\n", apply=True)
    world.op("undo", apply=True)
    assert (world.titles(), world.titles("trash")) == (["One"], ["New"])


def test_with_sync_on_undoing_a_migration_trashes_nothing(world):
    notes = world.write("MEMORY.md", "## One\n")
    sync_on(world)
    world.op("migrate", paths=[str(notes)], apply=True)
    world.op("undo", apply=True)
    assert (world.read("MEMORY.md"), world.titles("trash")) == ("## One\n", [])


def test_a_revision_follows_its_memory_to_another_scope(world, library):
    world.write("MEMORY.md", record(1, "## One"))
    with library.change("propose") as change:
        revision = inbox.propose_revision(change, change.get(mem(1)), "## Secret plan", Meta())
    key = world.op("projects.set", localOnly=True)["key"]
    world.op("move", ids=[mem(1)], scope="project")
    assert library.index.get(revision.id).project == key


@pytest.mark.parametrize(
    "saved",
    [
        b"\n---\nlocalOnly: true\n---\n",
        b"---\nlocalOnly: true\n",
        b"---\nlocalonly: true\n---\n",
        b"---\n  local_only: yes\n---\n",
        b'---\n"localOnly": true\n---\n',
        "---\nlocalOnly: true\n---\n".encode("utf-16"),
    ],
)
def test_a_project_stays_local_however_its_file_was_saved(world, library, saved):
    world.write("workspaces/shop/project.md", saved)
    assert exclusions.local_only_keys(library.layout) == {"shop"}
    assert projects.describe(library.layout, "shop").local_only


def test_a_rule_above_the_first_memory_does_not_open_front_matter(world):
    text = "## One\n\nname: Not the folder's\n\n---\n\nMore."
    world.write("folders/work.md", "---\n", record(1, text))
    world.op("folders.rename", folder="work", name="Office")
    assert world.library.index.get(mem(1)).text == text
    assert [folder["name"] for folder in world.op("folders.list")["folders"]] == ["Office"]


def test_a_folder_file_may_be_named_after_a_language(world):
    world.write("folders/C++11.md", record(1, "## One"))
    assert [folder["name"] for folder in world.op("folders.list")["folders"]] == ["C++11"]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_migration_keeps_a_meta_line_with_the_memory_that_lost_its_anchor(world, bom):
    notes = world.write("MEMORY.md", bom + '<!-- meta: {"enabled":false} -->\n## Off\n\n## On\n')
    world.op("list")
    assert world.library.index.count(filters.having(invalid=False)) == 0
    world.op("migrate", paths=[str(notes)], apply=True)
    items = world.op("list", sort="title")["items"]
    assert [(item["title"], item["enabled"]) for item in items] == [("Off", False), ("On", True)]


def test_a_memory_is_never_written_with_a_meta_line_too_long_to_read(world):
    world.write("MEMORY.md", record(1, "## One", other="x" * 99_900))
    assert world.refusal("edit", id=mem(1), tags=["t" * 100, "u" * 100]).code == "too-long"


def test_a_move_whose_last_write_cannot_be_read_back_loses_nothing(world, monkeypatch):
    notes = world.write("MEMORY.md", record(1, "## One"), record(2, "## Two"))
    read = files.read

    def held_by_a_scanner(path, *limit):
        if path == str(notes) and b"One" not in notes.read_bytes():
            raise PermissionError(13, "in use", path)
        return read(path, *limit)

    with monkeypatch.context() as patch:
        patch.setattr(files, "read", held_by_a_scanner)
        world.refusal("archive", ids=[mem(1)], apply=True)
    assert "One" in world.read("archive.md")
    assert (world.titles(), world.titles("archive")) == (["Two"], ["One"])


def test_a_write_is_not_reported_as_failed_when_only_its_undo_is(world):
    world.write(".state/backups/undo", "in the way")
    world.op("add", title="One")
    assert world.titles() == ["One"]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_a_link_that_loops_hides_no_other_file(world):
    world.write("folders/work.md", record(1, "## One"))
    (world.root / "folders/loop.md").symlink_to("loop.md")
    assert world.titles() == ["One"]


def test_compacting_unsaved_text_leaves_one_copy(world, library):
    notes = world.write("MEMORY.md", record(1, "## Saved"), record(2, "## Kept", pinned=True))
    library.refresh()
    typed = notes.read_bytes().replace(b"Saved", b"Typed")
    source = served.source(library.layout, str(notes), typed)
    edits = compaction.archive_from_editor(library, source, compaction.plan(library, source, 0))
    notes.write_bytes(apply_edits(typed, edits))
    assert (world.titles("archive"), world.titles("trash")) == (["Typed"], [])
    world.op("restore", ids=[mem(1)], apply=True)
    assert "meta" not in library.index.get(mem(1)).content


@pytest.mark.slow
def test_a_saved_library_that_is_not_there_is_not_recreated(world):
    drive = world.home / "drive" / "memories"
    os.makedirs(os.path.dirname(pointer_file()))
    with open(pointer_file(), "w") as file:
        json.dump({"library": str(drive)}, file)
    with pytest.raises(MemarkError) as caught, Library().change("add"):
        pass
    assert caught.value.code == "library-missing"
    assert str(drive) in world.run("add", "One", expect=1).stderr
    assert not drive.parent.exists()


@pytest.mark.parametrize(
    ("path", "ending"),
    [
        ("Memory.md", "<!-- meta: {} -->\nstray"),
        ("MEMORY.md", "<!-- memory:mem_12 -->\nbelow"),
        ("MEMORY.md", "```\nunclosed\r"),
    ],
)
def test_a_memory_added_below_a_fault_is_whole(world, path, ending):
    before = world.write(path, record(1, "## One"), ending).read_bytes()
    added = world.library.index.get(world.op("add", title="Two")["id"])
    assert (added.text, added.invalid, added.untrusted_tail) == ("## Two", False, "")
    assert (world.root / path).read_bytes().startswith(before)


def test_migration_splits_off_typed_headings_only_when_asked(world):
    notes = world.write("MEMORY.md", "Top\n", record(1, "## One\n\n## Two\n\n### Part\n\n## Three"))
    assert world.op("migrate", paths=[str(notes)])["anchors"] == 1
    plan = world.op("migrate", paths=[str(notes)], split=True, apply=True)["files"][0]
    assert world.titles() == ["One", "Three", "Top", "Two"]
    for operation in plan["operations"]:
        assert (
            world.library.index.get(operation["memoryId"]).digest == operation["legacyRecordDigest"]
        )


def test_memories_can_be_read_when_the_disk_has_no_room_for_the_index(world, monkeypatch):
    def no_room(path, *rest):
        if path != ":memory:":
            raise sqlite3.OperationalError("disk I/O error")
        return connect(path, *rest)

    connect = connection.connect
    monkeypatch.setattr(connection, "connect", no_room)
    monkeypatch.setattr(Layout, "is_full", lambda _: True)
    world.write("MEMORY.md", record(1, "## One"))
    assert world.titles() == ["One"]


@pytest.mark.parametrize("existing", [False, True])
def test_git_does_not_stage_this_machines_state(world, existing):
    world.git("init", cwd=world.home)
    if existing:
        world.write(".state/sync/credentials.json", "{}")
        world.write("MEMORY.md", record(1, "One"))
        world.titles()
    else:
        world.op("add", title="One")
        world.op(
            "sync.set",
            backend="webdav",
            url="https://example.invalid/",
            user="me",
            password="made-up",
            apply=True,
        )
    world.git("add", "-A", cwd=world.home)
    staged = world.git("ls-files", cwd=world.home)
    assert (".memark/MEMORY.md" in staged, ".state" in staged) == (True, False)
