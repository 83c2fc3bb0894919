import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memark.connect.jsonc import Jsonc

TEXTS = st.text('ab/*",\\ ]}家\n', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers(0, 9) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)
GAPS = st.sampled_from(["", " ", "\n  ", "\r\n\t", ' /* note, "} */ ', " // note ],\n"])


@st.composite
def documents(draw):
    """An object, and its text with comments, odd gaps and trailing commas anywhere."""

    def gap():
        return draw(GAPS)

    def spell(value):
        if isinstance(value, dict):
            items = [f"{json.dumps(key)}{gap()}:{gap()}{spell(value[key])}" for key in value]
        elif isinstance(value, list):
            items = [spell(item) for item in value]
        else:
            return json.dumps(value)
        inner = ",".join(gap() + item + gap() for item in items)
        inner += "," if items and draw(st.booleans()) else ""
        return ("{%s}" if isinstance(value, dict) else "[%s]") % (inner + gap())

    value = draw(st.dictionaries(TEXTS, VALUES, max_size=4))
    return value, gap() + spell(value) + gap()


@pytest.mark.slow
@given(documents(), VALUES)
def test_adding_and_removing_keeps_every_other_value_and_comment(document, new):
    value, text = document
    edited = Jsonc(text, trailing_commas=True)
    assert edited.value == value
    edited.set(["new", "list", 0], new)
    edited.set(["new", "list", 1], 7)
    assert edited.value == {**value, "new": {"list": [new, 7]}}
    edited.delete(["new"])
    assert edited.value == value
    assert edited.text.count("note") == text.count("note")


@pytest.mark.slow
@given(documents(), st.data())
def test_any_member_can_be_removed(document, data):
    value, text = document
    edited = Jsonc(text, trailing_commas=True)
    for key in data.draw(st.permutations(list(value))):
        edited.delete([key])
        del value[key]
        assert edited.value == value


@pytest.mark.parametrize(
    "text",
    [
        "{}\n",
        '{"a": 1}',
        '{\n    "a": [1,2] // why\n}\n',
        '{\r\n\t"a": 1\r\n\t// "b": 2\r\n}',
        '// mine\n{\n  "a": 1,\n}\n',
        "{\n  // nothing yet\n}\n",
    ],
)
def test_removing_what_was_added_gives_the_same_bytes(text):
    edited = Jsonc(text, trailing_commas=True)
    edited.set(["hooks", "Start", 0], {"command": "x"})
    edited.delete(["hooks"])
    assert edited.text == text


def test_new_text_follows_the_files_indent_and_line_ends():
    edited = Jsonc('{\r\n\t"a": 1 // one\r\n}')
    edited.set(["b"], [2])
    assert edited.text == '{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'


@pytest.mark.parametrize("text", ['{"a": 1', '{"a": [,]}', '{"a": 1,,}', "{} /* open", "{'a': 1}"])
def test_broken_text_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        Jsonc(text, trailing_commas=True)
