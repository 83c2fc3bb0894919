import os

import pytest
from attrs import evolve

from memark.index import filters, orders
from memark.messages import MemarkError
from memark.store import settings, tombstones
from memark.text.types import Home
from tests.support.world import anchor, mem, record


def shelve(world, number, shelf):
    with world.library.change("shelve") as change:
        change.put(change.shelved(change.get(mem(number)), shelf))


def restore(world, memory_id):
    with world.library.change("restore") as change:
        change.put(change.live(change.get(memory_id)))


def test_a_move_keeps_id_text_and_unknown_keys_and_is_restored_to_its_folder(world):
    world.write("workspaces/shop-1/folders/Build.md", record(1, "## One\n\nbody", later=1))
    shelve(world, 1, "trash")
    assert "One" not in world.read("workspaces/shop-1/folders/Build.md")
    restore(world, mem(1))
    shown = world.op("show", id=mem(1))
    assert (shown["project"], shown["folder"], shown["body"], shown["shelf"]) == (
        "shop-1",
        "Build",
        "body",
        None,
    )
    assert '{"later":1}' in world.read("workspaces/shop-1/folders/Build.md")


def test_an_unreadable_home_is_asked_for(world):
    world.write("inbox.md", record(1, "Typed here"))
    with pytest.raises(MemarkError, match="Choose the scope"):
        restore(world, mem(1))


@pytest.mark.parametrize("spoiled", [record(1, "x" * 300_000), "<!-- memory:oops -->\n", b"\xff"])
def test_a_full_or_conflicted_file_continues_in_a_sibling(world, spoiled):
    before = world.write("MEMORY.md", spoiled).read_bytes()
    world.op("add", title="Next")
    assert (world.root / "MEMORY.md").read_bytes() == before
    assert "## Next" in world.read("MEMORY+2.md")


def test_any_folder_name_stays_in_the_library(world):
    names = ["a/b", "CON", "..", "Build", "build", "构建", "x+2", "-->"]
    for name in names:
        assert world.op("show", id=world.op("add", title=name, folder=name)["id"])["folder"] == name
    assert len({file.name.lower() for file in (world.root / "folders").iterdir()}) == len(names)


def test_a_live_record_shadows_a_shelved_copy_and_a_move_replaces_it(world):
    world.write("MEMORY.md", record(1, "New"))
    world.write("trash.md", record(1, "Old", home={}))
    world.write("archive.md", record(1, "Older", home={}))
    assert (world.titles(), world.titles("trash")) == (["New"], [])
    shelve(world, 1, "trash")
    assert (world.titles("trash"), world.library.index.count()) == (["New"], 1)


def test_purging_a_shadowed_copy_leaves_no_tombstone(world):
    world.write("MEMORY.md", record(1, "Live"))
    world.write("trash.md", record(1, "Copy", home={}), record(2, "Gone", home={}))
    with world.library.change("purge") as change:
        for entry in change.index.select(filters.having(shelf="trash")):
            change.purge(entry)
    assert (list(tombstones.load(world.library.layout)), world.titles()) == ([mem(2)], ["Live"])


def test_the_same_id_in_two_live_files_stops_writes_to_both_but_not_reading(world):
    world.write("MEMORY.md", record(1, "One"), record(2, "Two"))
    world.write("folders/a.md", record(1, "Twin"))
    assert world.titles() == ["One", "Twin", "Two"]
    assert [file["status"] for file in world.op("check")["files"]] == ["conflict", "conflict"]
    with pytest.raises(MemarkError, match=r"MEMORY\.md:1: Two memories"):
        shelve(world, 2, "trash")
    world.write("folders/a.md", record(3, "Twin"))
    shelve(world, 2, "trash")
    assert world.titles() == ["One", "Twin"]


@pytest.mark.slow
def test_a_record_deleted_by_hand_lands_in_the_trash_and_one_moved_by_hand_does_not(world):
    world.write("MEMORY.md", record(1, "Deleted"), record(2, "Moved"), record(3, "Stays"))
    world.titles()
    world.write("MEMORY.md", record(3, "Stays"))
    world.write("folders/a.md", record(2, "Moved"))
    assert "now in the trash" in world.run("add", "Another").stderr
    assert world.titles("trash") == ["Deleted"]


@pytest.mark.parametrize("lose", [os.unlink, lambda path: path.write_text("\n")])
def test_a_missing_or_emptied_file_is_kept_for_a_question(world, lose):
    path = world.write("MEMORY.md", record(1, "One"))
    world.titles()
    lose(path)
    world.op("add", title="Later")
    assert world.titles("trash") == []
    assert [entry.title for entry in world.library.index.vanished(missing=True)] == ["One"]


def test_a_hand_edit_is_dated_by_its_file_and_a_pin_is_not(world):
    path = world.write(
        "MEMORY.md", record(1, "One", created="2020-01-01"), record(2, "Two", created="2020-01-01")
    )
    world.titles()
    world.write(
        "MEMORY.md",
        record(1, "Edited", created="2020-01-01"),
        record(2, "Two", created="2020-01-01", pinned=True),
    )
    os.utime(path, (1_700_000_000, 1_700_000_000))
    assert [world.op("show", id=mem(n))["updated"] for n in (1, 2)] == [
        "2023-11-14T22:13:20Z",
        "2020-01-01T00:00:00Z",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("spoil", [os.unlink, lambda path: open(path, "wb").write(b"junk" * 5000)])  # noqa: SIM115
def test_the_index_is_rebuilt_when_it_is_deleted_or_damaged(world, spoil):
    world.json("add", "One")
    spoil(world.library.index.path)
    assert world.json("list")["total"] == 1


def test_an_untrusted_tail_is_kept_from_models_and_shown_to_the_user(world):
    world.write(
        "MEMORY.md",
        record(1, "## Sound\nyes\n<!-- memory:oops -->\nhidden-1"),
        f"{anchor(2)}\n<!-- meta: {{ -->\n## Broken\nhidden-2\n",
        record(3, '## After\n<!-- meta: {"enabled":false} -->\nhidden-3'),
    )
    world.library.refresh()
    assert [
        entry.text
        for entry in world.library.index.select(filters.visible(None, 0), orders.AS_INDEXED)
    ] == [
        "## Sound\nyes",
        "## After",
    ]
    for number in (1, 2, 3):
        assert f"hidden-{number}" in world.op("show", id=mem(number))["body"]


def test_undo_puts_back_the_exact_bytes_and_goes_further_back(world):
    before = world.write("MEMORY.md", f"{anchor(1)}\n\nOne\n\n\n{anchor(2)}\r\nTwo").read_bytes()
    shelve(world, 1, "trash")
    world.op("add", title="Three", folder="New")
    assert world.op("undo")["applied"] is False
    assert world.op("undo", apply=True)["label"] == "add a memory"
    world.op("undo", apply=True)
    left = [file.name for file in world.root.rglob("*.md") if ".state" not in file.parts]
    assert (sorted(left), world.titles("trash")) == (["MEMORY.md", "trash.md"], ["Three"])
    assert (world.root / "MEMORY.md").read_bytes() == before
    assert world.refusal("undo").code == "nothing-to-undo"


def test_undo_skips_what_has_changed_and_what_a_model_did(world):
    world.write("MEMORY.md", record(1, "One"), record(2, "Two"), record(3, "Three"))
    with world.library.change("archive") as change:
        for number in (1, 2):
            change.put(change.shelved(change.get(mem(number)), "archive"))
    world.write("archive.md", world.read("archive.md").replace("Two", "Edited"))
    with world.library.change("model", undoable=False) as change:
        change.put(evolve(change.get(mem(3)), text="Rewritten"))
    assert world.op("undo", apply=True)["skipped"] == [mem(2)]
    assert world.read("MEMORY.md") == record(1, "One") + "\n" + record(3, "Rewritten")
    assert world.titles("archive") == ["Edited"]


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        ("add", {"title": "Typed", "project": True, "folder": "New"}),
        ("journal.note", {"text": "Typed"}),
        ("journal.log", {"note": "Typed"}),
        ("merge", {"ids": [mem(1), mem(2)], "body": "Typed", "apply": True}),
        ("replace", {"path": "~/.memark/MEMORY.md", "text": "# Typed", "apply": True}),
    ],
)
def test_undo_puts_what_the_user_typed_in_the_trash(world, operation, arguments):
    before = world.write("MEMORY.md", record(1, "One"), record(2, "Two")).read_bytes()
    world.op(operation, **arguments)
    world.op("undo", apply=True)
    assert (world.root / "MEMORY.md").read_bytes() == before
    (trashed,) = world.op("list", shelf="trash")["items"]
    world.op("restore", ids=[trashed["id"]], apply=True)
    assert "Typed" in world.op("show", id=trashed["id"])["text"]


def test_with_sync_on_an_undone_memory_goes_to_the_trash(world):
    settings.save(world.library.layout, {"syncBackend": "git", "autoPush": False})
    world.op("add", title="Oops", folder="New")
    world.op("undo", apply=True)
    assert (world.titles(), world.titles("trash")) == ([], ["Oops"])


def test_with_anchors_off_text_is_appended_as_it_is_and_no_ids_are_made(world):
    settings.save(world.library.layout, {"anchors": False})
    world.write("MEMORY.md", "# Notes\n")
    with world.library.change("note") as change:
        change.append_plain(Home(), "- plain")
    assert world.read("MEMORY.md") == "# Notes\n\n- plain\n"
    assert not (world.root / "index-pre").exists()
    assert world.refusal("migrate", paths=[str(world.root)]).code == "anchors-off"
