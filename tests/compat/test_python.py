"""Python callers of Memark 0.1. test_surface.py holds the signatures of the public modules."""

import inspect
import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from memark.api.table import OPERATIONS
from tests.support.world import ROOT

RELEASED = json.loads(Path(__file__).with_name("releases").joinpath("0.1.0.json").read_bytes())
FUNCTIONS = {
    name: promise["function"] for name, promise in RELEASED.items() if "function" in promise
}


@pytest.mark.parametrize("entry", FUNCTIONS)
def test_each_operations_function_is_found_where_it_was_with_its_parameters(entry, recwarn):
    module, name = FUNCTIONS[entry].split(":")
    function = getattr(import_module(module), name)
    assert function is OPERATIONS[entry.removeprefix("operation/")].function
    prefix = f"{entry}/python/"
    parameters = [key.removeprefix(prefix) for key in RELEASED if key.startswith(prefix)]
    assert list(inspect.signature(function).parameters)[: len(parameters)] == parameters
    warned = [warning.category for warning in recwarn if "has moved" in str(warning.message)]
    assert warned == [DeprecationWarning] * (function.__module__ != module)


def python(code, *options):
    command = [sys.executable, *options, "-c", code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done


OLD_SCRIPT = """
import memark.library.imports.importer
from memark.library import shelves
from memark.library.library import Library
from memark.library.memories import add
from memark.library.tags import *

memark.library.imports.importer.import_memories, rename
library = Library()
shelves.archive(library, [memark.library.memories.add(library, "Old").id], apply=True)
"""


@pytest.mark.slow
def test_a_script_written_for_that_release_runs_and_is_warned_at_its_own_lines(world):
    warned = python(OLD_SCRIPT).stderr
    assert "<string>:10: DeprecationWarning: memark.library.shelves.archive has moved" in warned
    assert world.titles("archive") == ["Old"]


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("memark.library.absent")
    assert not hasattr(import_module("memark.library.shelves"), "absent")


@pytest.mark.slow
def test_the_hook_does_not_load_the_table_and_current_imports_do_not_warn():
    code = """
import sys, memark.hook.main
print("memark.moved" in sys.modules)
from memark.api.table import OPERATIONS
list(OPERATIONS)
"""
    done = python(code, "-W", "always")
    assert (done.stdout, "has moved" in done.stderr) == ("False\n", False)


@pytest.mark.slow
def test_the_example_in_the_docs_prints_what_they_say(world):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```(?:python|text)\n(.*?)```", page, re.DOTALL)
    assert python(code).stdout == printed
