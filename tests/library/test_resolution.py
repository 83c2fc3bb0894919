"""Conflict copies and Git's conflict markers are named, kept from models, and resolved."""

import subprocess

import pytest

from tests.support.diagnostics import applied, diagnose
from tests.support.world import anchor, mem, record

SUFFIXES = [
    " (conflicted copy 2026-01-05 093612)",
    " (Laptop's conflicted copy 2026-01-05) (1)",
    " (Laptop's conflicted copy 2026-01-05 (1))",
    " (MacBook Pro (2)'s conflicted copy 2026-01-05)",
    " (in Konflikt stehende Kopie von Laptop 2026-01-05)",
    " (笔记本 的冲突副本 2026-01-05)",
    ".sync-conflict-20260105-093612-ABCDEFG",
    "_conflict-20260105-093612",
    " (conflicted)",
    " [conflicted 2]",
    " copy",
    " - Copy (2)",
    " - Kopie",
    " (copie)",
    " (another copy)",
    " - コピー",
    "-OFFICEPC",
    " 2",
    " (1)",
    "-DESKTOP-4F2K9QX",
]
OURS = [record(1, "## Port\n\n5432"), record(2, "## Same")]
THEIRS = [record(1, "## Port\n\n6543"), record(2, "## Same"), record(3, "## Only there")]


def injected(world):
    return world.op("inject", all=True)["text"]


def errors(world):
    return [
        (file["path"].removeprefix(f"{world.root}/"), problem["code"])
        for file in world.op("check")["files"]
        for problem in file["problems"]
        if problem["severity"] == "error"
    ]


def hunk(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> origin/main\n"


@pytest.mark.parametrize("stem", ["MEMORY", "folders/ops"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_conflict_copy_is_named_and_kept_from_models(world, stem, suffix):
    world.write(f"{stem}.md", *OURS)
    copy = world.write(f"{stem}{suffix}.md", *THEIRS)
    assert errors(world) == [(f"{stem}{suffix}.md", "conflict-copy")]
    assert world.titles() == ["Port", "Same"]
    assert "6543" not in injected(world)
    overview = world.op("overview")
    assert overview["conflicted"] == overview["resolvable"] == [str(copy)]
    ((issue,),) = (memory["issues"] for memory in world.op("health")["memories"])
    assert (issue["code"], issue["relatedPath"]) == ("conflict-copy", str(copy))


@pytest.mark.parametrize(
    "name", ["Sprint 2", "Sprint (1)", "Sprint-Review", "Sprint copy", "Git (merge conflicts)"]
)
def test_a_folder_with_a_similar_name_is_no_copy(world, name):
    world.write("folders/Sprint.md", record(1, "## One"))
    world.write(f"folders/{name}.md", record(2, "## Two"))
    world.op("add", title="Three", folder="ops (conflicted copy 2026-01-05)")
    world.write("MEMORY-old.md", record(1, "## One"))
    assert (errors(world), world.titles()) == ([], ["One", "Three", "Two"])


@pytest.mark.parametrize("stem", ["Team-Notes", "Q3-OKR-Drafts"])
@pytest.mark.parametrize("suffix", [" 2", " (1)", "-DESKTOP-4F2K9QX", "-Studio"])
def test_a_copy_of_a_file_whose_own_name_looks_like_a_copys(world, stem, suffix):
    copy = world.write(f"folders/{stem}{suffix}.md", *THEIRS)
    assert "6543" in injected(world)
    world.write(f"folders/{stem}.md", *OURS)
    assert errors(world) == [(f"folders/{copy.name}", "conflict-copy")]
    assert "6543" not in injected(world)
    ((issue,),) = (memory["issues"] for memory in world.op("health")["memories"])
    assert issue["relatedPath"] == str(copy)


def test_a_numbered_copy_follows_its_original(world):
    world.write("folders/ops 2.md", *THEIRS)
    assert "6543" in injected(world)
    original = world.write("folders/ops.md", *OURS)
    assert (errors(world), "6543" in injected(world)) == (
        [("folders/ops 2.md", "conflict-copy")],
        False,
    )
    original.unlink()
    assert (errors(world), "6543" in injected(world)) == ([], True)


@pytest.mark.slow
def test_resolving_a_copy_sends_its_differences_to_the_inbox_and_can_be_undone(world):
    world.write("folders/ops.md", *OURS)
    copy = world.write("folders/ops 2.md", "Typed by hand\n", *THEIRS)
    before = copy.read_bytes()
    assert "ops 2.md" in world.run("check", expect=1).stdout
    assert (world.json("resolve")["files"][0]["count"], copy.exists()) == (3, True)
    assert "Only there" in world.run("resolve", "--yes").stdout
    assert (errors(world), copy.exists(), world.titles()) == ([], False, ["Port", "Same"])
    assert world.titles("inbox") == ["Only there", "Port", "Typed by hand"]
    world.op("undo", apply=True)
    assert (copy.read_bytes(), world.titles("inbox")) == (before, [])
    world.op("resolve", apply=True)
    world.op("accept", all=True, apply=True)
    assert world.op("show", id=mem(1))["body"] == "6543"
    assert world.op("show", id=mem(3))["folder"] == "ops"


def test_a_memory_that_left_with_the_renamed_file_is_offered_again(world):
    world.write("MEMORY.md", *THEIRS)
    assert len(world.titles()) == 3
    world.write("MEMORY (conflicted copy).md", *THEIRS)
    world.write("MEMORY.md", *THEIRS[:1], record(2, "## Same"), record(4, "## New"))
    assert world.titles("trash") == ["Only there"]
    world.op("resolve", apply=True)
    assert (world.titles("trash"), world.titles("inbox")) == ([], ["Only there"])


def test_a_copy_of_a_shelf_stays_on_that_shelf(world):
    world.write("archive.md", record(1, "## Old", home={}))
    world.write("archive 2.md", record(1, "## Older", home={}), record(2, "## Two", home={}))
    world.op("resolve", apply=True)
    assert (world.titles("archive"), world.titles("inbox")) == (["Old", "Older", "Two"], [])


def test_a_copy_that_cannot_be_read_is_not_deleted(world):
    copy = world.write("MEMORY 2.md", "## 记忆".encode("gbk"))
    assert (world.refusal("resolve", apply=True).code, copy.exists()) == ("not-utf8", True)
    clean = world.write("MEMORY.md", *OURS)
    assert world.refusal("resolve", paths=[str(clean)]).code == "nothing-to-resolve"


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_real_git_conflict_is_kept_from_models_and_resolved(world, style, newline):
    def commit(port, *added):
        port = record(1, f"## Port\n\nUse this one:\n\n```\n{port}\n```")
        text = "\n".join([port, record(2, "## Same\n\nOne\n\nTwo"), *added])
        world.write("MEMORY.md", text.replace("\n", newline))
        world.git("add", "MEMORY.md", cwd=world.root)
        world.git("commit", "-m", "Edit", cwd=world.root)

    world.root.mkdir()
    world.git("init", "-b", "main", cwd=world.root)
    commit(1111)
    world.git("switch", "-c", "other", cwd=world.root)
    commit(6543, record(3, "## Theirs"))
    world.git("switch", "main", cwd=world.root)
    commit(5432, record(4, "## Ours"))
    with pytest.raises(subprocess.CalledProcessError):
        world.git("-c", f"merge.conflictStyle={style}", "merge", "other", cwd=world.root)
    conflicted = world.read("MEMORY.md")

    assert errors(world) == [("MEMORY.md", "merge-conflict")] * 2
    text = injected(world)
    assert "Same" in text
    assert [part for part in ("<<<<", "====", ">>>>", "||||", "Port", "Ours") if part in text] == []
    assert {
        issue["code"] for memory in world.op("health")["memories"] for issue in memory["issues"]
    } == {"merge-conflict"}

    world.op("resolve", apply=True)
    assert (errors(world), world.titles()) == ([], ["Ours", "Port", "Same"])
    assert (world.titles("inbox"), world.titles("trash")) == (["Port", "Theirs"], [])
    assert ("5432" in injected(world), "6543" in injected(world)) == (True, False)
    assert world.op("show", id=mem(3))["shelf"] == "inbox"
    world.op("undo", apply=True)
    assert world.read("MEMORY.md") == conflicted


def test_a_conflict_that_repeats_an_anchor_is_resolved(world):
    world.write(
        "MEMORY.md", hunk(record(1, "## Port\n5432"), record(1, "## Port\n6543", tags=["db"]))
    )
    world.op("resolve", apply=True)
    assert world.read("MEMORY.md") == record(1, "## Port\n5432")
    world.op("accept", all=True, apply=True)
    shown = world.op("show", id=mem(1))
    assert (shown["body"], shown["tags"]) == ("6543", ["db"])


@pytest.mark.parametrize(
    "text",
    [
        "## Deploy\n\nNever on Friday\n" + hunk("unless urgent\n", "or Monday\n") + "\n## Kept\n",
        record(1, "## Deploy\nNever on Friday\n>>>>>>> origin/main") + record(2, "## Kept"),
        record(1, "## Deploy\n<<<<<<< HEAD\nNever on Friday") + record(2, "## Kept"),
        "\ufeff" + hunk("## Deploy\nFriday\n", "## Deploy\nMonday\n") + record(2, "## Kept"),
        f"{anchor(1)}\n" + hunk("<!-- meta: {} -->\n", "") + "Friday\n" + record(2, "## Kept"),
    ],
)
def test_no_part_of_a_memory_with_markers_is_sent(world, text):
    path = world.write("MEMORY.md", text)
    assert ("MEMORY.md", "merge-conflict") in errors(world)
    assert ("Kept" in injected(world), "day" in injected(world).replace("today", "")) == (
        True,
        False,
    )
    assert world.refusal("migrate", paths=[str(path)]).code == "merge-conflict"


@pytest.mark.parametrize(
    "body",
    [
        "A conflict looks like this:\n\n```\n" + hunk("a\n", "b\n") + "```",
        "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE",
        "Heading\n=======\n\n>>>>>>>>>>>>>>>>>>>>\n<<<<<<<",
        "Search for `<<<<<<< HEAD` before you commit.",
    ],
)
def test_text_about_markers_is_no_conflict(world, body):
    world.write("MEMORY.md", record(1, f"# Git\n\n{body}"))
    assert (errors(world), body in injected(world)) == ([], True)


def test_markers_that_come_through_memark_cause_no_conflict(world):
    key = world.op("add", title="Pasted", body=hunk("a\n", "b\n"))["id"]
    assert (errors(world), " >>>>>>> origin" in world.op("show", id=key)["body"]) == ([], True)
    path = world.write(world.project / "AGENTS.md", "# Port\n" + hunk("a\n", "b\n"))
    assert "conflict markers" in world.refusal("import", path=str(path)).message


def test_each_quick_fix_ends_the_conflict(world):
    text = record(1, "## Port\n" + hunk("5432\n", "6543\n"))
    (diagnostic,) = diagnose(world, text)
    results = [applied(text, fix) for fix in diagnostic.fixes()]
    assert [result.split("\n")[2:-2] for result in results[:3]] == [
        ["5432", "6543"],
        ["5432"],
        ["6543"],
    ]
    assert [diagnose(world, result) for result in results[:3]] == [[], [], []]
    assert "merge-conflict" not in [found.code for found in diagnose(world, results[3])]


def test_the_side_that_the_user_drops_by_hand_does_not_put_markers_in_the_trash(world):
    world.write("MEMORY.md", hunk(record(1, "## Ours"), record(2, "## Theirs")))
    assert errors(world) == [("MEMORY.md", "merge-conflict")]
    world.write("MEMORY.md", record(1, "## Ours"))
    assert (world.titles(), world.titles("trash"), errors(world)) == (["Ours"], ["Theirs"], [])


@pytest.mark.parametrize("suffix", [SUFFIXES[0], SUFFIXES[4], " 2"])
@pytest.mark.parametrize("local_side", [None, "original", "copy"])
def test_a_copy_of_a_project_file_is_named_and_resolved_towards_local_only(
    world, suffix, local_side
):
    key = world.op("projects.set", name="Shop", localOnly=local_side == "original")["key"]
    flag = "localOnly: true\n" * (local_side == "copy")
    copy = world.write(name := f"workspaces/{key}/project{suffix}.md", f"---\nname: B\n{flag}---\n")
    assert errors(world) == [(name, "conflict-copy")]
    assert world.op("overview")["resolvable"] == [str(copy)]
    world.op("resolve", apply=True)
    (project,) = world.op("projects.list")["projects"]
    assert (project["name"], project["localOnly"]) == ("Shop", local_side is not None)
    assert (errors(world), world.titles("inbox"), copy.exists()) == ([], [], False)
    world.op("undo", apply=True)
    assert errors(world) == [(name, "conflict-copy")]


def test_the_only_copy_of_a_project_file_takes_its_place(world):
    folder = world.root / "workspaces" / world.op("projects.set", name="Renamed")["key"]
    (folder / "project.md").rename(folder / "project 2.md")
    world.op("resolve", apply=True)
    assert world.op("projects.list")["projects"][0]["name"] == "Renamed"
