"""Import, export, settings, samples and the error log, through the real server."""

import json

import pytest
from pygls.exceptions import JsonRpcException

from memark.library.memories.samples import IDS
from tests.support.editor import running_editor


async def refusal(editor, operation, **arguments):
    with pytest.raises(JsonRpcException) as caught:
        await editor.op(operation, **arguments)
    return caught.value.data["code"]


async def titles(editor, shelf="live"):
    return sorted(item["title"] for item in (await editor.op("list", shelf=shelf))["items"])


@pytest.mark.slow
async def test_memories_are_exported_previewed_and_imported_into_a_moved_library(world, editor):
    location = await editor.op("location.get")
    assert (location["path"], location["source"]) == (str(world.root), "default")
    await editor.op("add", title="Shared", body="same")
    await editor.op("journal.note", text="Only here", project=True)
    exports = [(await editor.op("export", format=form))["text"] for form in ("json", "markdown")]
    await editor.op("location.set", path=str(world.home / "second"), apply=True)
    await editor.op("add", title="Shared", body="same")
    for text in exports:
        preview = await editor.op("import", text=text)
        assert (preview["added"], preview["skipped"]) == (1, 1)
    assert await titles(editor) == ["Shared"]
    newer = json.dumps({**json.loads(exports[0]), "version": 2})
    assert await refusal(editor, "import", text=newer, apply=True) == "newer-format"
    with_new_field = json.dumps({**json.loads(exports[0]), "colour": "red"})
    await editor.op("import", text=with_new_field, apply=True)
    assert await titles(editor) == ["Only here", "Shared"]
    assert list(world.project.iterdir()) == []


@pytest.mark.slow
async def test_samples_come_once_and_the_sync_reminder_waits_in_the_inbox(world, editor):
    await editor.op("config.set", key="language", value="zh")
    assert (await editor.op("samples.seed"))["ids"] == list(IDS)
    assert await titles(editor, "inbox") == ["跨设备记忆需要开同步"]
    assert (await editor.op("show", id=IDS[1]))["folder"] == "项目约定"
    sent = world.json("inject", "--all")["text"]
    assert ("Markdown" in sent, "同步" in sent, "测试" in sent) == (True, False, False)
    for operation in ("trash", "purge"):
        await editor.op(operation, ids=list(IDS), apply=True)
    assert world.json("op", "samples.seed")["added"] == 0


def test_a_library_that_has_memories_never_gets_samples(world):
    world.op("add", title="Mine")
    assert world.op("samples.seed")["added"] == 0
    world.op("undo", apply=True)
    assert world.op("samples.seed")["added"] == 0


@pytest.mark.slow
async def test_settings_hold_at_once_and_after_a_restart_unless_locked(world, monkeypatch):
    wanted = {"injectRatio": 0.5, "maxChars": 4000, "recycleDays": 7, "sessionDefault": "all"}
    async with running_editor(world) as editor:
        await editor.op("add", title="Sent by default")
        assert wanted.items() <= (await editor.op("config.set", values=wanted))["values"].items()
        assert "Sent by default" in (await editor.op("inject", session="new"))["text"]
        for key, value in (("injectRatio", 1.1), ("maxChars", 999), ("recycleDays", -1)):
            assert await refusal(editor, "config.set", key=key, value=value) == "bad-setting"
    assert json.loads(world.read(".state/config.json")) == wanted
    monkeypatch.setenv("DSH_MEMORY_MAX_CHARS", "9000")
    async with running_editor(world) as editor:
        listed = {
            setting["key"]: setting for setting in (await editor.op("config.get"))["settings"]
        }
        assert [listed["maxChars"][key] for key in ("value", "locked", "variable")] == [
            9000,
            True,
            "DSH_MEMORY_MAX_CHARS",
        ]
        assert (listed["injectRatio"]["value"], listed["injectRatio"]["source"]) == (0.5, "saved")
        assert await refusal(editor, "config.set", key="maxChars", value=5000) == "setting-locked"
        reset = await editor.op("config.set", key="injectRatio", value=None)
        assert reset["values"]["injectRatio"] == 0.8


@pytest.mark.slow
async def test_damage_is_repaired_and_the_last_hundred_failures_are_kept(world, library):
    world.op("add", title="Kept")
    assert world.op("errors.list")["items"] == []
    library.index.close()
    for number in range(120):
        library.layout.errors.record("sync", f"failure {number}")
    world.write(".state/config.json", "{oops")
    world.write(library.index.path, "not a database" * 100)
    async with running_editor(world) as editor:
        assert await titles(editor) == ["Kept"]
        log = await editor.op("errors.list", limit=6)
        assert (log["total"], len(log["items"])) == (100, 6)
        assert {error["where"] for error in log["items"]} == {"settings", "index", "sync"}
        assert (await editor.op("errors.clear"))["total"] == 0
