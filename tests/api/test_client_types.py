"""The extension's build generates its types from the table of operations."""

import re
import runpy
from pathlib import Path

from memark.api.table import OPERATIONS

SCRIPT = Path(__file__).parents[2] / "client-vscode/scripts/operation_types.py"


def test_every_operation_has_a_typescript_type(capsys):
    runpy.run_path(str(SCRIPT), run_name="__main__")
    types = capsys.readouterr().out
    assert re.findall(r'^  "(.+)": \{$', types, re.MULTILINE) == list(OPERATIONS)
    assert "type types_When = {\n  paths: string[];\n" in types
