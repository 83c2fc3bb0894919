"""Files that a crash cut off or zeroed, and files and folders that cannot be read."""

import ctypes
import json
import os
import sys

import pytest

from tests.support.world import mem, record

RULE = "## Deploys\n\nNever deploy on Friday unless the CTO agrees.\nAsk in the channel."


def cut(file, after):
    data = file.read_bytes()
    file.write_bytes(data[: data.rindex(after.encode()) + len(after.encode())])


def sent(world):
    return world.op("inject", all=True)["text"]


def missing(world):
    return [(file["titles"], file["cutOff"]) for file in world.op("missing.list")["files"]]


def indexed(world, *blocks, path="MEMORY.md"):
    file = world.write(path, *blocks)
    world.titles()
    return file


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("after", "later"),
    [
        ("on Friday", []),
        ("on Friday", ["Later"]),
        ("agrees.\n", ["Later"]),
        ("## Dep", []),
        ('"tag', []),
    ],
)
def test_a_memory_that_is_cut_off_reaches_no_model_and_can_be_restored(
    world, after, later, newline
):
    blocks = [
        record(1, "## First"),
        record(2, RULE, tags=["ops"]),
        *(record(3, f"## {title}") for title in later),
    ]
    file = world.write("MEMORY.md", "\n".join(blocks).replace("\n", newline))
    before = world.titles()
    cut(file, after.replace("\n", newline))
    assert ("First" in sent(world), "Dep" in sent(world)) == (True, False)
    world.op("add", title="Added meanwhile")
    assert (missing(world), "Dep" in sent(world)) == ([(["Deploys", *later], True)], False)
    world.op("missing.restore", apply=True)
    assert (world.op("show", id=mem(2))["text"], missing(world)) == (RULE, [])
    assert (world.titles(), world.titles("trash")) == (["Added meanwhile", *before], [])


@pytest.mark.parametrize("decision", ["restore", "trash"])
@pytest.mark.parametrize("anchored", [True, False], ids=["anchored", "legacy"])
@pytest.mark.parametrize("end", [b"", b"\xe9\x99", b"\xe9\0\0"])
def test_a_cut_may_end_inside_a_character_or_in_nul_bytes(world, end, anchored, decision):
    texts = ["## First\n", "## 部署\n\n周五不要部署，除非 CTO 同意\n"]
    blocks = [record(n, text.strip()) for n, text in enumerate(texts, 1)] if anchored else texts
    file = indexed(world, *blocks)
    cut(file, "，")
    file.write_bytes(file.read_bytes() + end)
    assert missing(world) == [(["部署"], True)]
    assert ("First" in sent(world), "周五" in sent(world)) == (True, False)
    (checked,) = world.op("check")["files"]
    assert "cut-off" in [problem["code"] for problem in checked["problems"]]
    world.op(f"missing.{decision}", apply=True)
    assert (missing(world), world.titles()) == ([], ["First", "部署"])
    assert ("周五" in sent(world), "CTO" in sent(world)) == (True, decision == "restore")


def test_a_last_character_in_another_encoding_is_no_cut(world):
    file = indexed(world, record(1, "## Lunch"))
    file.write_bytes(file.read_bytes() + "\nAt the café".encode("latin-1"))
    assert (missing(world), "caf" in sent(world)) == ([], False)


@pytest.mark.slow
def test_the_user_can_keep_the_shortened_text(world):
    cut(indexed(world, record(1, RULE)), "on Friday")
    assert "cut off" in world.run("list").stderr
    assert "cut-off" in world.run("check", expect=1).stdout
    world.op("missing.trash", apply=True)
    assert ("Never deploy on Friday" in sent(world), "CTO" in sent(world)) == (True, False)
    assert "CTO" in world.read("trash.md")


def test_a_file_that_was_only_half_written_needs_no_decision(world):
    file = indexed(world, record(1, RULE), record(2, "## Later"))
    whole = file.read_bytes()
    cut(file, "on Friday")
    assert missing(world)
    file.write_bytes(whole)
    assert (missing(world), "CTO" in sent(world), world.titles("trash")) == ([], True, [])


def test_a_cut_is_not_synced(world):
    world.git("init", "--bare", world.home / "remote.git")
    file = indexed(world, record(1, RULE))
    world.op("sync.set", backend="git", url=str(world.home / "remote.git"), apply=True)
    world.op("sync")
    cut(file, "on Friday")
    assert "cut off" in world.refusal("sync").message
    assert "CTO" in world.git("grep", "Friday", "main", cwd=world.home / "remote.git")


def test_shortening_a_memory_by_hand_or_through_memark_is_an_edit(world):
    indexed(world, record(1, RULE), record(2, RULE))
    indexed(world, record(1, "## Deploys"), record(2, "## Deploys\n\nNever deploy on Friday"))
    world.op("replace", path=str(world.root / "MEMORY.md"), text=record(1, "## Dep"), apply=True)
    assert (missing(world), world.titles(), world.titles("trash")) == ([], ["Dep"], ["Deploys"])


def test_losing_whole_lines_at_the_end_keeps_the_earlier_text_in_the_trash(world):
    cut(indexed(world, record(1, RULE)), "agrees.\n")
    assert (missing(world), "channel" in sent(world), "CTO" in sent(world)) == ([], False, True)
    assert "channel" in world.read("trash.md")
    assert "lost its last lines" in world.op("errors.list")["items"][0]["message"]


def test_a_block_without_an_anchor_can_be_cut_off_too(world):
    cut(indexed(world, "## First\n", f"{RULE}\n"), "on Friday")
    assert (missing(world), "Friday" in sent(world)) == ([(["Deploys"], True)], False)
    world.op("missing.restore", apply=True)
    assert (world.titles(), "CTO" in sent(world)) == (["Deploys", "First"], True)


@pytest.mark.parametrize("decision", ["restore", "trash"])
@pytest.mark.parametrize(
    "left", [b"", b"\xef\xbb\xbf", b"\0" * 90, None], ids=["empty", "bom", "nul", "gone"]
)
@pytest.mark.parametrize(
    "text", ["## A\n\n## B\n", f"## A\n\n{record(1, '## B')}"], ids=["legacy", "anchored"]
)
def test_any_file_that_lost_all_of_its_text_is_asked_about(world, text, left, decision):
    file = indexed(world, text)
    file.unlink() if left is None else file.write_bytes(left)
    assert missing(world) == [(["A", "B"], False)]
    world.op(f"missing.{decision}", apply=True)
    assert world.titles("live" if decision == "restore" else "trash") == ["A", "B"]
    assert (missing(world), world.op("overview")["conflicted"]) == ([], [])


def test_blocks_without_an_anchor_that_are_edited_or_moved_are_not_missing(world):
    indexed(world, "## A\n\n## B\n")
    file = indexed(world, "## A, edited\n")
    (world.root / "folders").mkdir()
    file.rename(world.root / "folders/new.md")
    assert missing(world) == []


def test_with_anchors_off_blocks_are_restored_without_them(world):
    world.op("config.set", key="anchors", value=False)
    indexed(world, "## A\n\n## B\n").write_bytes(b"")
    world.op("missing.restore", apply=True)
    assert (world.read("MEMORY.md"), missing(world)) == ("## A\n\n## B\n", [])


def obey_permissions():
    """Give up the capabilities that let root read anything, for the program that starts next."""
    drop_capability, override_permissions, read_and_search = 24, 1, 2
    if os.geteuid() == 0:
        for capability in (override_permissions, read_and_search):
            assert ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0) == 0


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux's capabilities")
@pytest.mark.parametrize(
    ("path", "mode", "left"),
    [
        ("workspaces/{key}/project.md", 0, ["Filed", "Global", "Ours"]),
        ("workspaces/{key}", 0, ["Filed", "Global"]),
        ("workspaces", 0, ["Filed", "Global"]),
        ("folders", 0o400, ["Global", "Ours"]),
    ],
)
def test_something_unreadable_is_named_and_the_rest_still_works(world, library, path, mode, left):
    world.op("config.set", key="sessionDefault", value="all")
    world.op("add", title="Global")
    world.op("add", title="Filed", folder="Build")
    world.op("add", title="Ours", project=True)
    locked = world.root / path.format(key=library.project().key)
    locked.chmod(mode)
    try:
        listed = world.run("list", "--json", preexec_fn=obey_permissions)
        event = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(world.project)}
        hook = world.run(
            "hook", "claude-code", input=json.dumps(event), preexec_fn=obey_permissions
        )
    finally:
        locked.chmod(0o700)
    assert sorted(item["title"] for item in json.loads(listed.stdout)["items"]) == left
    assert str(locked) in listed.stderr
    assert all(title in hook.stdout for title in left)
    assert "memark missing" not in hook.stdout
    assert (world.titles(), world.titles("trash")) == (["Filed", "Global", "Ours"], [])


def test_a_project_whose_settings_cannot_be_read_is_not_uploaded(world, library):
    world.op("add", title="Ours", project=True)
    file = world.root / f"workspaces/{library.project().key}/project.md"
    file.unlink()
    file.symlink_to(file.name)
    assert (world.titles(), library.project().local_only) == (["Ours"], True)
