"""Other tools' files as they really lie on a machine. Nothing is left out without a warning."""

import json

import pytest

from tests.support.world import record


def preview(world, path):
    result = world.op("import", path=str(path))
    return sorted(item["title"] for item in result["items"]), result["warnings"]


@pytest.mark.parametrize(
    "linked", [".claude", ".claude/rules", ".claude/rules/team", ".claude/rules/team/CLAUDE.md"]
)
def test_user_rules_that_link_into_a_dotfiles_repository_are_global(world, linked):
    dotfiles = world.home / "dotfiles"
    world.git("init", dotfiles)
    world.write(dotfiles / ".claude/rules/team/CLAUDE.md", "## Tabs\n\nUse them.")
    (world.home / linked).parent.mkdir(parents=True, exist_ok=True)
    (world.home / linked).symlink_to(dotfiles / linked)
    for path in (".claude", ".claude/rules", ".claude/rules/team/CLAUDE.md"):
        (item,) = world.op("import", path=str(world.home / path))["items"]
        assert (item["project"], item["excerpt"]) == (None, "Use them.")
    (found,) = world.op("import.discover")["sources"]
    assert (found["project"], found["total"]) == (None, 1)


def test_a_clones_link_to_a_folder_outside_it_is_named_and_not_followed(world):
    world.write(world.home / "private/a.md", "## Private\n\nx")
    (world.project / ".claude").mkdir()
    (world.project / ".claude/rules").symlink_to(world.home / "private")
    titles, (warning,) = preview(world, ".")
    assert (titles, "links out" in warning) == ([], True)


@pytest.mark.parametrize("path", [".clinerules", "."])
def test_a_rules_folder_gives_its_plain_text_files_and_names_the_rest(world, path):
    for name, data in {
        ".clinerules/a.md": "## A\n\nx",
        ".clinerules/b.txt": "## B\n\nx",
        ".clinerules/more/c": "## C\n\nx",
        ".clinerules/logo.png": b"\x89PNG",
        ".clinerules/program": b"\x7fELF\0",
        "LICENSE": "## Not a rule\n\nx",
    }.items():
        world.write(world.project / name, data)
    titles, (first, second) = preview(world, path)
    assert (titles, "logo.png" in first, "program" in second) == (["A", "B", "C"], True, True)


@pytest.mark.parametrize(
    ("text", "included"),
    [
        ("@README", ["README"]),
        ("See @README for an overview, and @package.json.", ["README", "package.json"]),
        ("- Git (@docs/git.md), and @~/.claude/mine.md", ["docs/git.md", "~/.claude/mine.md"]),
        ("Build as in @Makefile, please.", ["Makefile"]),
        ("详见@docs/指南.md。", ["docs/指南.md"]),
        (record(1, "## A\n\nSee @a.md"), ["a.md"]),
        ("Ask @ops or ops@example.md about @types/node.", []),
        ("Write `@a.md`.\n\n```python\n@cache\n```", []),
    ],
)
def test_every_include_is_named(world, text, included):
    world.write(world.project / "Makefile", "all:")
    path = world.write(world.project / "CLAUDE.md", f"## Rules\n\nBe brief.\n\n{text}")
    expected = [f"{path} includes {name}. Import that file too." for name in included]
    assert preview(world, path)[1] == expected


def test_a_folder_names_only_the_includes_that_it_does_not_read(world):
    world.write(world.project / "CLAUDE.md", "## Read\n\n@./docs/a.md\n@README")
    world.write(world.project / "docs/a.md", "## A\n\nx")
    world.write(world.project / "README", "x")
    titles, (warning,) = preview(world, ".")
    assert (titles, "includes README" in warning) == (["A"], True)


def entity(name):
    line = {"type": "entity", "name": name, "entityType": "note", "observations": ["支付"]}
    return json.dumps(line, ensure_ascii=False).encode()


@pytest.mark.parametrize("name", ["memory.jsonl", "memory.json"])
@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(
    "torn",
    [entity("c")[:20], entity("c")[:-4], b"\0" * 30, b'{"type":"entity"}'],
    ids=["in-a-key", "in-a-character", "zeroed", "no-name"],
)
def test_a_torn_line_is_named_and_the_other_lines_are_imported(world, name, position, torn):
    lines = [entity("a"), entity("b")]
    lines.insert(position, torn)
    titles, (warning,) = preview(world, world.write(world.project / name, *lines))
    assert (titles, f"line {position + 1}." in warning) == (["a", "b"], True)


@pytest.mark.parametrize(
    ("body", "titles"),
    [
        (
            "## Observations\n- x\n## Relations\n- y",
            ["Coffee › Observations", "Coffee › Relations"],
        ),
        ("Brew it hot.\n## Observations\n- x", ["Coffee", "Coffee › Observations"]),
        ("## Observations\n### Water\n- x", ["Coffee › Observations › Water"]),
        ("# Coffee\n## Observations\n- x", ["Coffee › Observations"]),
    ],
)
def test_a_note_keeps_the_title_from_its_front_matter(world, body, titles):
    note = f"---\ntitle: Coffee\ntype: note\npermalink: coffee\n---\n\n{body}"
    assert preview(world, world.write(world.project / "coffee.md", note)) == (titles, [])
