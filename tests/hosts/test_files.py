"""Where each host keeps its files, as `connect`, `import` and the hook must all agree."""

import pytest

MOVED_HOMES = [
    ("claude-code", "CLAUDE_CONFIG_DIR", "CLAUDE.md"),
    ("codex", "CODEX_HOME", "AGENTS.md"),
    ("gemini", "GEMINI_CLI_HOME", ".gemini/GEMINI.md"),
    ("copilot", "COPILOT_HOME", "copilot-instructions.md"),
    ("opencode", "XDG_CONFIG_HOME", "opencode/AGENTS.md"),
    ("codex", "CODEX_HOME", "AGENTS.override.md"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("host", "variable", "name"), MOVED_HOMES)
def test_import_looks_where_connect_writes(world, monkeypatch, host, variable, name):
    folder = world.home / "dotfiles" / "agent"
    file = world.write(folder / name, "## Tabs\n\nIndent with tabs.\n")
    world.git("init", cwd=folder.parent)
    monkeypatch.setenv(variable, str(folder))

    changes = world.op("connect", host=host)["changes"]
    assert all(change["path"].startswith(str(file.parent)) for change in changes)
    [source] = world.op("import.discover")["sources"]
    assert (source["path"], source["project"]) == (str(file), None)

    world.run("import", file, "--live", "--yes")
    assert "tabs" in world.op("inject", all=True)["text"]
    assert "tabs" not in world.op("inject", all=True, host=host)["text"]


def test_discovery_finds_every_tools_files_and_knows_what_they_apply_to(world):
    in_project = {
        ".kiro/steering": "tech.md",
        ".claude/agent-memory": "reviewer/MEMORY.md",
        ".claude/agent-memory-local": "reviewer/MEMORY.md",
        "web/.cursor/rules": "style/react.mdc",
        "AGENTS.override.md": "",
        "api/AGENTS.override.md": "",
    }
    in_home = {
        ".copilot/copilot-instructions.md": "",
        ".copilot/instructions": "go.instructions.md",
        ".claude/agent-memory": "reviewer/MEMORY.md",
        ".kiro/steering": "style.md",
    }
    expected = {}
    for top, sources, project in ((world.project, in_project, "shop"), (world.home, in_home, None)):
        for source, inner in sources.items():
            world.write(top / source / inner, f"## Note\n\nNumber {len(expected)}.\n")
            expected[str(top / source)] = project
    world.git("init")
    world.git("add", ".")

    found = world.op("import.discover")["sources"]
    assert {source["path"]: source["project"] for source in found} == expected
    for source in ("web/.cursor/rules", "api/AGENTS.override.md"):
        world.op("import", path=str(world.project / source), apply=True)
    exported = world.read("inbox.md")
    assert "web/**" in exported and "api/**" in exported
