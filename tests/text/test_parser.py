import hashlib
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memark.text.edits import anchor_edits, apply_edits, rewrite
from memark.text.front_matter import body_start
from memark.text.ids import MEMORY_ID, new_id
from memark.text.parser import MAX_FILE_BYTES, parse, parse_edited
from tests.support.world import anchor, mem, record

LINES = ["# Title", "## 标题 🙂", "Setext", "===", "---", "", "  ", "text é", "- item", "  # in a list", "> # quoted", "```", "~~~", "    # code", "<div>", "a\u2028b", "a\rb", "\f"]  # fmt: skip
NOISE = [anchor(1), anchor(2), anchor(3) + " ", "x <!-- memory: y", "<!-- meta: {} -->", "<!-- meta: {"]  # fmt: skip


@st.composite
def files(draw, lines=LINES):
    ends = draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"]]))
    text = "".join(
        line + draw(st.sampled_from(ends))
        for line in draw(st.lists(st.sampled_from(lines), max_size=14))
    )
    return (
        draw(st.sampled_from(["", "\ufeff"]))
        + (text.rstrip("\r\n") if draw(st.booleans()) else text)
    ).encode()


def migrated(data):
    document = parse(data)
    return apply_edits(data, anchor_edits(document, [new_id() for _ in document.legacy]))


def blocks(text):
    document = parse(text.encode())
    return [document.content(block) for block in document.records]


def test_ids_are_well_formed_and_unique():
    ids = {new_id() for _ in range(5000)}
    assert len(ids) == 5000
    assert all(map(MEMORY_ID.fullmatch, ids))


def test_a_locator_covers_the_raw_bytes_from_first_to_last_non_blank_line():
    data = f"\ufeff{anchor(1)}\r\n\r\n## 记忆\r\nbody\r\n\r\n{anchor(2)}\nlast".encode()
    first, second = parse(data).records
    assert data[first.start : first.end] == "## 记忆\r\nbody\r\n".encode()
    assert data[first.anchor_start : first.anchor_end] == f"{anchor(1)}\r\n".encode()
    assert (first.id, first.anchor_line, first.line_start, first.line_end) == (mem(1), 1, 3, 4)
    assert first.digest == hashlib.sha256(data[first.start : first.end]).hexdigest()
    assert (second.line_start, second.line_end, second.end) == (7, 7, len(data))


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (record(1, "a") + record(1, "b"), "duplicate-anchor", 3),
        (f"{anchor(1)}\n\n" + record(2, "b"), "orphan-anchor", 1),
        (record(1, "a") + anchor(2), "orphan-anchor", 3),
        ("a\n<!-- memory:mem_123 -->\nb", "malformed-anchor", 2),
        (f" {anchor(1)}\nb", "malformed-anchor", 1),
        (f"{anchor(1)} \nb", "malformed-anchor", 1),
        (f"{anchor(0xABC).upper()}\nb", "malformed-anchor", 1),
        (record(1, f"see {anchor(2)}"), "orphan-content", 2),
    ],
)
def test_conflicts_are_named_with_their_line(text, code, line):
    document = parse(text.encode())
    assert document.status == "conflict"
    assert [(problem.code, problem.line) for problem in document.problems] == [(code, line)]


@pytest.mark.parametrize(
    "data", ["a\nb".encode("utf-16"), "a\nb".encode("utf-16-le"), "记忆".encode("gbk")]
)
def test_other_encodings_are_a_problem_and_not_a_guess(data):
    assert [problem.code for problem in parse(data).problems] == ["not-utf8"]


def test_an_oversized_file_has_no_records():
    assert parse(b"a" * MAX_FILE_BYTES).status == "clean"
    assert parse(b"a" * (MAX_FILE_BYTES + 1))[1:3] == ("oversized", ())


def test_legacy_text_splits_only_at_top_level_commonmark_headings():
    fenced = "# One\n```\n# no\n```\n> # no\n- a\n  # no\n\n#no"
    assert blocks(f"---\n# yaml: 1\n---\nintro\n\n{fenced}\n\nTwo\n---\nb\n") == [
        "intro",
        fenced,
        "Two\n---\nb",
    ]


def test_an_unclosed_fence_does_not_swallow_later_records():
    assert blocks(record(1, "```\nopen") + record(2, "b")) == ["```\nopen", "b"]


@pytest.mark.slow
@settings(max_examples=400)
@given(files())
def test_migration_only_inserts_anchor_lines_is_idempotent_and_parses_back_clean(data):
    before, result = parse(data), migrated(data)
    assume(before.status == "clean")
    after = parse(result)
    assert re.sub(rb"<!-- memory:mem_\w{32} -->\r?\n", b"", result) == data
    assert after.status == "clean"
    assert not after.legacy
    assert [block.digest for block in after.records] == [block.digest for block in before.records]
    assert migrated(result) == result
    assert result.startswith(data[: body_start(data)])


@pytest.mark.slow
@settings(max_examples=400)
@given(files([line for line in LINES if "\r" not in line and line != "\f"]))
def test_migration_does_not_change_what_is_rendered(data):
    def html(source):
        rendered = MarkdownIt().render(source[body_start(data) :].decode())
        return re.sub(r"<!-- memory:\w+ -->", "", rendered).split()

    assert html(migrated(data)) == html(data)


@pytest.mark.slow
@settings(max_examples=300)
@given(st.one_of(files(LINES + NOISE), st.binary(max_size=60)))
def test_parsing_is_total_and_its_lines_agree_with_its_bytes(data):
    document = parse(data)
    for block in document.records:
        assert block.start <= block.trusted_end <= block.end
        assert data.count(b"\n", 0, block.start) + 1 == block.line_start
        assert data[block.start : block.end].strip()
    for problem in document.problems:
        assert data.count(b"\n", 0, problem.start) + 1 == problem.line


@pytest.mark.slow
@given(files(), st.data())
def test_rewriting_some_records_leaves_the_text_of_the_others(data, choose):
    document = parse(migrated(data))
    assume(document.status == "clean")
    expected = {block.id: document.content(block) for block in document.records}
    changes = {
        key: choose.draw(st.sampled_from([None, "## New\n\n新"]))
        for key in [*expected, mem(9)]
        if choose.draw(st.booleans())
    }
    after = parse(rewrite(document, changes))
    assert after.status == "clean"
    assert {block.id: after.content(block) for block in after.records} == {
        key: text for key, text in {**expected, **changes}.items() if text
    }
    assert rewrite(after, {}) == after.data


def test_new_text_takes_the_line_ends_of_its_file():
    data = rewrite(parse(b"# Old\r\ntext"), {mem(1): "## New\n\nbody"})
    assert data == f"# Old\r\ntext\r\n\r\n{anchor(1)}\r\n## New\r\n\r\nbody\r\n".encode()


EDITS = [*LINES, *NOISE, anchor(9), "<<<<<<< ours", ">>>>>>> theirs", "\0"]


@pytest.mark.slow
@settings(max_examples=200)
@given(st.lists(files(LINES + NOISE[2:]), min_size=1, max_size=5), st.data())
def test_parsing_around_an_edit_gives_what_parsing_everything_does(parts, data):
    old = parts[0] + b"".join(
        f"\n{anchor(number)}\n".encode() + part[:40] + b"text\n"
        for number, part in enumerate(parts)
    )
    start = data.draw(st.integers(0, len(old)))
    end = start + data.draw(st.sampled_from([0, 1, 2, 20, 60, 200]))
    pieces = data.draw(st.lists(st.sampled_from([*EDITS, "\n", "\n", "\r\n"]), max_size=5))
    new = old[:start] + "".join(pieces).encode() + old[end:]
    assert parse_edited(parse(old), new) in (None, parse(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Body 500\n", "Body\n\n500 <!-- memory: \n"),
        ("Body 999\n", f"Body 999\n\n{record(1000, '## Appended')}"),
        (record(500, "## Title\n\nBody 500"), ""),
        (anchor(500), anchor(500)[:-1]),
    ],
)
def test_an_edit_of_a_large_file_is_parsed_where_it_happened(old, new):
    before = "".join(record(number, f"## Title\n\nBody {number}") for number in range(1000))
    after = before.replace(old, new).encode()
    assert after != before.encode()
    assert parse_edited(parse(before.encode()), after) == parse(after, single=True) == parse(after)
