"""Folders, tags, projects and missing files."""

import pytest

from tests.support.world import mem, record

NAMES = ["a/b", "a\\b", "CON", "..", ".", "../../out", "Work", "work", "x+2", "记忆", "---", "true", '"', "🙂", "x" * 200]  # fmt: skip


def names(world):
    return [folder["name"] for folder in world.op("folders.list")["folders"]]


@pytest.mark.slow
def test_any_name_makes_a_folder_of_its_own_inside_the_library(world):
    for name in NAMES:
        world.op("folders.create", name=name)
        world.op("add", title="In it", folder=name)
    files = [path for path in world.home.parent.rglob("*.md") if ".state" not in path.parts]
    assert {path.parent for path in files} == {world.root / "folders"}
    assert len({path.name.casefold() for path in files}) == len(NAMES)
    assert [(row["name"], row["count"]) for row in world.op("overview")["folders"]] == [
        (name, 1) for name in NAMES
    ]


@pytest.mark.parametrize(
    ("name", "code"),
    [(" ", "bad-folder-name"), ("x" * 201, "bad-folder-name"), ("A ", "folder-exists")],
)
def test_a_bad_or_taken_name_is_refused(world, name, code):
    for letter in "AB":
        world.op("folders.create", name=letter)
    assert world.refusal("folders.create", name=name).code == code
    assert world.refusal("folders.rename", folder="B", name=name).code == code
    assert names(world) == ["A", "B"]


def test_a_rename_keeps_the_id_in_every_scope_and_frees_the_old_name(world):
    world.write("folders/old.md", record(1, "# By hand"))
    world.op("add", title="Here", folder="old", project=True)
    (before,) = world.op("folders.list")["folders"]
    assert world.op("folders.rename", folder=before["id"], name="New") == {**before, "name": "New"}
    world.op("add", title="Later", folder="old")
    assert [(row["name"], row["count"]) for row in world.op("overview")["folders"]] == [
        ("New", 2),
        ("old", 1),
    ]


def test_folders_are_reordered(world):
    for name in "ABC":
        world.op("folders.create", name=name)
    world.op("folders.reorder", folders=["C"])
    assert names(world) == list("CAB")
    for folder, by, expected in [("B", -1, "CBA"), ("C", -1, "CBA"), ("C", 9, "BAC")]:
        world.op("folders.move", folder=folder, by=by)
        assert names(world) == list(expected)


@pytest.fixture
def filled(world):
    world.write("folders/work.md", record(1, "# Global"))
    world.write("workspaces/other/folders/work.md", record(2, "# Project"))
    world.write("inbox.md", record(3, "# Pending", home={"folderName": "work"}))
    world.write("archive.md", record(4, "# Archived", home={"folderName": "work"}))


@pytest.mark.usefixtures("filled")
def test_deleting_a_folder_can_keep_its_memories_in_their_scopes(world):
    assert world.op("folders.delete", folder="work")["count"] == 3
    assert names(world) == ["work"]
    world.op("folders.delete", folder="work", apply=True)
    world.op("restore", ids=[mem(4)], apply=True)
    assert names(world) == []
    assert world.op("list", folder="")["total"] == 3
    assert world.op("show", id=mem(2))["project"] == "other"
    assert (world.titles("trash"), world.op("missing.list")["files"]) == ([], [])


@pytest.mark.usefixtures("filled")
def test_deleting_a_folder_can_trash_its_memories_and_be_undone(world):
    before = world.read("folders/work.md")
    world.op("folders.delete", folder="work", contents="trash", apply=True)
    assert (names(world), world.titles("trash")) == ([], ["Global", "Pending", "Project"])
    world.op("undo", apply=True)
    assert (world.read("folders/work.md"), world.titles("trash")) == (before, [])


def test_a_folder_with_text_that_has_no_id_is_not_deleted(world):
    world.write("folders/work.md", "# No anchor\n", record(1, "# One"))
    assert world.refusal("folders.delete", folder="work", apply=True).code == "legacy-block"
    assert world.op("list", folder="work")["total"] == 2


def session_folder(world):
    meta = {"home": {"folderName": "Fix login"}, "session": "s", "source": "auto"}
    world.write("inbox.md", record(1, "# One", **meta), record(2, "# Two", **meta))
    (folder,) = world.op("folders.list")["folders"]
    assert (folder["name"], folder["pending"], folder["temporary"]) == ("Fix login", 2, True)
    assert world.op("list", shelf="inbox", folder=folder["id"])["total"] == 2
    return folder["id"]


def test_a_sessions_folder_lasts_only_while_its_memories_are_pending(world):
    session_folder(world)
    world.op("accept", all=True, apply=True)
    assert (names(world), world.op("list", folder="")["total"]) == ([], 2)
    assert not (world.root / "folders").exists()


def test_a_sessions_folder_stays_once_a_memory_is_accepted_into_it(world):
    folder = session_folder(world)
    world.op("accept", ids=[mem(1)], folder=folder, apply=True)
    world.op("accept", ids=[mem(2)], apply=True)
    assert world.op("list", folder=folder)["total"] == 2


@pytest.mark.parametrize("how", ["rename", "move"])
def test_a_folder_that_the_user_named_for_pending_memories_stays(world, how):
    folder = session_folder(world)
    if how == "rename":
        world.op("folders.rename", folder=folder, name="Login")
    else:
        world.op("move", ids=[mem(1), mem(2)], folder="Login")
    world.op("accept", all=True, apply=True)
    assert (names(world), world.op("list", folder="Login")["total"]) == (["Login"], 2)


def test_an_imports_folder_is_made_when_it_is_accepted(world):
    world.write("inbox.md", record(1, "# One", home={"folderName": "Notes"}, source="import"))
    world.op("accept", ids=[mem(1)], apply=True)
    assert world.op("show", id=mem(1))["folder"] == "Notes"


def test_a_tag_is_renamed_and_deleted_on_every_shelf(world):
    world.write("MEMORY.md", record(1, "# One", tags=["old", "new", "x"]))
    world.write("trash.md", record(2, "# Two", tags=["old"], home={}))
    assert world.op("tags.rename", tag="old", name="new")["count"] == 2
    assert world.op("show", id=mem(2))["tags"] == ["old"]
    world.op("tags.rename", tag="old", name="new", apply=True)
    assert [world.op("show", id=mem(n))["tags"] for n in (1, 2)] == [["new", "x"], ["new"]]
    world.op("tags.delete", tag="new", apply=True)
    assert world.op("tags.list")["tags"] == [{"name": "x", "count": 1}]
    assert world.refusal("tags.delete", tag="new").code == "unknown-tag"
    assert world.refusal("tags.rename", tag="x", name=" ").code == "bad-request"


def test_linking_gives_one_project_all_that_the_other_had(world):
    here = world.op("projects.list")["projects"][0]["key"]
    world.op("add", title="Mine", project=True, folder="Work")
    world.write(f"workspaces/{here}/2020-01-01.md", record(1, "# Log"))
    world.write("inbox.md", record(2, "# Pending", home={"project": here}))
    world.write("workspaces/other/MEMORY.md", record(3, "# Theirs"))
    assert world.op("projects.link", key=here, to="other", apply=True)["count"] == 3
    assert world.op("list", scope="project")["total"] == 2
    assert "# Log" in world.read("workspaces/other/2020-01-01.md")
    assert world.op("show", id=mem(2))["project"] == "other"
    assert world.op("missing.list")["files"] == []
    assert world.refusal("projects.link", key="other", to=here).code == "bad-request"
    assert world.op("projects.unlink", key=here)["current"]


def test_a_link_cannot_upload_a_local_project(world):
    world.write("workspaces/other/MEMORY.md", record(1, "# Theirs"))
    here = world.op("projects.set", localOnly=True)
    assert here["localOnly"] and world.library.project().local_only
    assert world.refusal("projects.link", key=here["key"], to="other").code == "local-only"
    assert not world.op("projects.set", localOnly=False, name="Shop")["localOnly"]
    assert world.refusal("projects.set", key="nope", name="x").code == "unknown-project"


@pytest.mark.parametrize("lose", [lambda file: file.unlink(), lambda file: file.write_text("\n")])
@pytest.mark.parametrize("path", ["MEMORY.md", "folders/work.md", "inbox.md"])
def test_a_missing_file_waits_for_a_decision_and_can_be_written_back(world, lose, path):
    file = world.write(path, record(1, "# One", tags=["a"], home={}), record(2, "# Two", home={}))
    before = world.op("show", id=mem(1))
    lose(file)
    assert world.op("missing.list")["files"] == [
        {"path": str(file), "count": 2, "titles": ["One", "Two"], "cutOff": False}
    ]
    assert not world.op("missing.restore")["applied"]
    assert (world.titles("trash"), world.op("overview")["counts"]["missing"]) == ([], 2)
    world.op("missing.restore", path=str(file), apply=True)
    after = world.op("show", id=mem(1))
    assert all(after[key] == before[key] for key in ("text", "tags", "folder", "shelf", "path"))
    assert world.op("missing.list")["files"] == []


def test_agreeing_to_a_missing_file_trashes_only_its_memories(world):
    files = [world.write(f"folders/{n}.md", record(n, f"# {n}")) for n in (1, 2)]
    world.op("list")
    for file in files:
        file.unlink()
    world.op("missing.trash", path=str(files[0]), apply=True)
    assert world.titles("trash") == ["1"]
    assert [missing["path"] for missing in world.op("missing.list")["files"]] == [str(files[1])]
    assert world.refusal("missing.trash", path=str(files[0])).code == "not-missing"


def test_a_pending_memory_is_taken_out_of_a_folder_that_only_has_a_name(world):
    session_folder(world)
    assert world.op("move", ids=[mem(1), mem(2)], folder="")["count"] == 2
    assert names(world) == []


def test_the_overview_names_the_files_that_have_a_conflict(world):
    world.write("MEMORY.md", record(1, "## Sound"))
    twice = world.write("folders/a.md", record(2, "## One"), record(2, "## Two"))
    assert world.op("overview")["conflicted"] == [str(twice)]
