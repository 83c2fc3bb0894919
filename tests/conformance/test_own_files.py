"""A memory imported from an instruction file arrives once: from the host, or else from Memark.

Each layout is a set of files, all of which are imported. Every host sees the same layout and loads
its own part of it. The project is ~/shop, and the host starts in ~/shop/app.
"""

import re

import pytest

from tests.conformance.drivers.claude_code import ClaudeCode
from tests.conformance.drivers.codex import Codex
from tests.conformance.drivers.opencode import OpenCode

EVERYWHERE = '---\napplyTo: "**"\n---\n{note}'
EVERY_KIND = {
    ".claude/CLAUDE.md": "{note}\n@more.md",
    ".claude/more.md": "{note}",
    ".claude/rules/user.md": "{note}",
    ".claude/rules/linked.md": "-> dotfiles/user-rule.md",
    ".claude/projects/{slug}/memory/MEMORY.md": "{note}",
    ".codex/AGENTS.md": "{note}",
    ".codex/AGENTS.override.md": "{note}",
    ".gemini/GEMINI.md": "{note}\n@more.md",
    ".gemini/more.md": "{note}",
    ".copilot/copilot-instructions.md": "{note}",
    ".copilot/instructions/user.instructions.md": EVERYWHERE,
    ".config/opencode/AGENTS.md": "{note}",
    "shop/AGENTS.md": "{note}",
    "shop/CLAUDE.md": "{note}\n@docs/claude.md and `@app/quoted.md`",
    "shop/CLAUDE.local.md": "{note}",
    "shop/GEMINI.md": "{note}\n@docs/gemini.md and `@app/quoted.md`",
    "shop/docs/claude.md": "{note}",
    "shop/docs/gemini.md": "{note}",
    "shop/.claude/CLAUDE.md": "{note}",
    "shop/.claude/rules/deep/always.md": "{note}",
    "shop/.claude/rules/scoped.md": '---\npaths: ["src/**"]\n---\n{note}',
    "shop/.claude/rules/outside-the-project.md": "-> dotfiles/project-rule.md",
    "shop/.claude/rules/outside-the-folder.md": "-> shop/docs/rule.md",
    "shop/.claude/rules/inside.md": "-> shop/app/rule.md",
    "shop/.github/copilot-instructions.md": "{note}",
    "shop/.github/instructions/always.instructions.md": EVERYWHERE,
    "shop/.github/instructions/scoped.instructions.md": '---\napplyTo: "src/**"\n---\n{note}',
    "shop/app/AGENTS.md": "{note}\n@agents.inc.md",
    "shop/app/AGENTS.override.md": "{note}",
    "shop/app/CLAUDE.md": "{note}\n@1.md @规范.md",
    "shop/app/GEMINI.md": "{note}\n@1.md @规范.md",
    "shop/app/.github/copilot-instructions.md": "{note}",
    "shop/app/.claude/rules/app.md": "{note}\n@../../rule.inc.md",
    "shop/app/agents.inc.md": "{note}",
    "shop/app/rule.inc.md": "{note}",
    "shop/app/规范.md": "{note}",
    "shop/app/quoted.md": "{note}",
    "shop/app/1.md": "{note}\n@2.md",
    "shop/app/2.md": "{note}\n@3.md",
    "shop/app/3.md": "{note}\n@4.md",
    "shop/app/4.md": "{note}",
    "shop/app/below/AGENTS.md": "{note}",
    "shop/app/below/CLAUDE.md": "{note}",
    "shop/app/below/GEMINI.md": "{note}",
}
NO_CLAUDE_MD = {
    ".claude/CLAUDE.md": "{note}",
    ".codex/AGENTS.md": "{note}",
    "shop/AGENTS.md": "-> dotfiles/agents.md",
    "shop/GEMINI.md": "-> dotfiles/gemini.md",
    "shop/.claude/AGENTS.md": "{note}",
    "shop/.claude/rules/always.md": "{note}",
    "shop/app/AGENTS.md": "{note}\n@more.md",
    "shop/app/more.md": "{note}",
    "shop/app/below/CLAUDE.md": "{note}",
}


@pytest.fixture
def arrivals(world, conversation):
    """Write and import a layout, send a prompt, and count each file's note in the request."""
    project = world.home / "shop"
    conversation.driver.cwd = project / "app"
    conversation.driver.cwd.mkdir(parents=True)
    world.git("init", "--quiet", cwd=project)
    slug = re.sub("[^A-Za-z0-9]", "-", str(project))

    def count(layout):
        titles = {name: f"Crate {number} is heavy" for number, name in enumerate(layout)}
        for number, (name, text) in enumerate(layout.items()):
            file = world.home / name.format(slug=slug)
            if text.startswith("-> "):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.symlink_to(target := world.home / text.removeprefix("-> "))
                file, text = target, "{note}"
            world.write(file, text.format(note=f"## {titles[name]}\n\nIt weighs {number} kg.\n"))
        for name in layout:
            world.op("import", path=str(world.home / name.format(slug=slug)), apply=True)
        if waiting := [item["id"] for item in world.op("list", shelf="inbox", limit=99)["items"]]:
            world.op("accept", ids=waiting, apply=True)
        received = conversation.say("Hello").first.text
        return {name: received.count(title) for name, title in titles.items()}

    return count


def assert_once(counts):
    wrong = [f"{name} arrived {count} times" for name, count in counts.items() if count != 1]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("layout", [EVERY_KIND, NO_CLAUDE_MD], ids=["every-kind", "no-claude-md"])
def test_each_imported_file_arrives_once(arrivals, layout):
    assert_once(arrivals(layout))


@pytest.mark.hosts(only=[ClaudeCode])
def test_a_claude_md_above_the_project_keeps_agents_md_from_loading(world, arrivals):
    world.write(world.home / "CLAUDE.md", "Be brief.")
    assert_once(arrivals({"shop/AGENTS.md": "{note}"}))


@pytest.mark.hosts(only=[OpenCode])
def test_claude_md_stands_in_for_a_missing_agents_md(arrivals):
    assert_once(arrivals({".claude/CLAUDE.md": "{note}", "shop/CLAUDE.md": "{note}"}))


@pytest.mark.hosts(only=[Codex])
def test_a_large_file_uses_up_the_limit_for_the_files_below_it(arrivals):
    large = "{note}" + "\n" * 32 * 1024
    assert_once(arrivals({"shop/AGENTS.md": large, "shop/app/AGENTS.md": "{note}"}))
