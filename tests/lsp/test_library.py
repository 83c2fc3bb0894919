"""Running the library through the real language server."""

import json
import time

import pytest
from pygls.exceptions import JsonRpcException

from memark.text import dates
from tests.support.editor import running_editor
from tests.support.world import mem, record

pytestmark = pytest.mark.slow


async def refused(editor, operation, **arguments):
    with pytest.raises(JsonRpcException) as caught:
        await editor.op(operation, **arguments)
    return caught.value.data["code"]


async def titles(editor, **request):
    return [card["title"] for card in (await editor.op("list", **request))["items"]]


async def reaches_models(world, editor, word):
    found = bool((await editor.op("search", query=word))["hits"])
    assert (word in world.json("inject", "--all")["text"]) == found
    return found


async def test_folders_and_edits_are_on_disk_at_once_and_outlive_the_server(world):
    async with running_editor(world) as editor:
        first, second = [await editor.op("folders.create", name=name) for name in ("甲", "乙")]
        key = (await editor.op("add", title="One", folder=first["id"]))["id"]
        await editor.op("edit", id=key, body="**bold**")
        assert "**bold**" in world.read("folders/甲.md")
        await editor.op("move", ids=[key], folder=second["id"])
        await editor.op("folders.rename", folder=second["id"], name="丙")
        await editor.op("folders.move", folder=second["id"], by=-1)
    async with running_editor(world) as editor:
        folders = (await editor.op("overview"))["folders"]
        assert [(folder["name"], folder["count"]) for folder in folders] == [("丙", 1), ("甲", 0)]
        await editor.op("folders.delete", folder=second["id"], apply=True)
        assert await titles(editor, folder="") == ["One"]


async def test_only_an_accepted_and_enabled_memory_reaches_models(world, editor):
    world.write("inbox.md", record(1, "# Walrus", home={}))
    assert await titles(editor, shelf="inbox") == ["Walrus"]
    assert not await reaches_models(world, editor, "Walrus")
    await editor.op("accept", ids=[mem(1)], apply=True)
    assert await reaches_models(world, editor, "Walrus")
    await editor.op("batch", ids=[mem(1)], enabled=False)
    assert not await reaches_models(world, editor, "Walrus")


async def test_the_trash_keeps_a_memory_until_it_is_purged(world, editor):
    world.write("MEMORY.md", record(1, "# Walrus"), record(2, "# Two"), record(3, "# Three"))
    ids = [mem(1), mem(2), mem(3)]
    await editor.op("trash", ids=ids, apply=True)
    assert await titles(editor) == [] and "Walrus" in world.read("trash.md")
    assert not await reaches_models(world, editor, "Walrus")
    await editor.op("restore", ids=[mem(1)], apply=True)
    assert await reaches_models(world, editor, "Walrus")
    assert (await editor.op("trash.status"))["tombstones"] == 0
    await editor.op("purge", ids=[mem(2)], apply=True)
    await editor.op("purge", all=True, apply=True)
    assert world.read("trash.md") == ""
    assert sorted(json.loads(world.read(".state/tombstones.json"))) == ids[1:]
    assert (await editor.op("tombstones.prune", apply=True))["remaining"] == 2
    assert (await editor.op("tombstones.prune", all=True, apply=True))["remaining"] == 0
    assert await titles(editor) == ["Walrus"]


async def test_a_preview_counts_and_changes_nothing(world, editor):
    world.write("folders/a.md", record(1, "# One", tags=["t"]), record(2, "# Two"))
    world.write("inbox.md", record(3, "# Three", home={}))
    world.write("trash.md", record(4, "# Four", home={}))
    before = {path: path.read_bytes() for path in world.root.rglob("*.md")}
    for operation, request, count in [
        ("trash", {"ids": [mem(1), mem(2)]}, 2),
        ("archive", {"ids": [mem(1)]}, 1),
        ("accept", {"all": True, "folder": "new"}, 1),
        ("purge", {"all": True}, 1),
        ("restore", {"ids": [mem(4)]}, 1),
        ("folders.delete", {"folder": "a"}, 2),
        ("tags.delete", {"tag": "t"}, 1),
    ]:
        plan = await editor.op(operation, **request)
        assert (plan["applied"], plan["count"]) == (False, count)
    assert {path: path.read_bytes() for path in world.root.rglob("*.md")} == before


async def test_a_batch_adds_tags_once_and_takes_no_text(world, editor):
    world.write("MEMORY.md", record(1, "# One", tags=["a"]), record(2, "# Two", tags=["b"]))
    await editor.op("batch", ids=[mem(1), mem(2)], addTags=["b", " b "])
    cards = (await editor.op("list", sort="title"))["items"]
    assert [card["tags"] for card in cards] == [["a", "b"], ["b"]]
    assert await refused(editor, "batch", ids=[mem(1)], title="x") == "bad-request"
    await editor.op("batch", ids=[mem(2)], pinned=True)
    assert await titles(editor, sort="title") == ["Two", "One"]


async def test_merged_memories_are_archived_and_can_be_restored(world, editor):
    world.write("MEMORY.md", record(1, "# Walrus"), record(2, "# Two"))
    ids = [mem(1), mem(2)]
    merged = await editor.op("merge", ids=ids, title="Both", body="short", apply=True)
    assert (await editor.op("show", id=merged["id"]))["sourceMemoryIds"] == ids
    archived = (await editor.op("list", shelf="archive"))["items"]
    assert [card["mergedInto"] for card in archived] == [merged["id"]] * 2
    assert not await reaches_models(world, editor, "Walrus")
    overview = await editor.op("overview")
    assert (overview["counts"]["live"], overview["trash"]["tombstones"]) == (1, 0)
    await editor.op("restore", ids=ids, apply=True)
    assert await titles(editor, sort="title") == ["Both", "Two", "Walrus"]
    assert "mergedInto" not in world.read("MEMORY.md")


async def test_a_shorter_retention_is_previewed_and_backed_up(world, editor):
    world.write(
        "trash.md", record(1, "# Old", home={}, shelved=dates.timestamp(time.time() - 864000))
    )
    assert (await editor.op("trash.status"))["chars"] == 5
    for days in (-1, 3651):
        assert await refused(editor, "trash.retention", days=days, apply=True) == "bad-setting"
    assert (await editor.op("trash.retention", days=7))["titles"] == ["Old"]
    assert (await editor.op("trash.status"))["days"] == 30
    await editor.op("trash.retention", days=7, apply=True)
    assert json.loads(world.read(".state/config.json"))["recycleDays"] == 7
    assert await titles(editor, shelf="trash") == []
    (copy,) = world.root.glob(".state/backups/pre-purge/*/*trash.md")
    assert "# Old" in copy.read_text()


async def test_a_variable_locks_the_retention(world, monkeypatch):
    monkeypatch.setenv("DSH_MEMORY_RECYCLE_DAYS", "90")
    async with running_editor(world) as editor:
        status = await editor.op("trash.status")
        assert (status["days"], status["lockedBy"]) == (90, "DSH_MEMORY_RECYCLE_DAYS")
        assert await refused(editor, "trash.retention", days=7, apply=True) == "setting-locked"


async def test_backups_are_bounded_and_clearing_them_touches_nothing_else(world, editor):
    world.write("trash.md", *(record(n, f"# {n}", home={}) for n in range(8)))
    world.write(".state/config.json", "{}")
    for number in range(7):
        await editor.op("purge", ids=[mem(number)], apply=True)
    assert len((await editor.op("backups.list", kind="pre-purge"))["backups"]) == 5
    assert (await editor.op("backups.prune", keep=2, apply=True))["count"] == 3
    assert (await editor.op("backups.clear"))["count"] == 2
    await editor.op("backups.clear", apply=True)
    assert {backup["kind"] for backup in (await editor.op("backups.list"))["backups"]} == {"undo"}
    assert (world.read(".state/config.json"), await titles(editor, shelf="trash")) == ("{}", ["7"])


async def test_lists_carry_excerpts_and_never_the_body(world, editor):
    body = "🙂" * 130
    shelves = {"live": "MEMORY", "inbox": "inbox", "archive": "archive", "trash": "trash"}
    for number, (shelf, name) in enumerate(shelves.items()):
        world.write(f"{name}.md", record(number, f"# One\n{body}", home={}))
        (card,) = (await editor.op("list", shelf=shelf))["items"]
        assert (card["excerpt"], card["bodyChars"]) == ("🙂" * 120, 130)
        assert not {"body", "text"} & card.keys()
        assert (await editor.op("show", id=card["id"]))["body"] == body


async def test_a_memory_deleted_by_hand_lands_in_the_trash(world, editor):
    world.write("MEMORY.md", record(1, "# One"), record(2, "# Two"))
    assert len(await titles(editor)) == 2
    world.write("MEMORY.md", record(2, "# Two"))
    await editor.op("add", title="Three")
    assert await titles(editor, shelf="trash") == ["One"]


async def test_a_running_server_and_the_next_command_purge_what_has_expired(world):
    expired = {"home": {}, "shelved": "2020-01-01T00:00:00Z", "purgeAfter": "2020-01-31T00:00:00Z"}
    world.write("trash.md", record(1, "# Old", **expired))
    async with running_editor(world) as editor:
        await editor.until(lambda: any("expired" in message for message in editor.messages))
    assert world.read("trash.md") == ""
    world.write("trash.md", record(2, "# Old", **expired))
    assert world.json("list", "--in", "trash")["total"] == 0
