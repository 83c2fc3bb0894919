"""An older file that is put back, without sync."""

import os

import pytest

from memark.index import filters
from tests.support.world import mem, record


@pytest.fixture
def file(world):
    return world.root / "MEMORY.md"


def add(world, title, body="", **fields):
    return world.op("add", title=title, body=body, **fields)["id"]


def do(world, key, *operations):
    for operation in operations:
        world.op(operation, ids=[key], apply=True)


def bodies(world, shelf):
    items = world.op("list", shelf=shelf)["items"]
    return [world.op("show", id=item["id"])["body"] for item in items]


REMOVALS = {
    "purge": lambda world, key: do(world, key, "trash", "purge"),
    "trash": lambda world, key: do(world, key, "trash"),
    "archive": lambda world, key: do(world, key, "archive"),
    "disable": lambda world, key: world.op("edit", id=key, enabled=False),
}


@pytest.mark.parametrize("removal", REMOVALS)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_removed_memory_that_comes_back_waits_for_review(world, file, removal, line_end):
    key = add(world, "Removed")
    add(world, "Kept")
    old = file.read_bytes()
    REMOVALS[removal](world, key)
    file.write_bytes(old.replace(b"\n", line_end))
    assert (world.titles(), world.titles("inbox")) == (["Kept"], ["Removed"])
    assert "older version" in world.library.layout.errors.recent()[0].message
    assert b"Removed" not in file.read_bytes()
    do(world, key, "accept")
    assert "Removed" in world.op("inject", all=True)["text"]


def test_newer_text_stays_and_the_older_is_proposed_once(world, file):
    key = add(world, "Deploys", "Old.")
    old = file.read_bytes()
    world.op("edit", id=key, body="New.", tags=["ops"])
    for _ in range(2):
        file.write_bytes(old)
        assert (bodies(world, "live"), bodies(world, "inbox")) == (["New."], ["Old."])
    assert world.op("show", id=key)["tags"] == ["ops"]
    world.op("accept", all=True, apply=True)
    assert (bodies(world, "live"), bodies(world, "inbox")) == (["Old."], [])


def test_what_was_added_since_goes_to_the_trash(world, file):
    key = add(world, "Removed")
    old = file.read_bytes()
    do(world, key, "trash")
    add(world, "Added")
    file.write_bytes(old)
    assert (world.titles("inbox"), world.titles("trash")) == (["Removed"], ["Added"])


def test_an_edit_in_a_stale_buffer_does_not_erase_a_newer_one(world, file):
    key = add(world, "Deploys", "Old.")
    old = file.read_bytes()
    world.op("edit", id=key, body="New.")
    file.write_bytes(old.replace(b"Old.", b"Typed."))
    assert (bodies(world, "live"), bodies(world, "inbox")) == (["New."], ["Typed."])


def test_a_backup_that_replaces_a_lost_file_does_not_erase_newer_text(world, file):
    key = add(world, "Deploys", "Old.")
    old = file.read_bytes()
    world.op("edit", id=key, body="New.")
    file.unlink()
    assert world.titles() == []
    file.write_bytes(old)
    assert (bodies(world, "live"), bodies(world, "inbox")) == (["New."], ["Old."])


def test_a_hand_edit_is_kept_when_another_memory_shows_the_file_to_be_old(world, file):
    trashed = add(world, "Trashed", "Gone.")
    add(world, "Deploys", "Old.")
    old = file.read_bytes()
    do(world, trashed, "trash")
    file.write_bytes(file.read_bytes().replace(b"Old.", b"By hand."))
    assert bodies(world, "live") == ["By hand."]
    file.write_bytes(old)
    assert bodies(world, "live") == ["By hand."]
    assert sorted(bodies(world, "inbox")) == ["Gone.", "Old."]


def test_a_memory_that_was_moved_and_edited_is_not_doubled(world, file):
    key = add(world, "Deploys", "Old.")
    old = file.read_bytes()
    world.op("edit", id=key, body="New.", folder="Ops")
    file.write_bytes(old)
    assert (bodies(world, "live"), bodies(world, "inbox")) == (["New."], ["Old."])
    assert world.library.index.conflicted_files() == []


def test_a_memory_that_was_trashed_before_the_index_knew_it_waits_too(world):
    world.write("trash.md", record(1, "## Trashed", home={}, shelved="2026-01-01T00:00:00Z"))
    assert world.titles("trash") == ["Trashed"]
    world.write("MEMORY.md", record(1, "## Trashed"))
    assert (world.titles(), world.titles("inbox")) == ([], ["Trashed"])


def test_no_model_sees_an_old_version_before_a_writer_moves_it(world, file):
    key = add(world, "Deploys", "Old.")
    old = file.read_bytes()
    world.op("edit", id=key, body="New.")
    new, index = file.read_bytes(), world.library.index
    for data, visible in ((old, []), (new, ["New."])):
        file.write_bytes(data)
        index.refresh()
        assert [entry.body for entry in index.select(filters.visible(None, 0))] == visible
    assert (bodies(world, "inbox"), bodies(world, "trash")) == ([], [])


@pytest.mark.slow
def test_the_hook_sends_the_newer_text(world, file):
    key = add(world, "Deploys", "Old.")
    old = file.read_bytes()
    world.op("edit", id=key, body="New.")
    world.run("config", "set", "sessionDefault", "all")
    file.write_bytes(old)
    event = '{"hook_event_name": "SessionStart", "session_id": "one", "source": "startup"}'
    sent = world.run("hook", "claude-code", input=event).stdout
    assert "New." in sent and "Old." not in sent


def test_undoing_a_hand_edit_or_a_hand_deletion_is_an_edit(world, file):
    key = add(world, "Deploys", "First.")
    world.op("edit", id=key, body="Second.")
    add(world, "Other", "Kept.")
    before = file.read_text()
    for changed in (before.replace("Second.", "Third."), before[before.rindex("<!-- memory") :]):
        file.write_text(changed)
        world.titles()
        file.write_text(before)
        assert (sorted(bodies(world, "live")), bodies(world, "inbox")) == (["Kept.", "Second."], [])


def test_a_pin_can_be_removed_by_hand(world, file):
    key = add(world, "Deploys")
    old = file.read_bytes()
    world.op("edit", id=key, pinned=True)
    file.write_bytes(old)
    assert not world.op("show", id=key)["pinned"] and world.titles("inbox") == []


def test_a_memory_can_be_moved_out_of_the_trash_by_hand(world, file):
    world.write("MEMORY.md", record(1, "## Deploys"))
    do(world, mem(1), "trash")
    os.replace(world.root / "trash.md", file)
    assert world.titles() == ["Deploys"]


def test_a_restore_that_the_index_missed_is_not_an_old_file(world, monkeypatch):
    key = add(world, "Deploys")
    do(world, key, "trash")
    with monkeypatch.context() as patch:
        patch.setattr(world.library.index, "take_in", lambda *_: None)
        do(world, key, "restore")
    assert (world.titles(), world.titles("inbox")) == (["Deploys"], [])


@pytest.mark.parametrize("name", ["folders/MEMORY backup.md", "MEMORY+2.md"])
@pytest.mark.parametrize("has_unchanged", [False, True])
def test_an_older_file_under_a_new_name_sends_none_of_its_older_text(
    world, file, name, has_unchanged
):
    edited, disabled = add(world, "Deploys", "Old."), add(world, "Disabled")
    if has_unchanged:  # its repeated id stops writes to both files
        add(world, "Unchanged")
    old = file.read_bytes()
    world.op("edit", id=edited, body="New.")
    world.op("edit", id=disabled, enabled=False)
    copy = world.write(name, old)
    sent = world.op("inject", all=True)["text"]
    assert [text in sent for text in ("New.", "Old.", "Disabled")] == [True, False, False]
    assert "Old." in (copy.read_text() if has_unchanged else bodies(world, "inbox"))


def test_a_version_that_was_edited_by_hand_is_not_sent_from_a_second_file(world, file):
    world.write(file, record(1, "## Deploys\n\nOld."))
    assert bodies(world, "live") == ["Old."]
    world.write(file, record(1, "## Deploys\n\nNewer."))
    assert bodies(world, "live") == ["Newer."]
    world.write("folders/backup.md", record(1, "## Deploys\n\nOld."))
    assert (bodies(world, "live"), bodies(world, "inbox")) == (["Newer."], ["Old."])
