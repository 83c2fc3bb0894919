import pytest
from markdown_it import MarkdownIt

from memark.messages import LANGUAGE
from memark.text.triggers.globs import standard_globs
from tests.support.agent import Agent
from tests.support.world import KEY, mem, record

BEGIN = "<!-- memark:begin (generated from .memark/ by memark team export; do not edit) -->"
END = "<!-- memark:end -->"
BLOCK = f"""{BEGIN}

## Use pnpm

Applies when running `npm install`. Such a command or change is not allowed.

The lock file is pnpm's.

{END}"""
RULE = "Change the schema, and run the generator."
GENERATED = record(
    2, "## Generated code\n\nRun the generator.", when={"paths": ["gen/", "*.pb.go"]}
)


@pytest.fixture(autouse=True)
def write(world):
    def write(name, *blocks):
        return world.write(world.project / name, *blocks)

    world.git("init", "--quiet")
    rule = "# Use pnpm\n\nThe lock file is pnpm's."
    write(".memark/pnpm.md", record(1, rule, guard="deny", when={"commands": ["npm install"]}))
    return write


def export(world, **options):
    world.op("team.export", apply=True, **options)
    assert world.op("team.export")["files"] == []
    return world.read(world.project / "AGENTS.md")


@pytest.mark.slow
def test_check_fails_until_the_export_is_written_and_neither_makes_a_library(world):
    assert "AGENTS.md" in world.run("team", "export", "--check", expect=1).stderr
    assert "+## Use pnpm" in world.run("team", "export").stdout
    assert not (world.project / "AGENTS.md").exists()
    world.run("team", "export", "--yes")
    world.run("team", "export", "--check")
    assert world.read(world.project / "AGENTS.md") == BLOCK + "\n"
    assert list(world.home.iterdir()) == []


def test_the_bytes_do_not_depend_on_the_language_or_on_the_sources_line_ends(world, write):
    source = world.project / ".memark/pnpm.md"
    write(source, "\ufeff" + world.read(source).replace("\n", "\r\n"))
    write(".memark/off.md", record(3, "## Disabled", enabled=False))
    LANGUAGE.set("zh")
    assert export(world) == BLOCK + "\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("before", "after"), [("\ufeff", ""), ("# Shop \n\n", "\n\n尾\t")])
def test_text_outside_the_block_is_untouched(world, write, before, after, newline):
    write("AGENTS.md", f"{before}{BEGIN}\nold\n{END}{after}".replace("\n", newline))
    assert export(world) == f"{before}{BLOCK}{after}".replace("\n", newline)


@pytest.mark.parametrize(
    ("old", "gap"), [("Ours", "\n\n"), ("a\r\nb\nc\n", "\n"), ("Ours\n\n\n", ""), ("\ufeff", "")]
)
def test_a_first_export_is_appended(world, write, old, gap):
    write("AGENTS.md", old)
    assert export(world) == f"{old}{gap}{BLOCK}\n"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (f"{BEGIN}\nOurs", "malformed-block"),
        (f"{END}\nOurs\n{BEGIN}", "malformed-block"),
        (f"{BLOCK}\nOurs\n{BLOCK}", "malformed-block"),
        ("Ours".encode("utf-16-le"), "not-utf8"),
        ("café".encode("latin-1"), "not-utf8"),
    ],
)
def test_a_file_that_is_unclear_is_refused(world, write, data, code):
    before = write("AGENTS.md", data).read_bytes()
    assert world.refusal("team.export", apply=True).code == code
    assert (world.project / "AGENTS.md").read_bytes() == before


def test_a_secret_is_not_exported(world, write):
    write(".memark/token.md", f"Use {KEY}")
    assert world.refusal("team.export", apply=True).code == "secret"


@pytest.mark.parametrize("body", [END, BEGIN, "```sh\nls", "````\n```\n", "<!-- open"])
def test_a_memory_cannot_end_the_block_or_swallow_what_follows(world, write, body):
    write(".memark/a.md", f"## First\n\n{body}")
    assert "<h2>Use pnpm</h2>" in MarkdownIt().render(export(world))


def test_a_link_is_followed_only_inside_the_repository(world, write):
    link = world.project / "AGENTS.md"
    link.symlink_to(world.write(world.home / "notes.md", "Private"))
    assert world.refusal("team.export", apply=True).code == "not-a-file"
    link.unlink()
    link.symlink_to(write("CLAUDE.md", "Ours\n"))
    assert export(world) == f"Ours\n\n{BLOCK}\n"
    assert link.is_symlink()


def test_path_rules_hold_the_text_and_are_kept_up_to_date(world, write):
    source, own = write(".memark/gen.md", GENERATED), write(".claude/rules/memark-own.md", "Ours")
    agents = export(world, rules=["cursor", "copilot", "claude-code"])
    assert "Read `.memark/gen.md`" in agents
    assert "Run the generator." not in agents
    name = "memark-generated-code-000002"
    headers = {
        f".claude/rules/{name}.md": 'paths:\n  - "**/gen/**"\n  - "**/*.pb.go"',
        f".cursor/rules/{name}.mdc": "globs: **/gen/**,**/*.pb.go\nalwaysApply: false",
        f".github/instructions/{name}.instructions.md": 'applyTo: "**/gen/**,**/*.pb.go"',
    }
    for path, header in headers.items():
        text = world.read(world.project / path)
        assert text.startswith(f"---\n{header}\n---\n")
        assert "Run the generator." in text
        write(path, text.replace("\n", "\r\n"))
    assert world.op("team.export")["files"] == []
    source.unlink()
    assert "Generated" not in export(world)
    assert [path for path in headers if (world.project / path).exists()] == []
    assert own.read_text() == "Ours"


@pytest.mark.parametrize(
    ("pattern", "globs"),
    [
        ("/Makefile", ["Makefile", "Makefile/**"]),
        ("src/**", ["src/**"]),
        ("*.{ts,tsx}", ["**/*.ts", "**/*.tsx"]),
        ("a,b/c.txt", ["a?b/c.txt"]),
        ("!vendor/", []),
    ],
)
def test_patterns_become_globs_from_the_root(pattern, globs):
    assert standard_globs([pattern]) == globs


def test_exported_text_is_not_imported_back(world, write):
    write(".memark/gen.md", GENERATED)
    write("AGENTS.md", "## Ours\r\n\r\nTyped by hand.\r\n")
    export(world, rules=["cursor"])
    for path in ("AGENTS.md", ".cursor/rules"):
        world.op("import", path=path, apply=True)
    (item,) = world.op("list", shelf="inbox")["items"]
    assert world.op("show", id=item["id"])["text"] == "## Ours\n\nTyped by hand."


def test_exported_text_is_not_sent_to_a_host_that_loads_it(world, write):
    notes = f"workspaces/{world.library.project().key}/MEMORY.md"
    world.write(
        notes, record(5, "## Deploy\n\nOn Mondays. Or Fridays."), record(6, "Zip the logs.")
    )
    world.op("share", ids=[mem(5), mem(6)], apply=True)
    write("AGENTS.md", "Ours\r\n")
    export(world)

    def sent(host):
        text = world.op("inject", all=True, host=host)["text"]
        return ["On Mondays." in text, "Zip the logs." in text]

    assert (sent("codex"), sent("gemini")) == ([False, False], [True, True])
    world.op("edit", id=mem(5), body="On Mondays.")
    assert sent("codex") == [True, False]


def test_an_exported_memory_is_sent_with_its_warning_once_its_code_changes(world):
    world.git("init", "-q")
    (code := world.project / "cart.py").write_text("def total():\n    return 1\n")
    added = world.op("add", title="Tax", body="It comes last.", project=True, cites=["cart.py"])
    world.op("share", ids=[added["id"]], apply=True)
    world.op("team.export", apply=True)

    def sent():
        return world.op("inject", session="one", host="codex", all=True, deliver=True)["text"]

    assert "It comes last." not in sent()
    code.write_text("def total():\n    return 2\n")
    assert "Stale citation: cart.py" in sent()
    assert sent() == ""


def share_path_rule(world, rules, **triggers):
    world.op("sessions.default", mode="all")
    fields = {"title": "Generated code", "body": RULE, "paths": ["gen/"], **triggers}
    key = world.op("add", project=True, **fields)["id"]
    world.op("share", ids=[key], apply=True)
    export(world, rules=rules)
    return key


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "rules"),
    [
        ("claude-code", "claude-code"),
        ("copilot", "claude-code"),
        ("copilot", "copilot"),
        ("vscode", "copilot"),
        ("cursor", "cursor"),
    ],
)
def test_a_path_rule_is_left_to_its_host_and_named_once_when_a_file_changes(world, host, rules):
    share_path_rule(world, [rules])
    agent = Agent(world, host)
    opening = agent.start() + agent.prompt("Look at gen/api.txt") + agent.run("cat gen/api.txt")
    first, second = agent.run("sed -i s/a/b/ gen/api.txt"), agent.write("gen/new.txt")
    assert RULE not in opening + first
    assert ["/memark-generated-code-" in text for text in (opening, first)] == [False, True]
    assert second == agent.prompt("And gen/new.txt") == ""


def test_a_path_rule_is_sent_unless_the_host_has_its_present_text(world):
    key = share_path_rule(world, ["claude-code"])

    def is_sent(host):
        return RULE in world.op("inject", all=True, host=host, path="gen/a.txt")["text"]

    assert (is_sent("claude-code"), is_sent("codex")) == (False, True)
    world.op("edit", id=key, body=f"{RULE} Then commit.")
    assert is_sent("claude-code")


def test_a_memory_that_a_command_also_brings_stays_in_the_block(world):
    share_path_rule(world, ["cursor"], commands=["protoc"])
    assert RULE in world.read(world.project / "AGENTS.md")
    assert not (world.project / ".cursor").exists()


def test_rules_that_one_host_would_load_twice_are_pointed_out(world, write):
    write(".memark/gen.md", GENERATED)
    assert world.op("team.export", rules=["cursor", "copilot"])["warnings"] == []
    (warning,) = world.op("team.export", rules=["claude-code", "copilot"])["warnings"]
    assert warning.startswith("Copilot CLI also loads the path rules of Claude Code")
