import pytest

from memark.search.duplicates import duplicate_of
from tests.support.world import mem, record

LONG = "Run the whole suite before you push, and keep coverage > 80 in each package."


def duplicate(world, title, body, project=None):
    world.library.refresh()
    entry = duplicate_of(world.library.index, title, body, project)
    return entry and entry.id


@pytest.mark.parametrize(
    ("stored", "title", "body"),
    [
        ("## Installing\n\nUse pnpm, not npm.", "Installing", "Use pnpm, not npm."),
        ("## Installing\n\nUse pnpm, not npm.", "install", "use **pnpm** (not `npm`)"),
        ("## Installing\n\nUse pnpm, not npm.", "pnpm", "Use pnpm, not npm."),
        (f"## Testing\n\n{LONG}", "Before pushing code", LONG),
        ("## 依赖\n\n统一用 pnpm，不要用 npm。", "依赖", "统一用pnpm 不要用npm"),
        ("## Tabs only", "Tabs only", ""),
        ("Tabs only", "Tabs only", ""),
        ("## To do", "To do", ""),
        ("## Hosting\n\nOn GitHub", "Hosting", "on github"),
    ],
)
def test_the_same_words_are_a_duplicate(world, stored, title, body):
    world.write("MEMORY.md", record(1, stored))
    assert duplicate(world, title, body) == mem(1)


@pytest.mark.parametrize(
    ("stored", "title", "body"),
    [
        ("## Installing\n\nUse pnpm, not npm.", "Installing", "Use npm, not pnpm."),
        ("## Installing\n\nDo not use npm.", "Installing", "Do use npm."),
        ("## Staging\n\nPort 8080", "Staging", "Port 9090"),
        ("## Staging\n\nPort 8080", "Production", "Port 8080"),
        (f"## Staging tests\n\n{LONG}", "Production tests", LONG),
        (f"## Testing\n\n{LONG}", "Testing", LONG.replace(">", "<")),
        (f"## Testing\n\n{LONG}", "Testing", LONG + " Lint too."),
        ("## 依赖\n\n不要用 npm", "依赖", "要用 npm"),
        ("## Tabs only", "Spaces only", ""),
    ],
)
def test_a_change_of_meaning_is_not_a_duplicate(world, stored, title, body):
    world.write("MEMORY.md", record(1, stored), record(2, "## Words\n\n9090 lint spaces"))
    assert duplicate(world, title, body) is None


def test_shelves_count_and_other_projects_and_logs_do_not(world):
    text = f"## Testing\n\n{LONG}"
    world.write("workspaces/a/2026-01-02.md", record(1, text))
    world.write("workspaces/b/MEMORY.md", record(2, text))
    assert duplicate(world, "Testing", LONG, "a") is None
    world.write("trash.md", record(3, text, home={}))
    assert duplicate(world, "Testing", LONG, "a") == mem(3)
    assert duplicate(world, "Testing", LONG, "b") == mem(2)
