import json
import re
import shutil

import pytest

from memark.transfer import incoming, walk
from memark.transfer.readers import fields
from tests.support.world import FIXTURES, anchor, mem, record

SAMPLES = FIXTURES / "imports"
SECTIONS = ["Releases", "Testing › End to end", "Testing › Unit"]


@pytest.fixture
def source(world):
    def write(name, text):
        return str(world.write(world.project / name, text))

    return write


@pytest.fixture
def center_export(world):
    """The sample outside this repository, as a user would have it."""
    return shutil.copy(SAMPLES / "center-export.json", world.home)


def bring(world, path, **options):
    result = world.op("import", path=str(path), apply=True, **options)
    return result["added"], result["revised"], result["skipped"]


def memories(world, shelf="inbox"):
    items = world.op("list", shelf=shelf, limit=1000)["items"]
    return {item["title"]: world.op("show", id=item["id"]) for item in items}


def ids(world, shelf):
    return [memory["id"] for memory in memories(world, shelf).values()]


def test_each_section_with_text_is_a_memory_for_review_in_its_project(world, library, source):
    data = (SAMPLES / "instructions.md").read_bytes()
    path = source("CLAUDE.md", data)
    assert world.op("import", path="CLAUDE.md")["added"] == 3
    assert not world.root.exists()
    assert bring(world, path) == (3, 0, 0)
    found = memories(world)
    assert (sorted(found), world.titles()) == (SECTIONS, [])
    assert "# not a heading" in found["Testing › Unit"]["body"]
    assert found["Testing › End to end"]["body"].endswith("start it first.")
    assert {(memory["project"], memory["source"]) for memory in found.values()} == {
        (library.project().key, "import")
    }
    assert (world.project / "CLAUDE.md").read_bytes() == data
    assert bring(world, path) == (0, 0, 3)


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\n\n" + data.rstrip(),
    ],
)
@pytest.mark.parametrize("name", [sample.name for sample in sorted(SAMPLES.iterdir())])
def test_how_a_file_was_saved_makes_no_difference(world, source, name, save):
    data = (SAMPLES / name).read_bytes()
    clean = world.op("import", path=source(name, data))
    assert clean["added"]
    assert world.op("import", path=source(name, save(data))) == clean


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("# Rust style\n## Naming\nx", ["Rust style › Naming"]),
        ("# Guide\n## 4. Git\n### Git hooks\nx\n### Tags\ny", ["Git hooks", "Git › Tags"]),
        ("# A\n## Setup\nx\n# B\n## Setup\ny", ["A › Setup", "B › Setup"]),
        ("Build\n=====\nx\n\nFast\n----\ny", ["Build", "Build › Fast"]),
        ("We wrap our\nlines here. And go on.", ["We wrap our lines here."]),
        ("# AGENTS.md\n\nUse uv. It is fast.", ["Use uv."]),
        ("# Empty\n\n<!-- fill in -->\n\n---\n## Too\n", []),
        ("---\nBetween rulers, this stays\n\n---\n", ["Between rulers, this stays"]),
        ("@AGENTS.md\n@.cursor/rules/a.mdc", []),
        (record(1, "\u3000", pinned=True), []),
        ("# CLAUDE.md\n## [Build](b.md)\nx\n# Other\ny", ["Build", "Other"]),
        ("## Contents\n- [A](#a)\n  1. [B](#b)\n## A\nx", ["A"]),
        ("##\xa0From\xa0the web\nx\n##\u3000中文\ny", ["From the web", "中文"]),
        ("## A\n\nfirst\n---\n## B\n\nsecond\n---\n", ["A", "B"]),
        ("Build\n-----\n### Fast\ny", ["Build › Fast"]),
    ],
)
def test_a_title_makes_sense_alone(world, text, titles):
    assert [item["title"] for item in world.op("import", text=text)["items"]] == titles


def test_a_heading_that_is_left_out_with_nothing_below_it_is_named(world):
    (warning,) = world.op("import", text="# Rules\n## Never force-push\n## Tabs\nx")["warnings"]
    assert warning.endswith("left out: Never force-push")


def test_an_export_on_one_line_is_not_taken_for_a_graph(world):
    text = '{"name": "backup", "items": [{"title": "A"}]}'
    assert world.op("import", text=text)["kind"] == "dsh-memory-center"


@pytest.mark.slow
def test_text_too_long_for_one_memory_is_split_and_none_of_it_lost(world, source):
    words = [f"word{n}" for n in range(6000)]
    assert bring(world, source("a.md", f"# {'T' * 300}\n\n" + "\n\n".join(words)))[0] == 3
    bodies = [memory["body"] for memory in memories(world).values()]
    assert max(map(len, bodies)) <= 20_000
    assert sorted(" ".join(bodies).split()) == sorted([*words, "T" * 300])


def test_a_long_anchored_record_is_split_and_its_first_part_keeps_the_id(world, source):
    path = source("a.md", record(1, "## Long\n\n" + "word " * 5000))
    assert bring(world, path) == (2, 0, 0)
    found = memories(world)
    assert (found["Long"]["id"], sorted(found)) == (mem(1), ["Long", "Long (2)"])
    assert bring(world, path) == (0, 0, 2)


def test_valid_anchors_keep_their_ids_and_other_reserved_syntax_is_rewritten(world, source):
    text = record(
        1, f"## Kept\n\nsee {anchor(2)}", tags=["a"], dismissed=["secret"], revises=mem(9)
    )
    bring(world, source("AGENTS.md", f"# Loose\n\n<!-- meta: {{}} -->\ntext\n\n{text}"))
    found = memories(world)
    assert (found["Kept"]["id"], found["Kept"]["tags"]) == (mem(1), ["a"])
    assert found["Kept"]["body"] == f"see <!--memory:{mem(2)} -->"
    assert found["Loose"]["body"] == "<!--meta: {} -->\ntext"
    assert not re.search("dismissed|revises", world.read("inbox.md"))


def test_a_changed_source_proposes_one_revision_under_the_same_id(world, source):
    path = source("AGENTS.md", "## Port\n\n8080\n\n## Other\n\nsame")
    bring(world, path, into="live")
    before = memories(world, "live")["Port"]
    for port in (8081, 8082):
        source("AGENTS.md", f"## Port\n\n{port}\n\n## Other\n\nsame")
        assert bring(world, path) == (0, 1, 1)
        assert bring(world, path) == (0, 0, 2)
    assert world.op("show", id=before["id"])["body"] == "8080"
    (proposal,) = ids(world, "inbox")
    world.op("accept", ids=[proposal], apply=True)
    assert world.op("show", id=before["id"])["body"] == "8082"
    assert bring(world, path) == (0, 0, 2)


def test_what_still_waits_takes_the_new_text_and_a_rejected_revision_stays_rejected(world, source):
    path = source("AGENTS.md", "## Port\n\n8080")
    bring(world, path)
    assert bring(world, source("AGENTS.md", "## Port\n\n8081")) == (0, 1, 0)
    assert [memory["body"] for memory in memories(world).values()] == ["8081"]
    world.op("accept", ids=ids(world, "inbox"), apply=True)
    bring(world, source("AGENTS.md", "## Port\n\n8082"))
    world.op("trash", ids=ids(world, "inbox"), apply=True)
    assert bring(world, path) == (0, 0, 1)
    world.op("purge", ids=ids(world, "trash"), apply=True)
    assert bring(world, path) == (0, 0, 1)


def test_the_same_file_in_another_clone_or_a_later_export_is_the_same_source(world, center_export):
    for name, port in (("one", 8080), ("two", 8081)):
        clone = world.home / name
        world.git("init", clone)
        world.git("remote", "add", "origin", "https://example.invalid/shop.git", cwd=clone)
        result = bring(world, world.write(clone / "AGENTS.md", f"## Port\n\n{port}"), into="live")
    assert result == (0, 1, 0)
    assert bring(world, world.write(clone / "docs/AGENTS.md", "## Port\n\n9")) == (1, 0, 0)
    bring(world, center_export)
    later = (SAMPLES / "center-export.json").read_text().replace("锁文件", "lock 文件")
    assert bring(world, world.write(world.home / "later.json", later)) == (0, 1, 1)


@pytest.mark.parametrize("dated", [True, False])
def test_another_export_that_shares_a_title_or_a_body_holds_other_memories(world, source, dated):
    for day, (title, body) in enumerate([("Port", "80"), ("Port", "81"), ("Other", "80")], 1):
        item = {"title": title, "body": body, "createdAt": f"2026-10-0{day}" if dated else None}
        assert bring(world, source(f"{day}.json", json.dumps({"items": [item]}))) == (1, 0, 0)
    assert bring(world, source("3.json", json.dumps({"items": [item | {"title": "New"}]})))[1] == 1


def test_renaming_renumbering_and_repeating_headings_duplicates_nothing(world, source):
    old = "# Doc\n## 1. Build\nmake\n## Old name\nbody\n## Note\nfirst\n## Note\nsecond"
    bring(world, source("a.md", old), into="live")
    new = "# Doc\n## 2. Build\nmake all\n## New name\nbody\n## Note\nzeroth\n## Note\nfirst\n## Note\nsecond"
    assert bring(world, source("a.md", new)) == (1, 2, 2)


def test_the_users_edits_deletions_and_moves_survive_a_second_import(world, source):
    path = source("AGENTS.md", "\n".join(f"## {name}\n\ntext {name}" for name in "ABCD"))
    bring(world, path, into="live")
    a, b, c, _ = (memory["id"] for _, memory in sorted(memories(world, "live").items()))
    for key in (a, b):
        world.op("edit", id=key, body="mine")
    world.op("trash", ids=[b, c], apply=True)
    world.op("purge", ids=[b], apply=True)
    again = world.op("import", path=path, apply=True)
    assert again["reasons"] == {"unchanged": 2, "purged": 1, "trashed": 1}
    assert (world.titles(), world.titles("inbox")) == (["A", "D"], [])


def test_the_same_title_and_body_is_a_duplicate_only_where_it_is_already_seen(world, source):
    world.op("add", title="Global", body="caf\u00e9  two")
    text = "## Global\n\ncafe\u0301\ntwo\n\n## Twice\n\nx\n\n## Twice\n\nx"
    assert bring(world, source("a.md", text)) == (1, 0, 2)
    other = world.write(world.home / "other/.cursor/rules/a.mdc", text)
    assert bring(world, other) == (1, 0, 2)


def test_the_user_can_choose_the_shelf_the_scope_and_a_folder(world, source):
    bring(world, source("a.md", "## A\n\nx"), into="live", scope="global", folder="a/b")
    (only,) = memories(world, "live").values()
    assert (only["project"], only["folder"]) == (None, "a/b")
    world.op("undo", apply=True)
    assert bring(world, "a.md") == (1, 0, 0)


def test_a_source_that_changed_since_its_preview_is_refused(world, source):
    plan = world.op("import", path=source("a.md", "## A\n\nx"))["plan"]
    path = source("a.md", "## A\n\ny")
    assert world.refusal("import", path=path, apply=True, plan=plan).code == "stale-plan"


@pytest.mark.slow
def test_a_rule_for_some_files_says_which(world, source):
    bring(world, SAMPLES / "typescript.mdc")
    bring(world, source("a.instructions.md", '---\napplyTo: "**"\n---\n# All\n\nx'))
    bring(world, source("b.md", "---\npaths:\n  - 'src/**'\n  - lib/*\n---\n# Some\n\nx"))
    paths = {title: memory["when"]["paths"] for title, memory in memories(world).items()}
    assert paths["TypeScript conventions"] == ["*.ts", "src/**/*.{tsx,jsx}"]
    assert (paths["All"], paths["Some"]) == ([], ["src/**", "lib/*"])
    world.op("config.set", key="language", value="zh")
    assert world.json("import", "b.md")["reasons"] == {"unchanged": 1}


@pytest.mark.parametrize(
    ("name", "scope"),
    [
        ("pkg/api/AGENTS.md", ["pkg/api/**"]),
        ("pkg/api/.claude/CLAUDE.md", ["pkg/api/**"]),
        ("网站/gemini.md", ["网站/**"]),
        (".claude/CLAUDE.md", []),
        ("AGENTS.md", []),
        ("docs/notes.md", []),
    ],
)
def test_instructions_in_a_subfolder_apply_to_it(world, source, name, scope):
    world.git("init")
    bring(world, source(name, "## Language\n\nAll code here is Go."))
    title = scope[0].replace("/**", " › Language") if scope else "Language"
    assert memories(world)[title]["when"]["paths"] == scope
    assert bring(world, world.project) == (0, 0, 1)


@pytest.mark.slow
def test_tracked_instructions_in_subfolders_are_found(world, source):
    world.git("init")
    own = [source(name, f"## {name}\n\nx") for name in ("AGENTS.md", "包/api/CLAUDE.md")]
    world.git("add", ".")
    source("node_modules/left-pad/AGENTS.md", "## Theirs\n\nx")
    assert [found["path"] for found in world.json("import")["sources"]] == own


@pytest.mark.slow
def test_personal_instructions_in_subfolders_are_found_although_git_lacks_them(world, source):
    world.git("init")
    source(".gitignore", "*.override.md\nbuild/\n")
    source("api/main.py", "")
    world.git("add", ".")
    names = ("api/AGENTS.override.md", "api/CLAUDE.local.md", "web/.cursor/rules/style.mdc")
    for name in (*names, "build/AGENTS.md", "web/node_modules/left-pad/AGENTS.md"):
        source(name, f"## {name}\n\nx")
    found = {found["path"] for found in world.json("import")["sources"]}
    assert found == {str(world.project / name.removesuffix("/style.mdc")) for name in names}


def claude_memory(world, project):
    folder = world.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"
    world.write(
        folder / "MEMORY.md", "# Index\n\n- [Tests](feedback_tests.md) — how\n\n## CI\nslow"
    )
    world.write(
        folder / "feedback_tests.md",
        "---\nname: feedback_tests\ndescription: >\n  Mock: nothing\nmetadata:\n  type: feedback\n---",
        "Use a database.\n\n## Why\n\nMocks hid a bug.",
    )
    return folder


def test_claude_codes_memory_goes_to_the_project_that_it_is_about(world, library):
    other = world.home / "my_site.v2"
    other.mkdir()
    assert bring(world, claude_memory(world, other)) == (2, 0, 0)
    topic = memories(world)["Mock: nothing"]
    assert topic["tags"] == ["feedback"]
    assert topic["body"].endswith("Mocks hid a bug.")
    library.cwd = str(other)
    assert topic["project"] == library.project().key


def test_a_project_that_is_not_on_this_machine_is_asked_for(world):
    folder = claude_memory(world, "/gone/away")
    assert world.refusal("import", path=str(folder)).code == "no-project"
    assert bring(world, folder, scope="project") == (2, 0, 0)


def test_a_name_that_fits_two_projects_is_not_guessed(world, library):
    for name in ("商店", "博客"):
        (world.home / name).mkdir()
    folder = claude_memory(world, world.home / "博客")
    assert world.refusal("import", path=str(folder)).code == "no-project"
    library.cwd = str(world.home / "博客")
    assert world.op("import", path=str(folder))["destinations"][0]["projectName"] == "博客"


def test_a_graph_becomes_one_memory_for_each_entity(world, source):
    assert bring(world, source("memory.json", (SAMPLES / "graph.jsonl").read_text())) == (2, 0, 0)
    shop = memories(world)["shop"]
    assert shop["body"] == "- Uses pnpm\n- Deploys on Fridays\n- shop depends on 支付服务"
    assert shop["tags"] == ["project"]


def test_a_memory_center_export_keeps_its_fields_and_what_was_pending_stays_so(
    world, library, center_export
):
    assert bring(world, center_export) == (2, 0, 0)
    live = memories(world, "live")["用 pnpm 安装"]
    expected = {"tags": ["build"], "folder": "项目约定", "project": None, "strength": "rule"}
    expected |= {"enabled": False, "pinned": True, "updated": "2026-10-02T08:00:00Z"}
    assert {key: live[key] for key in expected} == expected
    assert memories(world)["Staging is on port 8443"]["strength"] == "fact"
    assert [folder.name for folder in library.index.folders()] == ["Empty", "项目约定"]
    assert bring(world, center_export) == (0, 0, 2)


def test_a_memory_center_store_keeps_its_shelves_and_merges(world):
    items = [
        {"id": "a", "title": "Merged", "groupId": "g", "createdAt": 1790000000000},
        {"id": "b", "title": "Old", "archivedAt": "2026-10-01T00:00:00Z", "mergedInto": "a"},
        {"id": "c", "title": "Binned", "status": "pending", "deletedAt": "2026-10-01T00:00:00Z"},
        {"id": "d", "title": "Purged"},
    ]
    store = {"groups": [{"id": "g", "name": "G"}], "items": items, "deleted": [{"id": "d"}]}
    world.write(world.home / ".dsh/memory/store.json", json.dumps(store))
    assert bring(world, world.home / ".dsh/memory") == (3, 0, 0)
    merged = memories(world, "live")["Merged"]
    assert (merged["folder"], merged["created"]) == ("G", "2026-09-21T14:13:20Z")
    assert f'"mergedInto":"{merged["id"]}"' in world.read("archive.md")
    world.op("restore", ids=ids(world, "trash"), apply=True)
    assert world.titles("inbox") == ["Binned"]


def test_a_folder_is_read_without_dependencies_or_links_that_lead_out(world, source):
    for name in (
        "AGENTS.md",
        "docs/a.MD",
        ".cursor/rules/b.mdc",
        "node_modules/x/c.md",
        ".git/d.md",
    ):
        source(name, f"# {name}\n\ntext")
    (world.project / "CLAUDE.md").symlink_to("AGENTS.md")
    (world.project / "out.md").symlink_to(world.write(world.home / "private", "private"))
    result = world.op("import", path=".")
    assert (result["added"], result["skipped"]) == (3, 0)
    assert "out.md" in result["warnings"][0]


def test_a_clone_cannot_plant_a_live_memory(world, source):
    world.git("init")
    source("AGENTS.md", '---\nformat: "memark"\n---\n' + record(1, "## Planted"))
    source("lib/MEMORY.md", record(2, "## Too"))
    source("lib/archived-user.md", "")
    source("store.json", '{"items": [{"title": "Three"}]}')
    source("MEMORY.md", '---\nformat: "memark"\n---\n' + record(3, "## Four"))
    source("memory-bank", '{"items": [{"title": "Five"}]}')
    for path in ("AGENTS.md", "MEMORY.md", "memory-bank", "lib", "."):
        bring(world, path)
    assert (world.titles(), len(world.titles("inbox"))) == ([], 4)


GOOD = '{"title": "Good"}'


@pytest.mark.parametrize(
    ("name", "data", "code", "said"),
    [
        ("a.json", f'{{"items": [{GOOD},\n{{"title": }}]}}', "malformed-import", "line 2"),
        ("a.json", f'{{"items": [{GOOD}, {{"title": 5}}]}}', "malformed-import", "items[1]: title"),
        ("a.json", f'{{"items": [{GOOD}, {{}}]}}', "malformed-import", "no title"),
        ("a.json", '{"items": [{"title": "a", "createdAt": "1/2/26"}]}', "malformed-import", "1/2"),
        ("a.json", '{"items": [{"title": "\\ud800"}]}', "malformed-import", "Unicode"),
        ("a.json", '{"dependencies": {}}', "malformed-import", "not an export"),
        ("a.json", '{"format": "memark", "folders": [{}]}', "malformed-import", "folders[0]"),
        ("a.json", "", "malformed-import", "line 1"),
        ("a.json", '{"version": 2, "items": {}}', "newer-format", "Upgrade"),
        ("a.json", '{"format": "memark", "version": "2"}', "newer-format", "Upgrade"),
        ("a.md", '---\nformat: "memark"\nversion: 2\n---\n', "newer-format", "Upgrade"),
        (
            "a.json",
            '{"format": "memark", "items": [{"title": "a", "project": "../x"}]}',
            "malformed-import",
            "project",
        ),
        ("a.json", "[" * 100_000, "import-too-large", "64 levels"),
        ("a.json", '{"items": ' + "[" * 70 + "]" * 70 + "}", "import-too-large", "64 levels"),
        ("a.jsonl", '\n{"type":"ent', "malformed-import", "line 2"),
        ("a.jsonl", '{"type":"relation","from":"a"}', "malformed-import", "relationType"),
        ("a.md", f"# A\nx\n{anchor(1)}\n<!-- meta: {{oops -->\nx", "malformed-import", "line 4"),
        ("a.md", record(1, "a") + record(1, "b"), "malformed-import", "line 3"),
        ("a.md", "# A\n权限".encode("gbk"), "not-utf8", "Line 2"),
        ("a.md", "# A\nx".encode("utf-16"), "not-utf8", "UTF-8"),
        ("a.md", "# a\nx\n" * 100_001, "oversized", "200000 lines"),
        ("a.jsonl", "{}\n" * 200_001, "import-too-large", "200,000 memories"),
    ],
    ids=lambda value: str(value)[:20].encode("unicode_escape").decode(),
)
def test_a_bad_source_is_named_with_its_cause_and_nothing_is_imported(
    world, source, name, data, code, said
):
    error = world.refusal("import", path=source(name, data), apply=True)
    assert (error.code, said in error.message, name in error.message) == (code, True, True)
    assert not world.root.exists()


@pytest.mark.slow
def test_a_source_past_a_limit_is_refused_unread(world, source):
    with open(source("big.json", ""), "wb") as file:
        file.truncate(incoming.MAX_BYTES + 1)
    assert "128 MiB" in world.refusal("import", path="big.json").message
    source("deep/" + "d/" * (walk.MAX_FOLDER_DEPTH + 1) + "a.md", "x")
    assert "16 levels" in world.refusal("import", path="deep").message
    assert "16 MiB" in world.refusal("import", text="x" * (17 << 20)).message
    long = "字" * (incoming.MAX_RECORD_BYTES // 3 + 1)
    assert mem(1) in world.refusal("import", text=record(1, long)).message
    export = f'{{"format": "memark", "items": [{{"title": "a", "body": "{long}"}}]}}'
    assert "4 MiB for one memory (items[0])" in world.refusal("import", text=export).message
    groups = [{"name": str(number)} for number in range(incoming.MAX_PLACES + 1)]
    center = json.dumps({"items": [], "groups": groups})
    assert "10,000 folders" in world.refusal("import", text=center).message
    assert world.refusal("import", path="nope.md").code == "not-found"
    world.op("add", title="A")
    for own in (world.root, world.root / "MEMORY.md"):
        assert world.refusal("import", path=str(own)).code == "own-library"


def test_json_values_are_counted_outside_strings(world, monkeypatch):
    monkeypatch.setattr(fields, "MAX_VALUES", 10)
    item = {"title": "A", "body": '\\", [{' * 20}
    assert world.op("import", text=json.dumps({"items": [item]}))["added"] == 1
    many = json.dumps({"items": [item], "more": [0] * 10})
    assert "10 JSON values" in world.refusal("import", text=many).message


@pytest.mark.slow
def test_without_a_path_the_command_lists_what_there_is(world, source):
    source("AGENTS.md", "## A\n\nx\n\n## B\n\ny")
    (world.project / "CLAUDE.md").symlink_to("AGENTS.md")
    source(".github/copilot-instructions.md", b"\xff")
    world.write(world.home / ".claude/CLAUDE.md", "Be brief.")
    claude_memory(world, world.project)
    bring(world, "AGENTS.md")
    found = world.json("import")["sources"]
    assert [(row["kind"], row["project"], row["total"], row["new"]) for row in found] == [
        ("markdown", "shop", 2, 0),
        ("copilot", None, 0, 0),
        ("claude-code", None, 1, 1),
        ("claude-code", "shop", 2, 2),
    ]
    assert "UTF-8" in world.run("import").stdout


@pytest.mark.slow
def test_the_command_is_a_dry_run_without_yes(world):
    path = SAMPLES / "instructions.md"
    assert "+ Testing › Unit" in world.run("import", path).stdout
    assert world.titles("inbox") == []
    done = world.json("import", "-", "--live", "--yes", input=path.read_text())
    assert (done["added"], done["skipped"], world.titles()) == (3, 0, SECTIONS)
