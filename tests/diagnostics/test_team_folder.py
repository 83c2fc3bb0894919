import os

import pytest

from memark.text.team import team_files
from tests.support.world import KEY, record

RULE = "## Use pnpm\n\nNever npm."
BAD_PATTERN = '<!-- meta: {"when": {"commands": ["a | b"]}} -->\n'


@pytest.fixture
def write(world):
    return lambda name, *blocks: world.write(world.project / ".memark" / name, *blocks)


def problems(world, *paths):
    return [
        (os.path.basename(file["path"]), problem["severity"], problem["code"])
        for file in world.op("check", paths=paths)["files"]
        for problem in file["problems"]
    ]


@pytest.mark.slow
def test_a_clean_folder_passes_and_no_library_is_made(world, write):
    write("shared.md", record(1, RULE, guard="deny", when={"commands": ["npm"]}))
    write("deep/typed.md", "# Deploy on Mondays\n\n## Why\n\nSupport is in.\n")
    write("README.md", "What this folder is for.")
    report = world.json("check", ".memark")
    assert [(len(file["records"]), file["problems"]) for file in report["files"]] == [(1, [])] * 2
    assert list(world.home.iterdir()) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "code"),
    [
        (record(1, f"## Token\n\n{KEY}"), "secret"),
        (f"The token is {KEY}\n", "secret"),
        (f"---\ntoken: {KEY}\n---\n", "secret"),
        ("## Tests\n\nRun\u202e them.\n", "hidden-text"),
        (record(7, "## Tests\n\nRun\u202e them.", dismissed=["hidden-text"]), "hidden-text"),
        ("## Tests\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", "merge-conflict"),
        (record(1, RULE, when={"paths": ["../up"]}), "bad-trigger"),
        (record(1, RULE, guard="deny"), "bad-trigger"),
        (record(1, RULE, Guard="deny"), "misspelt-meta"),
        (record(1, RULE, gaurd="deny", when={"commands": ["npm"]}), "misspelt-meta"),
        ("---\nguard: deny\n---\n" + RULE, "bad-trigger"),
        ("\ufeff---\nglobs: *.ts\n---\n" + RULE, "bad-trigger"),
        (BAD_PATTERN + RULE, "bad-trigger"),
        ("\ufeff" + BAD_PATTERN + RULE, "bad-trigger"),
        ("<!-- meta: {oops -->\n" + RULE, "broken-meta"),
        (record(1, RULE) + record(1, RULE), "duplicate-anchor"),
        pytest.param("a" * (team_files.MAX_FILE_BYTES + 1), "oversized", id="large"),
    ],
)
def test_these_are_errors_in_a_team_file(world, write, text, code, newline):
    write("a.md", text.replace("\n", newline))
    write("b.md", record(2, RULE))
    assert problems(world, ".memark") == [("a.md", "error", code)]


@pytest.mark.parametrize("paths", [[".memark"], [".memark/b.md"], ["."], []])
def test_an_id_in_two_files_is_an_error_however_they_are_named(world, write, paths):
    write("a.md", record(1, RULE))
    write("b.md", record(1, "## Another"))
    assert ("b.md", "error", "duplicate-anchor") in problems(world, *paths)


def test_links_and_submodules_are_reported_and_not_read(world, write):
    outside = world.write(world.home / "private" / "notes.md", KEY)
    folder = write("vendor/a.md", KEY).parents[1]
    write("vendor/.git", "gitdir: elsewhere")
    (folder / "file.md").symlink_to(outside)
    (folder / "folder").symlink_to(outside.parent)
    (world.home / "clone").mkdir()
    (world.home / "clone" / ".memark").symlink_to(outside.parent)
    assert problems(world, ".memark", str(world.home / "clone" / ".memark")) == [
        (name, "warning", "skipped-file") for name in ("file.md", "folder", "vendor", ".memark")
    ]


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 2), ("MAX_TOTAL_BYTES", 2 * len(RULE))])
def test_a_folder_over_a_limit_is_refused(world, write, monkeypatch, limit, value):
    monkeypatch.setattr(team_files, limit, value)
    for name in "abc":
        write(f"{name}.md", RULE)
    assert world.refusal("check", paths=[".memark"]).code == "oversized"


def test_the_personal_library_is_not_checked_as_a_team_folder(world):
    world.write("MEMORY.md", record(1, f"## Token\n\n{KEY}"))
    assert problems(world, str(world.root)) == [("MEMORY.md", "warning", "secret")]


@pytest.mark.slow
def test_annotations_keep_names_and_messages_as_text(world, write):
    write("a,line=9%0A.md", record(1, RULE, when={"commands": ["a\n::add-mask::100%"]}))
    write("b\n::error::c.md", RULE)
    done = world.run("check", ".memark", "--format", "github", expect=1)
    error, warning, summary = done.stdout.splitlines()
    assert error.startswith("::error file=.memark/a%2Cline=9%250A.md,line=2,title=bad-trigger::")
    assert '"a%0A::add-mask::100%25"' in error
    assert warning.startswith("::warning file=.memark/b%0A%3A%3Aerror%3A%3Ac.md,line=1,")
    assert (summary, done.stderr) == ("Checked 1 memory in 2 files, and found 1 error.", "")
    assert list(world.home.iterdir()) == []


def test_keys_and_front_matter_of_other_tools_pass(world, write):
    write("typed.md", "---\nowner: web\n---", record(1, RULE, owner="web", where="ci", then=1))
    assert problems(world, ".memark") == []


@pytest.mark.parametrize("own", ["", "## Ours\n\nTyped by hand.\n"])
def test_an_exported_block_is_not_offered_for_migration(world, write, own):
    write("shared.md", record(1, RULE))
    world.write(world.project / "AGENTS.md", own)
    world.op("team.export", apply=True)
    assert problems(world, "AGENTS.md") == []
