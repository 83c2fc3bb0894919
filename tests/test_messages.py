import ast
import json
import string

import memark
from tests.support.world import ROOT

SOURCE = ROOT / "server" / memark.__name__


def templates():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "tr":
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno}"
                yield node.args[0].value


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_has_one_chinese_translation_with_the_same_fields():
    pairs = [
        pair
        for path in SOURCE.glob("locale/zh/*.json")
        for pair in json.loads(path.read_bytes()).items()
    ]
    assert set(templates()) == {english for english, _ in pairs}
    assert [english for english, chinese in pairs if fields(english) != fields(chinese)] == []
    assert [english for english, chinese in pairs if dict(pairs)[english] != chinese] == []


def test_messages_follow_the_language(world, monkeypatch):
    monkeypatch.setenv("MEMARK_LANGUAGE", "zh-CN")
    assert "没有可撤销的操作" in world.run("undo", expect=1).stderr
