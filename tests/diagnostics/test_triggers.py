import pytest

from tests.support.diagnostics import diagnose
from tests.support.world import mem, record


@pytest.mark.parametrize(
    ("meta", "marked", "cause"),
    [
        ({"when": {"paths": ["文档/**", "*.{ts"]}}, "*.{ts", "no partner"),
        ({"tags": ["a | b"], "when": {"commands": ["a | b"]}}, "a | b", "one command"),
        ({"when": {"paths": ["!a"]}}, "paths", "exception"),
        ({"when": {"paths": "src/**"}}, "when", "Write triggers as"),
        ({"paths": ["src/**"]}, "paths", "Write triggers as"),
        ({"when": {"paths": ["a"]}, "guard": "block"}, "guard", '"ask" or "deny"'),
        ({"when": {"errors": ["EPERM"]}, "guard": "deny"}, "guard", "needs a path"),
    ],
)
def test_a_trigger_that_has_no_effect_is_marked(world, meta, marked, cause):
    text = record(1, "## A", **meta)
    (found,) = diagnose(world, text)
    assert (found.code, found.start) == ("bad-trigger", text.rindex(f'"{marked}"') + 1)
    assert text[found.start : found.end] == marked
    assert cause in found.message
    assert world.op("health")["memories"][0]["issues"][0]["message"] == found.message


def test_valid_triggers_and_a_revisions_guard_are_not_reported(world):
    when = {"paths": ["src/", "!*.md"], "commands": ["git push"], "errors": ["EPERM"]}
    assert diagnose(world, record(1, "## A", when=when, guard="ask")) == []
    assert diagnose(world, record(2, "## A", revises=mem(1), guard="deny"), "inbox.md") == []


def test_a_path_that_matches_no_file_is_reported_until_it_is_dismissed(world):
    world.git("init")
    for name in ("src/api/a.py", ".env", "vendor/lib/b.go"):
        world.write(world.project / name, "")
    world.write(world.project / ".gitignore", ".env\nvendor/\n")
    paths = ["src/**/*.{py,ts}", ".env", "vendor/lib/**", "scr/**", "!*.md"]
    added = world.op("add", title="Here", paths=paths, project=True)["id"]
    world.op("add", title="Everywhere", paths=["*.rs"])

    def problems():
        return [
            found["message"] for file in world.op("check")["files"] for found in file["problems"]
        ]

    assert problems() == ["The path trigger scr/** matches no file in the project."]
    (memory,) = world.op("health")["memories"]
    assert (memory["id"], memory["issues"][0]["code"]) == (added, "unmatched-trigger")
    world.op("health.dismiss", id=added, code="unmatched-trigger")
    assert problems() == []


def test_the_same_text_with_other_triggers_is_no_duplicate(world):
    text = "## Tests\n\nRun them with make."
    folders = enumerate(("api/", "web/", "web/"), 1)
    world.write("MEMORY.md", *(record(n, text, when={"paths": [path]}) for n, path in folders))
    assert [memory["id"] for memory in world.op("health")["memories"]] == [mem(3)]
