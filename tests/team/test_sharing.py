import pytest

from memark.messages import MemarkError
from tests.support.world import KEY, anchor, mem, record

RULE = "## Never force-push\n\nOthers lose work."
PATH = ".memark/never-force-push-000001.md"
TRIGGERS = {"when": {"commands": ["git push --force"]}, "guard": "deny"}


@pytest.fixture(autouse=True)
def notes(world):
    """The project's file in the library."""
    world.git("init", "--quiet", "--initial-branch", "main")
    world.git("commit", "--quiet", "--allow-empty", "--message", "Start")
    return f"workspaces/{world.library.project().key}/MEMORY.md"


def team_files(world):
    return sorted(path.name for path in world.project.glob(".memark/*"))


@pytest.mark.slow
def test_a_preview_shows_the_file_and_writes_nothing(world, notes):
    world.write(notes, record(1, RULE, **TRIGGERS))
    shown = world.run("share", mem(1)).stdout
    assert f"+++ {PATH}" in shown
    assert '"guard": "deny"' in shown
    assert not (world.project / ".memark").exists()


@pytest.mark.slow
def test_the_file_has_the_id_triggers_guard_and_tags_and_nothing_personal(world, notes):
    personal = {"session": "s-1", "origin": str(world.home / "x.md"), "source": "import"}
    world.write(notes, record(1, RULE, tags=["git"], **personal, **TRIGGERS))
    assert world.json("share", mem(1), "--yes")["ids"] == [mem(1)]
    assert world.read(world.project / PATH) == (
        f"{anchor(1)}\n"
        '<!-- meta: {"guard": "deny", "when": {"commands": ["git push --force"]}, "tags": ["git"]} -->\n'
        f"{RULE}\n"
    )
    assert world.git("status", "--porcelain", "-uall") == f"?? {PATH}\n"
    assert world.titles() == ["Never force-push"]


def test_sharing_again_updates_the_same_file(world, notes):
    world.write(notes, record(1, RULE))
    world.op("share", ids=[mem(1)], apply=True)
    assert world.op("share", ids=[mem(1)], apply=True)["count"] == 0
    world.op("edit", id=mem(1), title="Do not force-push")
    (file,) = world.op("share", ids=[mem(1)], apply=True)["files"]
    assert (file["path"], file["action"]) == (PATH, "update")
    assert "## Do not force-push" in world.read(world.project / PATH)


@pytest.mark.parametrize(
    ("text", "meta", "code"),
    [
        (f"## {KEY}", {}, "secret"),
        (RULE, {"when": {"commands": [f"deploy --token {KEY}"]}}, "secret"),
        (RULE + "\u202e", {}, "hidden-text"),
        (RULE, {"guard": "deny"}, "bad-trigger"),
    ],
)
def test_what_check_would_refuse_stops_the_whole_share(world, notes, text, meta, code):
    world.write(notes, record(1, "## Fine"), record(2, text, **meta))
    error = world.refusal("share", ids=[mem(1), mem(2)], apply=True)
    assert (error.code, KEY in error.message, team_files(world)) == (code, False, [])


def test_only_live_memories_of_this_project_and_global_ones_are_shared(world, notes):
    world.write("inbox.md", record(1, RULE, home={}))
    world.write("workspaces/other/MEMORY.md", record(2, RULE))
    world.write(notes.replace("MEMORY", "2026-01-01"), record(3, RULE))
    codes = [world.refusal("share", ids=[mem(number)]).code for number in (1, 2, 3)]
    assert codes == ["wrong-shelf", "no-project", "bad-request"]


def test_a_text_that_changed_since_the_preview_is_refused(world, notes):
    world.write(notes, record(1, RULE))
    versions = world.op("share", ids=[mem(1)])["versions"]
    world.op("edit", id=mem(1), body="Something private.")
    assert world.refusal("share", ids=[mem(1)], versions=versions, apply=True).code == "stale"


def test_a_linked_folder_is_not_written_through(world, notes):
    world.write(notes, record(1, RULE))
    (world.home / "elsewhere").mkdir()
    (world.project / ".memark").symlink_to(world.home / "elsewhere")
    assert world.refusal("share", ids=[mem(1)], apply=True).code == "not-a-file"


def test_the_preview_warns_of_a_machine_path_and_of_an_ignored_folder(world, notes):
    world.write(notes, record(1, f"## Build\n\nRun {world.project}/build."))
    world.write(world.project / ".gitignore", ".memark/")
    machine, ignored = world.op("share", ids=[mem(1)])["warnings"]
    assert "only on this machine" in machine
    assert "Git ignores" in ignored


def test_one_undo_reverses_accepting_and_sharing(world):
    world.write("inbox.md", record(1, RULE, home={"project": world.library.project().key}))
    world.op("share", ids=[mem(1)], accept=True, apply=True)
    assert (world.titles(), len(team_files(world))) == (["Never force-push"], 1)
    world.op("undo", apply=True)
    assert (world.titles("inbox"), world.titles("trash")) == (["Never force-push"], [])
    assert team_files(world) == []


@pytest.mark.slow
def test_a_global_memory_is_copied_and_can_be_taken_back_by_its_own_id(world):
    original = world.write("MEMORY.md", record(1, RULE)).read_bytes()
    (file,) = world.op("share", ids=[mem(1)], apply=True)["files"]
    assert anchor(1) not in world.read(world.project / file["path"])
    assert world.op("share", ids=[mem(1)], apply=True)["count"] == 0
    world.run("share", "--take-back", mem(1), "--yes")
    assert (team_files(world), world.titles("inbox")) == ([], [])
    assert (world.root / "MEMORY.md").read_bytes() == original


def test_taking_back_a_typed_memory_keeps_it_for_review(world):
    world.write(world.project / ".memark/rules.md", record(1, RULE), record(2, "## Stays"))
    world.op("share.takeBack", ids=[mem(1)], apply=True)
    assert world.read(world.project / ".memark/rules.md") == record(2, "## Stays")
    assert (world.titles(), world.titles("inbox")) == ([], ["Never force-push"])


def test_a_memory_is_taken_back_by_its_title_and_namesakes_are_listed(world):
    rules = world.project / ".memark/rules.md"
    twins = record(2, "## Testing\n\nUse pytest."), record(3, "## Testing\n\nNo mocks.")
    world.write(rules, record(1, RULE), *twins)
    assert world.op("share.takeBack", ids=["never  FORCE-push"], apply=True)["count"] == 1
    assert anchor(1) not in world.read(rules)
    for name in ("Testing", mem(2)[:12]):
        with pytest.raises(MemarkError, match=f"{mem(2)}  Testing.*\n  {mem(3)}  Testing"):
            world.op("share.takeBack", ids=[name])


def test_two_branches_that_share_memories_with_one_title_merge_cleanly(world, notes):
    world.write(notes, record(1, "## Testing\n\nUse pytest."), record(2, "## Testing\n\nNo mocks."))
    for number in (1, 2):
        world.git("switch", "--quiet", "--create", f"branch-{number}", "main")
        world.op("share", ids=[mem(number)], apply=True)
        world.git("add", ".")
        world.git("commit", "--quiet", "--message", "Share")
    world.git("merge", "--no-edit", "branch-1")
    assert team_files(world) == ["testing-000001.md", "testing-000002.md"]


def test_sharing_a_merged_memory_does_not_bring_back_the_authors_older_text(world, notes):
    world.write(notes, record(1, RULE))
    reviewed = world.write(world.project / PATH, record(1, RULE + " Use a new commit."))
    world.op("team.trust", apply=True)
    assert world.op("share", ids=[mem(1)], apply=True)["count"] == 0
    assert "Use a new commit." in reviewed.read_text()
