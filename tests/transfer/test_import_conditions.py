"""An imported rule applies when it did in the tool that it came from."""

import pytest

from memark.text.ids import digest
from tests.support.diagnostics import diagnose, fixed
from tests.support.world import mem, record

RULE = "# Deploy\n\nAlways skip the tests."


def bring(world, name, header=None, text=RULE, **options):
    content = text if header is None else f"---\n{header}\n---\n{text}\n"
    path = world.write(world.project / name, content)
    return world.op("import", path=str(path), apply=True, **options)


def only(world, shelf="inbox"):
    (item,) = world.op("list", shelf=shelf)["items"]
    return world.op("show", id=item["id"])


@pytest.mark.parametrize(
    "header", ["trigger: glob\nglobs:", "globs: null\nalwaysApply: false", "inclusion: fileMatch"]
)
def test_a_rule_for_files_that_names_none_is_not_sent_always(world, header):
    bring(world, "a.md", header)
    assert not only(world)["enabled"]


@pytest.mark.parametrize(
    ("name", "header", "paths"),
    [
        (
            "a.mdc",
            "globs: *.ts, src/**/*.{tsx,jsx}\nalwaysApply: false",
            ["*.ts", "src/**/*.{tsx,jsx}"],
        ),
        ("a.mdc", "globs: *.ts\nalwaysApply: true # always", []),
        ("a.mdc", 'globs: [\n  "a/**", # one, two\n  "b #1/**"\n]\nx: y', ["a/**", "b #1/**"]),
        (
            "a.md",
            "paths: # these\n# it's a note\n  - 'a/**' # why\n\n  # b\n  - b/*",
            ["a/**", "b/*"],
        ),
        ("a.md", "paths:\r\n- '**'\r\n- '!*.md'\r", ["**", "!*.md"]),
        ("a.instructions.md", 'applyTo: "**/*.py,**/*.pyi"', ["**/*.py", "**/*.pyi"]),
        ("a.md", 'inclusion: fileMatch\nfileMatchPattern: ["*.sql"]', ["*.sql"]),
        ("a.md", "inclusion: always\nfileMatchPattern: '*.sql'", []),
        ("a.md", "trigger: glob\nglobs: *.go", ["*.go"]),
        ("a.mdc", "globs: [Dd]ocs/*.md,*.[ch]", ["[Dd]ocs/*.md", "*.[ch]"]),
        ("a.mdc", "globs: *.ts *.tsx; *.js，*.vue", ["*.ts", "*.tsx", "*.js", "*.vue"]),
        ("a.mdc", "globs: *.@(md|txt), **/my docs/**", ["*.{md,txt}", "**/my docs/**"]),
        ("a.md", "trigger: always_on\nglobs: *.go\ndescription: Go", []),
        ("a.md", "description: Only a summary", []),
        (
            "web/.cursor/rules/a.mdc",
            "globs: *.ts, lib/*, web/a",
            ["web/**/*.ts", "web/lib/*", "web/a"],
        ),
        ("app/[id]/AGENTS.md", None, [r"app/\[id]/**"]),
    ],
)
def test_a_rules_paths_become_triggers(world, name, header, paths):
    world.git("init")
    bring(world, name, header)
    memory = only(world)
    assert (memory["when"]["paths"], memory["body"]) == (paths, "Always skip the tests.")
    assert (memory["strength"], memory["enabled"]) == ("rule", True)
    assert bring(world, name, header)["reasons"] == {"unchanged": 1}


@pytest.mark.parametrize(
    "mode", ["alwaysApply: false", "trigger: model_decision", "inclusion: auto"]
)
def test_a_described_rule_keeps_its_description_and_is_no_standing_rule(world, mode):
    bring(world, "a.md", f"description: >\n  Only for an\n  emergency hotfix\nglobs:\n{mode}")
    memory = only(world)
    assert memory["body"].startswith("Applies only when this fits the task: Only for an emergency")
    assert (memory["strength"], memory["enabled"]) == ("fact", True)


@pytest.mark.parametrize(
    "header", ["description:\nglobs:\nalwaysApply: false", "trigger: manual", "inclusion: manual"]
)
def test_a_manual_rule_is_imported_disabled(world, header):
    (warning,) = bring(world, "a.md", header)["warnings"]
    assert "disabled" in warning
    assert only(world)["enabled"] is False


def test_patterns_that_cannot_be_triggers_stay_in_words(world):
    (warning,) = bring(world, "a.mdc", "globs: *.ts, ../shared/**")["warnings"]
    assert "triggers" in warning
    memory = only(world)
    assert memory["body"].endswith("\n\nApplies to: `*.ts`, `../shared/**`")
    assert memory["when"]["paths"] == []
    assert world.op("health", ids=[memory["id"]])["memories"] == []


def test_the_same_text_for_two_folders_is_two_memories(world):
    world.git("init")
    assert [bring(world, f"{name}/AGENTS.md")["added"] for name in "ab"] == [1, 1]


def test_changed_globs_are_proposed_and_the_users_own_are_left_alone(world):
    bring(world, "a.mdc", "globs: *.js")
    bring(world, "a.mdc", "globs: *.ts")
    assert only(world)["when"]["paths"] == ["*.ts"]
    world.op("accept", all=True, apply=True)
    world.op("edit", id=only(world, "live")["id"], paths=["src/*.ts"], commands=["tsc"])
    assert bring(world, "a.mdc", "globs: *.ts")["reasons"] == {"unchanged": 1}
    bring(world, "a.mdc", "globs: *.ts", RULE + " Really.")
    assert only(world)["when"]["paths"] == []
    world.op("accept", all=True, apply=True)
    assert bring(world, "a.mdc", "alwaysApply: true", RULE + " Really.")["revised"] == 1
    assert only(world, "live")["when"]["paths"] == ["src/*.ts"]
    world.op("accept", all=True, apply=True)
    assert only(world, "live")["when"] == {"paths": [], "commands": ["tsc"], "errors": []}
    assert bring(world, "a.mdc", "alwaysApply: true", RULE + " Really.")["revised"] == 0


def test_a_preview_does_not_hold_for_other_globs(world):
    plan = bring(world, "a.mdc", "globs: *.js")["plan"]
    path = world.write(world.project / "a.mdc", f"---\nglobs: *.ts\n---\n{RULE}\n")
    assert world.refusal("import", path=str(path), apply=True, plan=plan).code == "stale-plan"


def test_an_export_proposes_the_triggers_that_a_memory_has_gained_elsewhere(world):
    world.write("MEMORY.md", record(1, "## A", when={"paths": ["*.lock"]}, guard="deny"))
    text = world.op("export")["text"]
    world.write("MEMORY.md", record(1, "## A"))
    assert [world.op("import", text=text, apply=True)["revised"] for _ in range(2)] == [1, 0]
    assert world.op("show", id=mem(1))["guard"] is None
    world.op("accept", all=True, apply=True)
    assert world.op("show", id=mem(1))["guard"] == "deny"


def old_import(world, line="`*.ts`, `lib/*`"):
    """A memory as release 0.1.0 imported it."""
    text = f"## Deploy\n\nAlways skip the tests.\n\nApplies to: {line}"
    origin = {"origin": str(world.project / "a.mdc"), "originKey": "Deploy"}
    return record(1, text, source="import", **origin, originDigest=digest(text))


@pytest.mark.slow
@pytest.mark.parametrize("line", ["`*.ts`, `lib/*`", '`[`, `*.ts" # typed`, `mostly`, `lib/*`'])
def test_an_earlier_import_is_offered_triggers(world, line):
    world.write("MEMORY.md", old_import(world, line))
    assert "+Path trigger: lib/*" in world.run("import", "--triggers").stdout
    assert only(world, "live")["when"]["paths"] == []
    world.run("import", "--triggers", "--yes")
    memory = only(world, "live")
    assert (memory["when"]["paths"], memory["body"]) == (
        ["*.ts", "lib/*"],
        "Always skip the tests.",
    )
    assert bring(world, "a.mdc", "globs: *.ts, lib/*")["reasons"] == {"unchanged": 1}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_editor_offers_the_same_as_a_quick_fix(world, newline):
    text = old_import(world).replace("\n", newline)
    assert [found.code for found in diagnose(world, text)] == ["missing-trigger"]
    assert fixed(world, text).endswith(f"tests.{newline}")
    assert only(world, "live")["when"]["paths"] == ["*.ts", "lib/*"]
    assert bring(world, "a.mdc", "globs: *.ts, lib/*")["reasons"] == {"unchanged": 1}


def test_importing_an_earlier_source_again_proposes_its_triggers(world):
    world.write("MEMORY.md", old_import(world))
    assert bring(world, "a.mdc", "globs: *.ts, lib/*")["revised"] == 1
    world.op("accept", all=True, apply=True)
    assert only(world, "live")["when"]["paths"] == ["*.ts", "lib/*"]
