"""Input that is too large or too deeply nested to read."""

import pytest

from memark.messages import MemarkError
from memark.text import headings
from memark.text.language.strength import infer
from memark.text.meta import read_line
from memark.text.parser import parse
from memark.text.records import typed_headings
from tests.support.world import record


@pytest.mark.parametrize("line", [b"# a\n", b"<!-- memory:\n", b"<!-- meta:\n"])
def test_a_file_of_too_many_lines_to_read_is_oversized(line):
    assert parse(line * 200_001).status == "oversized"


def test_nesting_counts_towards_the_limit_of_blocks(monkeypatch):
    monkeypatch.setattr(headings, "MAX_BLOCKS", 50)
    text = "# One\n" + "> > > > > > a\n\n" * 10 + "# Two\n"
    assert parse(text.encode()).status == "oversized"
    anchored = parse(record(1, text).encode())
    assert (anchored.status, list(typed_headings(anchored))) == ("clean", [])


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
