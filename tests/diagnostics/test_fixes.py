"""A quick fix must not cause a new problem."""

import pytest

from memark.text.parser import parse
from tests.support.diagnostics import applied, diagnose
from tests.support.world import record


@pytest.mark.parametrize("body", ["<!\u200b-- memory:x", "a\n<!-\u200b- meta: {} -->", "\u200b"])
def test_removing_invisible_text_makes_no_new_problem(world, body):
    text = record(1, body)
    result = applied(text, diagnose(world, text)[0].fixes()[0])
    assert ("\u200b" in result, parse(result.encode()).problems) == (False, ())


@pytest.mark.parametrize("below", ["", "\n\n" + record(2, "Two")])
def test_a_malformed_anchor_with_no_text_is_not_repaired_into_an_orphan(world, below):
    text = record(1, "One") + "<!-- memory:" + below
    (diagnostic,) = diagnose(world, text)
    assert {parse(applied(text, fix).encode()).problems for fix in diagnostic.fixes()} == {()}


@pytest.mark.parametrize(
    "line", ['<!--meta: {"enabled":false} -->', '<!-- meta: {"Enabled":false} -->']
)
def test_a_misspelt_meta_line_is_reported_and_corrected(world, line):
    text = record(1, line + "\nOne")
    (diagnostic,) = diagnose(world, text)
    result = applied(text, diagnostic.fixes()[0])
    assert result == record(1, '<!-- meta: {"enabled":false} -->\nOne')
    assert diagnose(world, result) == []
