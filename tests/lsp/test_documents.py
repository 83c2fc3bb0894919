from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from memark.lsp.documents import Buffer

TEXT = st.text("a🙂\r\n", max_size=16)
POSITION = st.builds(types.Position, st.integers(0, 7), st.integers(0, 3))


@given(TEXT, st.lists(st.tuples(POSITION, POSITION, TEXT), max_size=3))
def test_an_edited_buffer_has_the_lines_of_a_new_one(text, edits):
    changes = [
        types.TextDocumentContentChangePartial(types.Range(*sorted(ends)), new)
        for *ends, new in edits
    ]
    edited = Buffer.of_text(text, "utf-16", 0).changed(changes, 1)
    fresh = Buffer(edited.data, "utf-16")
    for offset in range(len(edited.data) + 1):
        assert edited.position(offset) == fresh.position(offset)
