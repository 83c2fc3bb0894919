import difflib
import json
import os
import re
import sys
import tomllib

import pytest

from memark.connect import command as launch
from memark.hosts import registry
from tests.support.terminal import at_terminal

HOSTS = ["claude-code", "codex", "gemini", "cursor", "vscode", "copilot", "opencode"]
OTHER = {"type": "command", "command": "notify-send done"}
THEIRS = {
    "claude-code": {
        ".claude/settings.json": {
            "autoMemoryEnabled": True,
            "hooks": {"SessionStart": [{"matcher": "startup", "hooks": [OTHER]}]},
        },
        ".claude.json": {"numStartups": 3, "mcpServers": {"memory": {"command": "npx"}}},
    },
    "codex": {
        ".codex/hooks.json": {"hooks": {"Stop": [{"hooks": [OTHER]}]}},
        ".codex/config.toml": '# mine\nmodel = "o"  # why\n\n[mcp_servers.docs]\ncommand = "d"\n\n# about the tui\n[tui]\ntheme = "dark"\n',
    },
    "gemini": {
        ".gemini/settings.json": '{\n  // looks\n  "theme": "https://a/*b*/" /* end */\n}\n'
    },
    "cursor": {
        ".cursor/hooks.json": {"version": 1, "hooks": {"sessionStart": [{"command": "./a.sh"}]}},
        ".cursor/mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"a": {"url": "u"}\r\n\t}\r\n}\r\n',
    },
    "vscode": {".config/Code/User/mcp.json": '{\n  "servers": {\n    "a": {},\n  },\n}\n'},
    "copilot": {".copilot/mcp-config.json": {"mcpServers": {"a": {"command": "a"}}}},
    "opencode": {".config/opencode/opencode.jsonc": '{\n  // mine\n  "model": "a/b",\n}\n'},
}


@pytest.fixture(autouse=True)
def no_real_hosts(monkeypatch):
    monkeypatch.setenv("PATH", "")


def put(world, path, content):
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2) + "\n"
    return world.write(world.home / path, text)


def read(world, path):
    return json.loads((world.home / path).read_bytes())


def configs(world):
    return {
        str(file.relative_to(world.home)): file.read_bytes()
        for file in world.home.rglob("*")
        if file.suffix in (".json", ".jsonc", ".js", ".toml") and world.root not in file.parents
    }


def status(world, host):
    return next(listed for listed in world.op("hosts.list")["hosts"] if listed["id"] == host)


@pytest.mark.parametrize("host", HOSTS)
def test_connecting_is_previewed_backed_up_idempotent_and_reversible(world, host):
    for path, content in THEIRS[host].items():
        put(world, path, content)
    before = configs(world)

    preview = world.op("connect", host=host)
    assert re.search(f"hook\\W+{host}", preview["changes"][0]["diff"])
    assert configs(world) == before
    assert status(world, host)["installed"] and not status(world, host)["connected"]

    done = world.op("connect", host=host, apply=True)
    assert [change["diff"] for change in done["changes"]] == [
        change["diff"] for change in preview["changes"]
    ]
    assert status(world, host)["connected"]
    for path, data in before.items():
        assert (world.home / f"{path}.memark-backup").read_bytes() == data
    assert world.op("connect", host=host, apply=True)["changes"] == []

    world.op("disconnect", host=host, apply=True)
    assert configs(world) == before
    assert world.op("disconnect", host=host)["changes"] == []


def test_each_host_gets_its_own_format(world):
    for host in HOSTS:
        world.op("connect", host=host, apply=True)

    def command(host):
        return launch.hook_command(registry.get(host))

    def server(host):
        return {"command": sys.executable, "args": ["-P", "-m", "memark", "mcp", "--host", host]}

    assert read(world, ".claude/settings.json")["hooks"]["UserPromptSubmit"] == [
        {"hooks": [{"type": "command", "timeout": 30, "command": command("claude-code")}]}
    ]
    assert read(world, ".claude.json")["mcpServers"]["memark"] == {
        **server("claude-code"),
        "type": "stdio",
        "alwaysLoad": True,
    }
    assert tomllib.loads((world.home / ".codex/config.toml").read_text()) == {
        "mcp_optional_startup_grace_ms": 30_001,
        "mcp_servers": {"memark": {**server("codex"), "omit_tools_from": ["deferred"]}},
    }
    gemini = read(world, ".gemini/settings.json")
    assert gemini["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 30_000
    assert gemini["mcpServers"]["memark"] == server("gemini")
    cursor = read(world, ".cursor/hooks.json")
    assert cursor["version"] == 1
    assert cursor["hooks"]["sessionStart"] == [{"timeout": 30, "command": command("cursor")}]
    assert read(world, ".copilot/hooks/memark.json")["hooks"]["SessionStart"] == [
        {"type": "command", "timeout": 30, "command": command("vscode")}
    ]


@pytest.mark.parametrize(
    ("host", "path", "content", "cause"),
    [
        ("claude-code", ".claude.json", '{\n "a": 1,\n}', "line "),
        ("claude-code", ".claude/settings.json", '{"hooks": []}', "hooks should be an object"),
        ("claude-code", ".claude/settings.json", "[]", "top level"),
        ("claude-code", ".claude.json", '{"mcpServers": null}', "mcpServers should be"),
        ("gemini", ".gemini/settings.json", '{"hooks": {"BeforeAgent": {}}}', "an array"),
        ("cursor", ".cursor/mcp.json", "{}".encode("utf-16"), "not UTF-8"),
        ("codex", ".codex/config.toml", "a = 1\n[b\n", "line 2"),
    ],
)
def test_a_broken_file_is_refused_and_no_file_changes(world, host, path, content, cause):
    file = put(world, path, content)
    before = configs(world)
    error = world.refusal("connect", host=host, apply=True)
    assert error.code == "broken-config"
    assert str(file) in error.message and cause in error.message
    assert configs(world) == before


def test_a_read_only_file_stops_the_whole_change(world):
    put(world, ".claude.json", {}).chmod(0o444)
    assert world.refusal("connect", host="claude-code", apply=True).code == "read-only"
    assert list(configs(world)) == [".claude.json"]


def test_a_symlink_and_its_permissions_are_kept(world):
    real = put(world, "dotfiles/gemini.json", {"theme": "dark"})
    real.chmod(0o640)
    link = world.home / ".gemini/settings.json"
    link.parent.mkdir()
    link.symlink_to(real)
    world.op("connect", host="gemini", apply=True)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert "memark" in read(world, "dotfiles/gemini.json")["mcpServers"]


def test_an_older_install_is_updated_in_place_with_the_users_own_options(world):
    old = {"type": "command", "command": "/gone/bin/memark hook claude-code", "timeout": 5}
    chained = {"type": "command", "command": "./setup.sh && memark hook claude-code"}
    groups = [{"hooks": [old, OTHER]}, {"hooks": [old]}, {"hooks": [chained]}]
    put(world, ".claude/settings.json", {"hooks": {"SessionStart": groups}})
    entry = {"command": "memark", "args": ["mcp"], "env": {"MEMARK_LANGUAGE": "zh"}}
    put(world, ".claude.json", {"mcpServers": {"memark": entry}})

    world.op("connect", host="claude-code", apply=True)
    new = {**old, "command": launch.hook_command(registry.get("claude-code"))}
    hooks = read(world, ".claude/settings.json")["hooks"]
    assert hooks["SessionStart"] == [{"hooks": [new, OTHER]}, {"hooks": [chained]}]
    server = read(world, ".claude.json")["mcpServers"]["memark"]
    assert (server["command"], server["env"]) == (sys.executable, entry["env"])

    world.op("disconnect", host="claude-code", apply=True)
    assert read(world, ".claude/settings.json") == {
        "hooks": {"SessionStart": [{"hooks": [OTHER]}, {"hooks": [chained]}]}
    }


@pytest.mark.parametrize("host", ["gemini", "codex"])
def test_the_hook_and_the_server_follow_the_library_together(world, monkeypatch, host):
    def mentions():
        return b"".join(configs(world).values()).count(b"MEMARK_DIR")

    world.op("connect", host=host, apply=True)
    monkeypatch.setenv("MEMARK_DIR", str(world.root))
    world.op("connect", host=host, apply=True)
    assert mentions() == 6  # five hooks and the server
    monkeypatch.delenv("MEMARK_DIR")
    world.op("connect", host=host, apply=True)
    assert mentions() == 0


@pytest.mark.slow
def test_the_user_at_a_terminal_is_asked_what_sessions_load(world):
    assert "BeforeAgent" in at_terminal("connect", "gemini", typed="none\ny\n")
    assert world.library.settings().session_default == "none"
    assert status(world, "gemini")["connected"]


def test_another_server_of_the_same_name_is_left_alone(world):
    put(world, ".cursor/mcp.json", {"mcpServers": {"memark": {"url": "http://127.0.0.1/"}}})
    assert world.refusal("connect", host="cursor").code == "name-taken"
    assert world.op("disconnect", host="cursor")["changes"] == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "o"',
        "mcp_optional_startup_grace_ms = 0\n",
        "#:schema config.json\n# about the tui\n[tui]\nx = 1\n",
        'model = "o"\r\n\r\n# c\r\n[tui]\r\nx = 1\r\n',
        'mcp_servers = { docs = { command = "d" } } # inline\n',
        'mcp_servers.docs.command = "d"\nmodel = "o"\n[tui]\nx = 1\n',
        '[mcp_servers]\ndocs = { command = "d" }\n# end\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = 1\n# b\n[mcp_servers.b]\ncommand = "b"\n',
    ],
)
def test_every_spelling_of_toml_keeps_its_values_and_comments(world, monkeypatch, text):
    monkeypatch.setenv("MEMARK_DIR", str(world.root))
    file, before = put(world, ".codex/config.toml", text), tomllib.loads(text)
    world.op("connect", host="codex", apply=True)
    after = tomllib.loads(file.read_text())
    assert after["mcp_servers"].pop("memark")["env"] == {"MEMARK_DIR": str(world.root)}
    assert after == {"mcp_servers": {}, "mcp_optional_startup_grace_ms": 30_001, **before}
    world.op("disconnect", host="codex", apply=True)
    assert tomllib.loads(file.read_text()) == before
    assert file.read_text().count("#") == text.count("#")


def test_a_top_level_setting_separates_no_comment_from_its_subject(world):
    schema, rest = "#:schema config.json\n", "# about the tui\n[tui]\nx = 1\n"
    file = put(world, ".codex/config.toml", schema + rest)
    world.op("connect", host="codex", apply=True)
    assert file.read_text().startswith(f"{schema}mcp_optional_startup_grace_ms = 30001\n{rest}")
    world.op("disconnect", host="codex", apply=True)
    assert file.read_text() == schema + rest


def test_a_comment_written_below_our_table_outlives_it(world):
    ours = '[mcp_servers.memark]\ncommand = "memark"\nargs = ["mcp"]\n'
    file = put(world, ".codex/config.toml", f"a = 1\n\n{ours}\n# about the tui\n[tui]\nx = 1\n")
    world.op("disconnect", host="codex", apply=True)
    assert file.read_text() == "a = 1\n\n# about the tui\n[tui]\nx = 1\n"


def test_connecting_makes_sessions_load_memory_unless_the_user_has_chosen(world):
    assert world.op("connect", host="codex", apply=True)["load"] == "all"
    assert world.library.settings().session_default == "all"
    world.op("connect", host="codex", load="ask", apply=True)
    assert world.op("connect", host="gemini", apply=True)["load"] is None
    assert world.library.settings().session_default == "ask"


def test_without_a_name_the_installed_hosts_are_connected(world, monkeypatch):
    assert world.refusal("connect").code == "no-host"
    (world.home / ".gemini").mkdir()
    (world.home / "work").mkdir()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.home / "work"))
    assert world.op("connect", apply=True)["hosts"] == ["claude-code", "gemini"]
    assert set(configs(world)) == {
        ".gemini/settings.json",
        "work/settings.json",
        "work/.claude.json",
    }


def test_vscode_gets_no_second_server_beside_the_extensions(world):
    (world.home / ".vscode/extensions/memark.memark-0.1.0").mkdir(parents=True)
    world.op("connect", host="vscode", apply=True)
    assert list(configs(world)) == [".copilot/hooks/memark.json"]
    assert status(world, "vscode")["connected"]


def test_an_editor_that_has_the_extension_counts_as_installed(world):
    (world.home / ".local/share/code-server/extensions/memark.memark-0.1.0").mkdir(parents=True)
    assert status(world, "vscode")["installed"]


def test_a_setting_that_blocks_memark_is_pointed_out_and_kept(world):
    put(world, ".gemini/settings.json", {"mcp": {"allowed": ["docs"]}})
    notes = world.op("connect", host="gemini", apply=True)["notes"]
    assert "mcp.allowed" in notes[0]
    assert read(world, ".gemini/settings.json")["mcp"] == {"allowed": ["docs"]}


def test_the_diff_of_a_long_file_has_its_true_line_numbers(world):
    filler = [f"line {n}" for n in range(500)]
    file = put(world, ".claude.json", {"a": filler, "mcpServers": {"b": {}}, "c": filler})
    before = file.read_text()
    shown = world.op("connect", host="claude-code", apply=True)["changes"][1]["diff"]
    old, new = before.split("\n"), file.read_text().split("\n")
    assert shown == "\n".join(difflib.unified_diff(old, new, str(file), str(file), lineterm=""))


def test_the_diff_hides_a_neighbours_key(world):
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    put(world, ".claude.json", {"mcpServers": {"github": {"token": key}}})
    changes = json.dumps(world.op("connect", host="claude-code"))
    assert "token" in changes and key not in changes


@pytest.mark.parametrize(
    ("host", "start"),
    [
        ("claude-code", "'C:/Users/A B/python.exe' -P"),
        ("codex", "& 'C:/Users/A B/python.exe' -P"),
        ("cursor", "& 'C:/Users/A B/python.exe' -P"),
    ],
)
def test_a_windows_path_is_quoted_for_the_hosts_shell(monkeypatch, host, start):
    monkeypatch.setattr(sys, "executable", "C:\\Users\\A B\\python.exe")
    command = launch.hook_command(registry.get(host), windows=True)
    assert command.startswith(start)
    assert launch.read_hook(command).program[0] == "C:/Users/A B/python.exe"


@pytest.mark.slow
def test_the_command_is_a_dry_run_until_it_is_told_yes(world):
    assert "dry run" in world.run("connect", "codex").stdout
    assert configs(world) == {}
    assert "/hooks" in world.run("connect", "codex", "--yes").stdout
    assert os.path.exists(world.home / ".codex/hooks.json")
    assert world.json("disconnect", "codex", "--yes")["applied"]


@pytest.mark.parametrize("host", HOSTS)
def test_disconnect_deletes_the_files_that_connect_made(world, host):
    world.op("connect", host=host, apply=True)
    world.op("disconnect", host=host, apply=True)
    files = [file for file in world.home.rglob("*") if world.root not in file.parents]
    assert not [file for file in files if file.is_file()]


@pytest.mark.parametrize("text", ["{}", '{"version": 1, "hooks": {}}\n', "// mine\n{}\n"])
def test_disconnect_keeps_a_file_of_the_users_that_had_no_settings(world, text):
    file = put(world, ".copilot/hooks/memark.json", text)
    world.op("connect", host="vscode", apply=True)
    world.op("disconnect", host="vscode", apply=True)
    assert file.read_text() == text


def test_the_backup_of_the_original_file_is_never_overwritten(world, monkeypatch):
    file = put(world, ".gemini/settings.json", {"theme": "dark"})
    original = file.read_bytes()
    world.op("connect", host="gemini", apply=True)
    monkeypatch.setenv("MEMARK_DIR", str(world.root))
    for operation in ("connect", "disconnect"):
        before = file.read_bytes()
        [change] = world.op(operation, host="gemini", apply=True)["changes"]
        assert (world.home / change["backup"]).read_bytes() == before
        assert (world.home / ".gemini/settings.json.memark-backup").read_bytes() == original


def test_copilot_and_vscode_are_connected_and_disconnected_separately(world):
    world.op("connect", host="vscode", apply=True)
    assert not status(world, "copilot")["installed"]
    world.op("connect", host="copilot", apply=True)
    world.op("disconnect", host="vscode", apply=True)
    assert status(world, "copilot")["connected"] and not status(world, "vscode")["connected"]


def test_another_plugin_of_the_same_name_is_left_alone(world):
    put(world, ".config/opencode/plugins/memark.js", "export const Mine = async () => ({});\n")
    assert world.refusal("connect", host="opencode").code == "name-taken"
    assert world.op("disconnect", host="opencode")["changes"] == []
