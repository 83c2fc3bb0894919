import ast
import json
import re
import string

import memark
from memark.cli.main import command_line
from memark.messages import trn, use_language
from tests.support.world import ROOT

SOURCE = ROOT / "server" / memark.__name__


def located_templates():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(node.func, "id", None) if isinstance(node, ast.Call) else None
            if name in ("tr", "trn"):
                key = node.args[1 if name == "trn" else 0]
                assert isinstance(key, ast.Constant), f"{path}:{node.lineno}"
                yield path.relative_to(SOURCE).as_posix(), key.value


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_has_one_chinese_translation_with_the_same_fields():
    pairs = json.loads((SOURCE / "locale/zh.json").read_bytes(), object_pairs_hook=list)
    assert {template for _, template in located_templates()} == {english for english, _ in pairs}
    assert [english for english, chinese in pairs if fields(english) != fields(chinese)] == []
    assert [english for english, chinese in pairs if dict(pairs)[english] != chinese] == []


def test_messages_follow_the_language(world, monkeypatch):
    monkeypatch.setenv("MEMARK_LANGUAGE", "zh-CN")
    assert "没有可撤销的操作" in world.run("undo", expect=1).stderr


def test_a_count_chooses_between_singular_and_plural():
    use_language("en")
    said = [trn("{count} file", "{count} files", count) for count in (0, 1, 2)]
    assert said == ["0 files", "1 file", "2 files"]


# Only a terminal or a model sees the messages of these parts. Sample memories are not messages.
FOR_TERMINALS = (
    "cli/",
    "hook/",
    "mcp/",
    "api/agent/",
    "library/agent/",
    "library/memories/samples",
)


def test_messages_that_reach_an_editor_name_no_command_or_flag():
    commands = "|".join(command_line().commands)
    pattern = re.compile(rf"\bmemark ({commands})\b|^(?!.*\bgit ).* --[a-z]")
    found = [
        (name, template)
        for name, template in located_templates()
        if pattern.search(template) and not name.startswith(FOR_TERMINALS)
    ]
    assert found == [], "Give the command as MemarkError(..., command=...)"


def test_only_a_terminal_is_told_the_command_that_helps(world):
    assert str(world.refusal("list", folder="Absent")) == "There is no folder Absent."
    said = world.run("list", "--folder", "Absent", expect=1).stderr
    assert said == "There is no folder Absent. Run: memark folders\n"
