"""Which files count as loaded by a host. tests/conformance checks the same rules on real hosts."""

import json

import pytest

from memark.hosts import registry


def loaded(world, host, files, cwd="."):
    """Write `files` in the project, and list those that count as loaded."""
    (world.project / ".git").mkdir(exist_ok=True)
    for name, text in files.items():
        world.write(world.project / name, text)
    own = registry.get(host).limits(str(world.project / cwd)).own_files
    return [name for name in files if str(world.project / name) in own]


@pytest.mark.parametrize(
    "other", ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "../CLAUDE.md"]
)
def test_claude_code_loads_agents_md_only_without_any_claude_md(world, other):
    files = {"AGENTS.md": "@more.md", "more.md": "Text", "below/CLAUDE.md": "Text"}
    assert loaded(world, "claude-code", files) == ["AGENTS.md", "more.md"]
    world.write(world.project / other, "Text")
    assert loaded(world, "claude-code", files) == []


@pytest.mark.parametrize(
    "settings",
    [
        {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md"}}}},
        {"enabledPlugins": {"agents-md@builtin": False}},
        {"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}},
    ],
)
def test_a_setting_that_may_keep_claude_code_from_agents_md_has_it_sent(world, settings):
    world.write(world.home / ".claude/settings.json", json.dumps(settings))
    assert loaded(world, "claude-code", {"AGENTS.md": "Text"}) == []


@pytest.mark.parametrize("link", ["rules/tools.md", "rules"])
@pytest.mark.parametrize("inside", [True, False])
def test_claude_code_loads_a_linked_rule_only_from_within_the_working_folder(world, link, inside):
    shared = (world.project if inside else world.home) / "shared"
    target = world.write(shared / "rules/tools.md", "Text")
    (world.project / ".claude" / link).parent.mkdir(parents=True)
    (world.project / ".claude" / link).symlink_to(shared / link)
    own = registry.get("claude-code").limits(str(world.project)).own_files
    assert (str(target) in own) is inside


@pytest.mark.parametrize(
    ("host", "name", "followed"),
    [
        ("claude-code", "CLAUDE.md", ["a.md", "1.md"]),
        ("gemini", "GEMINI.md", ["a.md"]),
    ],
)
def test_an_include_counts_only_if_the_host_takes_its_first_character(world, host, name, followed):
    files = {name: "@a.md @1.md @规范.md", "a.md": "Text", "1.md": "Text", "规范.md": "Text"}
    assert loaded(world, host, files) == [name, *followed]


def test_the_files_of_a_project_share_codexs_limit(world):
    files = {"AGENTS.md": "x" * 32_000, "app/AGENTS.md": "x" * 700, "app/ui/AGENTS.md": "x" * 100}
    assert loaded(world, "codex", files, "app/ui") == ["AGENTS.md", "app/AGENTS.md"]
    world.write(world.home / ".codex/config.toml", "project_doc_max_bytes = 0\n")
    assert loaded(world, "codex", files, "app/ui") == []
