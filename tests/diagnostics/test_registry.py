import re
from pathlib import Path

from memark.diagnostics import rules
from memark.diagnostics.registry import RULES
from tests.support.world import ROOT


def test_every_rule_file_is_registered_under_its_own_name():
    names = [path.stem for path in Path(rules.__file__).parent.rglob("[a-z]*.py")]
    assert sorted(rule.code.replace("-", "_") for rule in RULES) == sorted(names)


def test_every_code_is_documented():
    page = (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")
    assert [
        rule.code for rule in RULES if not re.search(rf"^(\| `|## ){rule.code}\b", page, re.M)
    ] == []
