import ast
import json
import string

import memark
from memark.messages import trn, use_language
from tests.support.world import ROOT

SOURCE = ROOT / "server" / memark.__name__


def templates():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(node.func, "id", None) if isinstance(node, ast.Call) else None
            if name in ("tr", "trn"):
                key = node.args[1 if name == "trn" else 0]
                assert isinstance(key, ast.Constant), f"{path}:{node.lineno}"
                yield key.value


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_has_one_chinese_translation_with_the_same_fields():
    pairs = json.loads((SOURCE / "locale/zh.json").read_bytes(), object_pairs_hook=list)
    assert set(templates()) == {english for english, _ in pairs}
    assert [english for english, chinese in pairs if fields(english) != fields(chinese)] == []
    assert [english for english, chinese in pairs if dict(pairs)[english] != chinese] == []


def test_messages_follow_the_language(world, monkeypatch):
    monkeypatch.setenv("MEMARK_LANGUAGE", "zh-CN")
    assert "没有可撤销的操作" in world.run("undo", expect=1).stderr


def test_a_count_chooses_between_singular_and_plural():
    use_language("en")
    said = [trn("{count} file", "{count} files", count) for count in (0, 1, 2)]
    assert said == ["0 files", "1 file", "2 files"]
