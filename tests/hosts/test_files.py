"""Where each host keeps its files, as `connect`, `import` and the hook must all agree."""

import pytest

MOVED_HOMES = [
    ("claude-code", "CLAUDE_CONFIG_DIR", "CLAUDE.md"),
    ("codex", "CODEX_HOME", "AGENTS.md"),
    ("gemini", "GEMINI_CLI_HOME", ".gemini/GEMINI.md"),
]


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
