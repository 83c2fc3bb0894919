"""Input at the edges: too intricate to read, or apt to turn a fix into a fault."""

import pytest

from memark.diagnostics.rules import conflicts, hidden_text, joined_heading, misspelt_meta
from memark.messages import MemarkError
from memark.text import headings
from memark.text.edits import apply_edits
from memark.text.language.strength import infer
from memark.text.meta import read_line
from memark.text.parser import parse
from tests.support.world import record


@pytest.mark.parametrize("line", [b"# a\n", b"<!-- memory:\n", b"<!-- meta:\n"])
def test_a_file_of_too_many_lines_to_read_is_oversized(line):
    assert parse(line * 200_001).status == "oversized"


def test_nesting_counts_towards_the_limit_of_blocks(monkeypatch):
    monkeypatch.setattr(headings, "MAX_BLOCKS", 50)
    text = "# One\n" + "> > > > > > a\n\n" * 10 + "# Two\n"
    assert parse(text.encode()).status == "oversized"
    anchored = parse(record(1, text).encode())
    assert (anchored.status, list(joined_heading.check(anchored))) == ("clean", [])


@pytest.mark.parametrize("text", ["<!\u200b-- memory:x", "a\n<!-\u200b- meta: {} -->", "\u200b"])
def test_removing_invisible_text_makes_no_new_problem(text):
    document = parse(record(1, text).encode())
    fixed = apply_edits(document.data, next(hidden_text.check(document)).fixes()[0].edits)
    assert ("\u200b" in fixed.decode(), parse(fixed).problems) == (False, ())


@pytest.mark.parametrize("below", ["", "\n\n" + record(2, "Two")])
def test_a_malformed_anchor_with_no_text_is_not_repaired_into_an_orphan(below):
    document = parse((record(1, "One") + "<!-- memory:" + below).encode())
    for fix in next(conflicts.check(document)).fixes():
        assert parse(apply_edits(document.data, fix.edits)).problems == ()


@pytest.mark.parametrize(
    "line", ['<!--meta: {"enabled":false} -->', '<!-- meta: {"Enabled":false} -->']
)
def test_a_meta_line_that_nearly_is_one_is_pointed_out(line):
    document = parse(record(1, line + "\nOne").encode())
    (finding,) = misspelt_meta.check(document)
    fixed = parse(apply_edits(document.data, finding.fixes()[0].edits))
    assert fixed.content(fixed.records[0]) == '<!-- meta: {"enabled":false} -->\nOne'
    assert list(misspelt_meta.check(fixed)) == []


@pytest.mark.parametrize(
    ("text", "strength"),
    [
        ("## Do NOT\n\n- push to main", "rule"),
        ("- Always: `npm test`", "rule"),
        ("**MANDATORY:** run the linter", "rule"),
        ("The store holds user preferences", "fact"),
        ("检查一下是否是必须的", "fact"),
    ],
)
def test_strength_as_instruction_files_word_it(text, strength):
    assert infer(text).strength == strength


@pytest.mark.parametrize(
    "value", ["NaN", "[1e999]", "[" * 33 + "]" * 33, "[" * 900 + "]" * 900], ids=len
)
def test_a_meta_value_that_could_not_be_exported_is_broken(value):
    with pytest.raises(MemarkError, match="meta line is broken"):
        read_line(f'<!-- meta: {{"mine":{value}}} -->')
